import type { Object3D } from 'three';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';

/** Some Windows tools write UTF-16. The decoder drops the byte order mark of either encoding. */
function decode(bytes: ArrayBuffer): string {
  const [first, second] = new Uint8Array(bytes);
  return new TextDecoder(first === 0xff && second === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes);
}

/** Reads the vertices and faces of a Wavefront file as one mesh. */
export function readObj(bytes: ArrayBuffer): Object3D {
  const lines = decode(bytes)
    .replace(/\\\r?\n/g, ' ')
    .split(/[\r\n]+/);
  const kept: string[] = [];
  let origin: number[] | undefined;
  for (const line of lines) {
    const [keyword, ...values] = line.split('#')[0].trim().split(/\s+/);
    if (keyword === 'v') {
      // The loader rounds to 32 bits, which would crush a model that is far from its origin.
      origin ??= values.slice(0, 3).map(Number);
      origin.forEach((start, axis) => (values[axis] = `${Number(values[axis]) - start}`));
    }
    // The rest is left out, as one loose edge makes the loader take a whole object for lines.
    if (['v', 'vn', 'f'].includes(keyword)) kept.push(`${keyword} ${values.join(' ')}`);
  }
  return new OBJLoader().parse(kept.join('\n'));
}
