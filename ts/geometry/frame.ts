// How a three.js transform, which may scale and mirror, splits into a rigid pose and what is left to bake into a shape.
import { Matrix4, Quaternion, Vector3, type Object3D } from 'three';
import { toUnitLength } from '../input/check.js';
import { IDENTITY, isPinned, localMatrixOf, noteDrawing, spaceOf } from './world-matrix.js';

/** How far a scale may be from uniform, as a share of it. Exporters round to 32 bits, and some to six digits. */
const UNIFORM_TOLERANCE = 1e-4;

const ONE = /* @__PURE__ */ new Vector3(1, 1, 1);
const _x = /* @__PURE__ */ new Vector3();
const _y = /* @__PURE__ */ new Vector3();
const _z = /* @__PURE__ */ new Vector3();
const _turn = /* @__PURE__ */ new Quaternion();
const _matrix = /* @__PURE__ */ new Matrix4();

/** The rotation in a matrix. One that flattens space has none. */
function rotationOf(matrix: Matrix4, target: Quaternion): Quaternion {
  if (matrix.determinant() === 0) return target.identity();
  matrix.decompose(_x, target, _y);
  return toUnitLength(target);
}

/** Only recent releases of three give an object a pivot. */
type Pivoted = Object3D & { pivot?: Vector3 | null };

/** How far an object's `pivot` moves its origin from its `position` when it is turned so. Valid until the next call. */
function pivotShift({ pivot, scale }: Pivoted, turn: Quaternion): Vector3 {
  return pivot ? _x.copy(pivot).multiply(scale).applyQuaternion(turn).negate().add(pivot) : _x.set(0, 0, 0);
}

/** The signs in an object's own scale, which are no part of its pose. Valid until the next call. */
function signsOf({ matrixAutoUpdate, scale: { x, y, z } }: Object3D): Vector3 {
  return matrixAutoUpdate ? _z.set(x < 0 ? -1 : 1, y < 0 ? -1 : 1, z < 0 ? -1 : 1) : ONE;
}

/** Gives a frozen matrix a pose. It keeps its scale, which may not be the object's, and `signs` are those in that. */
function repose(matrix: Matrix4, position: Vector3, quaternion: Quaternion, signs: Vector3): void {
  _y.setFromMatrixScale(matrix).multiply(signs);
  if (matrix.determinant() * signs.x * signs.y * signs.z < 0) _y.x = -_y.x;
  // The quaternion has 32 bits, and its length would pass into the scale anew at every frame.
  matrix.compose(position, _turn.copy(quaternion).normalize(), _y);
}

/** The space in which an object's children, or a mesh's instances, are placed. */
export class Frame {
  /** From this space to the world. */
  readonly matrix = new Matrix4();
  /** From the world to this space. */
  readonly inverse = new Matrix4();
  private readonly rotation = new Quaternion();
  /** three.js takes any mirror as one along x, which reverses turns about y and z. */
  private handedness = 1;
  private isWorld = true;

  /** Catches up with `object`, or with the world itself for null. Returns whether anything changed. */
  follow(object: Object3D | null): boolean {
    const matrix = spaceOf(object);
    if (matrix.equals(this.matrix)) return false;
    this.inverse.copy(this.matrix.copy(matrix)).invert();
    rotationOf(matrix, this.rotation);
    this.handedness = matrix.determinant() < 0 ? -1 : 1;
    this.isWorld = matrix.equals(IDENTITY);
    return true;
  }

  /** Whether something can turn in this space without changing shape. */
  isUniform(): boolean {
    this.matrix.extractBasis(_x, _y, _z);
    const size = _x.lengthSq();
    const stretch = Math.max(Math.abs(_y.lengthSq() - size), Math.abs(_z.lengthSq() - size)) / 2;
    const shear = Math.max(Math.abs(_x.dot(_y)), Math.abs(_y.dot(_z)), Math.abs(_z.dot(_x)));
    return Math.max(stretch, shear) <= UNIFORM_TOLERANCE * size;
  }

  /** Takes a pose from this space to the world, in place. */
  toWorld(position: Vector3, quaternion: Quaternion): void {
    if (this.isWorld) return;
    position.applyMatrix4(this.matrix);
    this.mirror(quaternion).premultiply(this.rotation);
  }

  /** Takes a pose from the world to this space, in place. Returns false if the space is flat, and so holds none. */
  private toLocal(position: Vector3, quaternion: Quaternion): boolean {
    if (this.isWorld) return true;
    position.applyMatrix4(this.inverse);
    this.mirror(quaternion.premultiply(_turn.copy(this.rotation).conjugate()));
    return Number.isFinite(position.x);
  }

  /** Gives an object in this space a pose in the world, which is overwritten. It writes the matrices that are frozen. */
  place(object: Pivoted, position: Vector3, quaternion: Quaternion): void {
    const wasPinned = isPinned(object);
    if (wasPinned) {
      repose(object.matrixWorld, position, quaternion, signsOf(object));
      object.matrixWorldNeedsUpdate = true;
    }
    if (!this.toLocal(position, quaternion)) return;
    object.position.copy(position);
    object.quaternion.copy(quaternion);
    if (object.pivot) object.position.sub(pivotShift(object, quaternion));
    if (!object.matrixAutoUpdate) {
      repose(object.matrix, position, quaternion, ONE);
      object.matrixWorldNeedsUpdate = true;
    }
    if (object.matrixWorldAutoUpdate) return;
    if (!wasPinned) object.matrixWorld.multiplyMatrices(this.matrix, localMatrixOf(object));
    noteDrawing(object);
  }

  private mirror(turn: Quaternion): Quaternion {
    return turn.set(turn.x, turn.y * this.handedness, turn.z * this.handedness, turn.w);
  }
}

/** A rigid pose in the world, and the way from the world into its frame. */
export class Placement {
  readonly position = new Vector3();
  readonly quaternion = new Quaternion();
  /** The space that the last object or instance was found in. */
  readonly parent = new Frame();

  /** Finds an object. Its own scale, even a negative one, is no part of its pose. */
  setFromObject(object: Object3D): this {
    if (isPinned(object)) return this.setFromMatrix(_matrix.copy(object.matrixWorld).scale(signsOf(object)), null);
    if (!object.matrixAutoUpdate) return this.setFromMatrix(object.matrix, object.parent);
    this.position.copy(object.position);
    toUnitLength(this.quaternion.copy(object.quaternion));
    this.position.add(pivotShift(object, this.quaternion));
    this.parent.follow(object.parent);
    this.parent.toWorld(this.position, this.quaternion);
    return this;
  }

  /** Finds what `matrix` places in the space of `parent`. */
  setFromMatrix(matrix: Matrix4, parent: Object3D | null): this {
    this.parent.follow(parent);
    return this.setFromLocal(matrix);
  }

  /** Likewise, in the space that `parent` was last brought up to. */
  setFromLocal(matrix: Matrix4): this {
    this.parent.toWorld(this.position.setFromMatrixPosition(matrix), rotationOf(matrix, this.quaternion));
    return this;
  }

  /** The matrix that takes the world into this pose's frame. */
  getInverse(target: Matrix4): Matrix4 {
    _turn.copy(this.quaternion).conjugate();
    return target.compose(_x.copy(this.position).negate().applyQuaternion(_turn), _turn, ONE);
  }
}
