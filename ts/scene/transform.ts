import { Matrix4, Quaternion, Vector3, type Object3D, type QuaternionLike, type Vector3Like } from 'three';
import type { BodyInstance } from '../index.js';
import { isPinned, localMatrixOf, pinsChildren, worldMatrixOf } from '../internal.js';

/** Entries below this share of the largest are what rounding has left of a zero. */
const ROUNDING = 1e-12;

/** Scales are told apart to one part in this many. */
const SCALE_STEPS = 1e5;

const ONE = new Vector3(1, 1, 1);
const _position = new Vector3();
const _quaternion = new Quaternion();
const _scale = new Vector3();
const _matrix = new Matrix4();

/** An instance's matrix, which the next call overwrites. */
export function matrixOf({ mesh, index }: BodyInstance): Matrix4 {
  const { array } = mesh.instanceMatrix;
  // three's `fromArray` meets every kind of array, and so boxes each number.
  for (let entry = 0; entry < 16; entry++) _matrix.elements[entry] = array[16 * index + entry];
  return _matrix;
}

function withoutRounding(values: number[], largest: number): number[] {
  return values.map((value) => (Math.abs(value) < ROUNDING * largest ? 0 : value));
}

/**
 * Where an object is, in two ways. Meshes need its whole matrix. Primitives ignore scale, but must still be mirrored
 * with the model, and need axes that no stretch has skewed or flattened.
 */
export class Transform {
  readonly matrix = new Matrix4();
  /** Its axes, but for `inverted`. */
  readonly rotation = new Quaternion();
  /** Whether all three axes are then reversed. Any mirror is that and a rotation. */
  inverted = false;

  identity(): this {
    this.matrix.identity();
    this.rotation.identity();
    this.inverted = false;
    return this;
  }

  copy({ matrix, rotation, inverted }: Transform): this {
    this.matrix.copy(matrix);
    this.rotation.copy(rotation);
    this.inverted = inverted;
    return this;
  }

  clone(): Transform {
    return new Transform().copy(this);
  }

  /** Goes down the scene graph from `ancestor`, or from the world for null, to `object`. */
  descend(ancestor: Object3D | null, object: Object3D | null): this {
    return this.walk(ancestor, object, isPinned);
  }

  /** Goes on from an `InstancedMesh` to one of its instances, if there is one. */
  enter(instance: BodyInstance | undefined): this {
    return instance ? this.appendMatrix(matrixOf(instance)) : this;
  }

  appendMatrix(matrix: Matrix4): this {
    if (matrix.determinant() === 0) return this.append(matrix, _quaternion.identity(), ONE);
    matrix.decompose(_position, _quaternion, _scale);
    return this.append(matrix, _quaternion, _scale);
  }

  /** Takes it from a body's frame to the world. */
  placeAt(position: Vector3Like, quaternion: QuaternionLike): this {
    this.matrix.premultiply(_matrix.compose(_position.copy(position), _quaternion.copy(quaternion), ONE));
    this.rotation.premultiply(_quaternion);
    return this;
  }

  /** Takes it from the world to the frame of a body that has its origin, and is turned so. */
  seenFrom(quaternion: QuaternionLike): this {
    _quaternion.copy(quaternion).conjugate();
    this.matrix.setPosition(0, 0, 0).premultiply(_matrix.makeRotationFromQuaternion(_quaternion));
    this.rotation.premultiply(_quaternion).normalize();
    // An upright shape should be exactly upright, so that equal props get equal shapes.
    this.matrix.fromArray(withoutRounding(this.matrix.elements, this.matrix.getMaxScaleOnAxis())).elements[15] = 1;
    this.rotation.fromArray(withoutRounding(this.rotation.toArray(), 1));
    return this;
  }

  /** Equal for transforms in a body's frame that differ by no more than the 32 bits of an instance's matrix explain. */
  scaleKey(): string {
    const size = this.matrix.getMaxScaleOnAxis();
    const shares = this.matrix.elements.slice(0, 11).map((entry) => Math.round((SCALE_STEPS * entry) / size));
    return `${size.toPrecision(6)}:${shares.join()}`;
  }

  /** Turns and mirrors a vector, in place, and keeps its length. */
  orient(vector: Vector3): Vector3 {
    vector.applyQuaternion(this.rotation);
    return this.inverted ? vector.negate() : vector;
  }

  /** Finds the point that is so many metres along each of its axes, in place. */
  locate(offset: Vector3): Vector3 {
    return this.orient(offset).add(_position.setFromMatrixPosition(this.matrix));
  }

  private walk(ancestor: Object3D | null, object: Object3D | null, standsAlone: typeof isPinned): this {
    if (!object || object === ancestor) return this;
    if (standsAlone(object)) {
      if (!ancestor) return this.appendMatrix(object.matrixWorld);
      return this.appendMatrix(_matrix.copy(worldMatrixOf(ancestor)).invert().multiply(object.matrixWorld));
    }
    this.walk(ancestor, object.parent, ancestor ? isPinned : pinsChildren);
    if (!object.matrixAutoUpdate) return this.appendMatrix(object.matrix);
    return this.append(localMatrixOf(object), object.quaternion, object.scale);
  }

  private append(matrix: Matrix4, quaternion: Quaternion, scale: Vector3Like): this {
    this.matrix.multiply(matrix);
    this.rotation.multiply(quaternion).multiply(halfTurnIn(scale)).normalize();
    this.inverted = this.inverted !== isMirror(scale);
    return this;
  }
}

function isMirror({ x, y, z }: Vector3Like): boolean {
  return (Number(x < 0) + Number(y < 0) + Number(z < 0)) % 2 === 1;
}

/** The rotation in a scale's signs: half a turn about the axis whose sign is the odd one out, if there is one. */
function halfTurnIn(scale: Vector3Like): Quaternion {
  const x = scale.x < 0;
  const y = scale.y < 0;
  const z = scale.z < 0;
  if (x === y && y === z) return _quaternion.identity();
  return _quaternion.set(Number(y === z), Number(x === z), Number(x === y), 0);
}
