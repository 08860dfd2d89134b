import { Vector3, type Vector3Like } from 'three';
import { HANDLE } from '../engine/handle.js';
import { checkOptions } from '../input/check.js';
import type { Names } from '../input/names.js';
import { ColliderRecord, ShapeKind } from '../wasm/generated/clatter.js';
import { Collider } from './collider.js';
import { boxSize, capsuleSize, roundSize, sphereSize } from './shape.js';
import { COLLIDER_OPTIONS, type ColliderOptions } from './record.js';

/** What `new SphereCollider` takes. */
export interface SphereColliderOptions extends ColliderOptions {
  /** In metres. */
  radius: number;
}

const SPHERE_OPTIONS: Names<SphereColliderOptions> = { ...COLLIDER_OPTIONS, radius: 1 };

/** What `new BoxCollider` takes. */
export interface BoxColliderOptions extends ColliderOptions {
  /** The full length of each edge, in metres. */
  size: Vector3Like;
}

const BOX_OPTIONS: Names<BoxColliderOptions> = { ...COLLIDER_OPTIONS, size: 1 };

/** What `new CapsuleCollider` takes. */
export interface CapsuleColliderOptions extends SphereColliderOptions {
  /** Between the centres of its ends, in metres. */
  length: number;
}

const CAPSULE_OPTIONS: Names<CapsuleColliderOptions> = { ...SPHERE_OPTIONS, length: 1 };

/** What `new CylinderCollider` takes. */
export interface CylinderColliderOptions extends SphereColliderOptions {
  /** Along y, in metres. */
  height: number;
}

const UPRIGHT_OPTIONS: Names<CylinderColliderOptions> = { ...SPHERE_OPTIONS, height: 1 };

/** What `new ConeCollider` takes. */
export type ConeColliderOptions = CylinderColliderOptions;

function sizeOf(collider: Collider): readonly number[] {
  return collider[HANDLE].copy(ColliderRecord.Size, 3);
}

/** A ball. */
export class SphereCollider extends Collider {
  readonly shape = 'sphere';

  constructor(options: SphereColliderOptions) {
    const call = 'SphereCollider';
    const { radius } = checkOptions(options, call, new.target === SphereCollider && SPHERE_OPTIONS);
    super({ kind: ShapeKind.Sphere, size: sphereSize(radius, call) }, options, call);
  }

  /** In metres. */
  get radius(): number {
    return sizeOf(this)[0];
  }
}

/** A box. */
export class BoxCollider extends Collider {
  readonly shape = 'box';

  constructor(options: BoxColliderOptions) {
    const call = 'BoxCollider';
    const { size } = checkOptions(options, call, new.target === BoxCollider && BOX_OPTIONS);
    super({ kind: ShapeKind.Box, size: boxSize(size, call) }, options, call);
  }

  /** The full length of each edge, in metres. A new vector. */
  get size(): Vector3 {
    return this.halfExtents.multiplyScalar(2);
  }

  /** Half of `size`. A new vector. */
  get halfExtents(): Vector3 {
    return new Vector3().fromArray(sizeOf(this));
  }
}

/** A cylinder along y with round ends. */
export class CapsuleCollider extends Collider {
  readonly shape = 'capsule';

  constructor(options: CapsuleColliderOptions) {
    const call = 'CapsuleCollider';
    const { radius, length } = checkOptions(options, call, new.target === CapsuleCollider && CAPSULE_OPTIONS);
    super({ kind: ShapeKind.Capsule, size: capsuleSize(radius, length, call) }, options, call);
  }

  /** In metres. */
  get radius(): number {
    return sizeOf(this)[0];
  }

  /** Between the centres of its ends, in metres. A change, as for a crouch, leaves its bodies' mass alone. */
  get length(): number {
    return 2 * sizeOf(this)[1];
  }
  set length(value: number) {
    this[HANDLE].edit(ColliderRecord.Size + 1, capsuleSize(this.radius, value, 'CapsuleCollider')[1]);
  }
}

/** What cylinders and cones have in common: they stand along y, with their origin halfway up. */
abstract class UprightCollider extends Collider {
  /** @internal */
  protected constructor(kind: ShapeKind, options: CylinderColliderOptions, call: string) {
    const { radius, height } = options;
    super({ kind, size: roundSize(radius, height, call) }, options, call);
  }

  /** At its base, in metres. */
  get radius(): number {
    return sizeOf(this)[0];
  }

  /** In metres. */
  get height(): number {
    return 2 * sizeOf(this)[1];
  }
}

/** A truly round cylinder along y, placed as three's `CylinderGeometry` is. */
export class CylinderCollider extends UprightCollider {
  readonly shape = 'cylinder';

  constructor(options: CylinderColliderOptions) {
    const call = 'CylinderCollider';
    super(ShapeKind.Cylinder, checkOptions(options, call, new.target === CylinderCollider && UPRIGHT_OPTIONS), call);
  }
}

/** A truly round cone, tip up, placed as three's `ConeGeometry` is. */
export class ConeCollider extends UprightCollider {
  readonly shape = 'cone';

  constructor(options: ConeColliderOptions) {
    const call = 'ConeCollider';
    super(ShapeKind.Cone, checkOptions(options, call, new.target === ConeCollider && UPRIGHT_OPTIONS), call);
  }
}

/** Endless ground: everything below y = 0 in its own frame is solid. */
export class PlaneCollider extends Collider {
  readonly shape = 'plane';

  constructor(options: ColliderOptions = {}) {
    const call = 'PlaneCollider';
    checkOptions(options, call, new.target === PlaneCollider && COLLIDER_OPTIONS);
    super({ kind: ShapeKind.Plane, size: [] }, options, call);
  }
}
