// What every way of showing particles shares.
import { Box3, Matrix4, Sphere, type BufferGeometry, type Object3D, type Vector3 } from 'three';

/** Shows a cloth, a rope or a soft body in three.js. */
export interface Drawing {
  /** `points` has x, y and z of each particle, measured from `origin` along the world's axes. They may be unchanged. */
  draw(points: Float32Array, origin: Vector3, hasChanged: boolean): void;
  /** The particles that have a vertex with over a half in an attribute, if there is such an attribute. */
  painted?(name: string): Set<number> | undefined;
}

const _matrix = /* @__PURE__ */ new Matrix4();
const _shift = /* @__PURE__ */ new Matrix4();

/** The way from particles to the vertices of one object. */
export class VertexSpace {
  readonly matrix = new Matrix4().set(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);

  /** Takes the matrix from its vertices to the world, and says whether the way has changed. */
  update(toWorld: Matrix4, origin: Vector3): boolean {
    _matrix
      .copy(toWorld)
      .invert()
      .multiply(_shift.makeTranslation(origin.x, origin.y, origin.z));
    if (_matrix.equals(this.matrix)) return false;
    this.matrix.copy(_matrix);
    return true;
  }

  /** Writes the position of each vertex, and their bounds. One whose point is -1 is not drawn, and goes with the first. */
  write(object: Object3D & { geometry: BufferGeometry }, source: Float32Array, points: Int32Array): void {
    const { geometry } = object;
    const { position } = geometry.attributes;
    const [m, target] = [this.matrix.elements, position.array];
    let [lowX, lowY, lowZ, highX, highY, highZ] = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
    for (let vertex = 0; vertex < points.length; vertex++) {
      const at = 3 * Math.max(points[vertex], 0);
      const a = source[at];
      const b = source[at + 1];
      const c = source[at + 2];
      const x = (target[3 * vertex] = Math.fround(m[0] * a + m[4] * b + m[8] * c + m[12]));
      const y = (target[3 * vertex + 1] = Math.fround(m[1] * a + m[5] * b + m[9] * c + m[13]));
      const z = (target[3 * vertex + 2] = Math.fround(m[2] * a + m[6] * b + m[10] * c + m[14]));
      if (x < lowX) lowX = x;
      if (y < lowY) lowY = y;
      if (z < lowZ) lowZ = z;
      if (x > highX) highX = x;
      if (y > highY) highY = y;
      if (z > highZ) highZ = z;
    }
    position.needsUpdate = true;
    const box = (geometry.boundingBox ??= new Box3());
    box.min.set(lowX, lowY, lowZ);
    box.max.set(highX, highY, highZ);
    box.getBoundingSphere((geometry.boundingSphere ??= new Sphere()));
  }
}
