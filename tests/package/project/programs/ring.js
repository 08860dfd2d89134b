import { decompose } from 'clatter/concave';
import { TorusGeometry } from 'three';

/** The hulls of a ring, as plain data. Its vertices are rounded, as hosts differ in their sines. */
export default function decomposeRing() {
  const ring = new TorusGeometry(1, 0.25, 6, 20);
  const { array } = ring.attributes.position;
  array.set(array.map((value) => Math.round(1024 * value) / 1024 + 0));
  return JSON.parse(JSON.stringify(decompose(ring)));
}
