// Normals for a mesh that deforms. They are smooth across its UV seams, and sharp along the edges that were modelled so.
import { Vector3, type BufferGeometry } from 'three';
import type { Part } from './read.js';

/** The vertices of one point share a normal if theirs agreed to this cosine, which allows for quantised ones. */
const SAME_NORMAL = 0.999;

export class Normals {
  /** For each vertex, where the sum that it shares starts. */
  private readonly starts: Uint32Array;
  private readonly corners: Uint32Array;
  private readonly sums: Float32Array;

  constructor({ original, points, corners }: Pick<Part, 'original' | 'points' | 'corners'>) {
    const [given, byPoint] = [original.attributes.normal, new Map<number, number[]>()];
    const [own, other] = [new Vector3(), new Vector3()];
    this.starts = Uint32Array.from(points, (point, vertex) => {
      if (point < 0) return 3 * vertex;
      own.fromBufferAttribute(given, vertex).normalize();
      const firsts = byPoint.get(point) ?? [];
      const same = firsts.find((first) => other.fromBufferAttribute(given, first).normalize().dot(own) > SAME_NORMAL);
      if (same === undefined) byPoint.set(point, [...firsts, vertex]);
      return 3 * (same ?? vertex);
    });
    this.corners = corners;
    this.sums = new Float32Array(3 * points.length);
  }

  /** Works them out from the geometry's positions, weighted by area. */
  write({ attributes }: BufferGeometry): void {
    const { starts, corners, sums } = this;
    const [positions, normals] = [attributes.position.array, attributes.normal.array];
    sums.fill(0);
    for (let corner = 0; corner < corners.length; corner += 3) {
      const a = 3 * corners[corner];
      const b = 3 * corners[corner + 1];
      const c = 3 * corners[corner + 2];
      const ux = positions[b] - positions[a];
      const uy = positions[b + 1] - positions[a + 1];
      const uz = positions[b + 2] - positions[a + 2];
      const vx = positions[c] - positions[a];
      const vy = positions[c + 1] - positions[a + 1];
      const vz = positions[c + 2] - positions[a + 2];
      const x = uy * vz - uz * vy;
      const y = uz * vx - ux * vz;
      const z = ux * vy - uy * vx;
      for (let offset = 0; offset < 3; offset++) {
        const start = starts[corners[corner + offset]];
        sums[start] += x;
        sums[start + 1] += y;
        sums[start + 2] += z;
      }
    }
    for (let vertex = 0; vertex < starts.length; vertex++) {
      const x = sums[starts[vertex]];
      const y = sums[starts[vertex] + 1];
      const z = sums[starts[vertex] + 2];
      const scale = 1 / Math.sqrt(x * x + y * y + z * z);
      if (scale === Infinity) continue;
      normals[3 * vertex] = x * scale;
      normals[3 * vertex + 1] = y * scale;
      normals[3 * vertex + 2] = z * scale;
    }
    attributes.normal.needsUpdate = true;
  }
}
