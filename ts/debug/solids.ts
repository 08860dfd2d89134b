// The helper's solid figures. They are apart from the outlines, which every bundle has.
import { BoxGeometry, ConeGeometry, CylinderGeometry, PlaneGeometry, SphereGeometry, type BufferGeometry } from 'three';
import { BOX, CONE, CYLINDER, DOME, PLANE, PLANE_SIZE, SIDES, SPHERE, TUBE } from '../outline/figures.js';
import type { Figure, Sketch } from '../outline/figures.js';

const PRIMITIVES = /* @__PURE__ */ new Map<Sketch, () => BufferGeometry>([
  [BOX, () => new BoxGeometry(2, 2, 2)],
  [SPHERE, () => new SphereGeometry(1, SIDES, SIDES / 2)],
  [DOME, () => new SphereGeometry(1, SIDES, SIDES / 4, 0, 2 * Math.PI, 0, Math.PI / 2)],
  [TUBE, () => new CylinderGeometry(1, 1, 2, SIDES, 1, true)],
  [CYLINDER, () => new CylinderGeometry(1, 1, 2, SIDES)],
  [CONE, () => new ConeGeometry(1, 2, SIDES)],
  [PLANE, () => new PlaneGeometry(PLANE_SIZE, PLANE_SIZE).rotateX(-Math.PI / 2)],
]);

/** A mark has none. */
export function solidFigureOf(sketch: Sketch): Figure | undefined {
  const geometry = sketch.toGeometry?.() ?? PRIMITIVES.get(sketch)?.();
  if (!geometry) return undefined;
  const { position, normal } = geometry.attributes;
  const shadeAt = (at: number): number =>
    0.6 + 0.15 * normal.getX(at) + 0.35 * normal.getY(at) + 0.05 * normal.getZ(at);
  return {
    positions: position.array as Float32Array,
    indices: Uint32Array.from(geometry.index?.array ?? []),
    shades: Float32Array.from({ length: position.count }, (_, vertex) => shadeAt(vertex)),
  };
}
