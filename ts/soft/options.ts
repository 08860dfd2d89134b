import type { Object3D, Vector3, Vector3Like } from 'three';
import type { Body } from '../index.js';
import type { Names } from '../internal.js';

/** What holds a pinned particle. A `SkinnedMesh` holds it as it does its own nearest vertex. */
export type PinTarget = Body | Object3D;

/**
 * Some particles: those for which a function says so, given where each is in the world; those with these indices; or those
 * whose vertices have over a half in the first component of the attribute with this name.
 */
export type ParticleChoice = ((worldPosition: Vector3, index: number) => boolean) | readonly number[] | string;

/** What a cloth, a rope and a soft body all take. */
export interface DeformableOptions {
  /** In kg. By default, from its size. */
  mass?: number;
  /** The rate at which all of its motion decays, per second. By default 0.5, or 0 for a soft body. */
  damping?: number;
  /** The rate at which its flapping or wobbling decays, per second. That keeps its momentum. By default 1, or 12 for a soft body. */
  internalDamping?: number;
  /** The velocity of the air, in m/s. While that is zero there is no air. @default (0, 0, 0) */
  wind?: Vector3Like;
  /** How much the wind varies, as a share of its speed. @default 0.25 */
  gustiness?: number;
  /** Whether it collides with itself, and with the others that have this. @default false */
  softContacts?: boolean;
  /** That of its collider. @default 0.5 */
  friction?: number;
  /** Those of its collider. @default 1 */
  collisionGroups?: number;
  /** Those of its collider. @default 0xffffffff */
  collidesWith?: number;
  /** That of its body. @default true */
  canSleep?: boolean;
  /** That of its body. @default {} */
  userData?: Record<string, unknown>;
}

/** What a cloth and a soft body both take. */
export interface MeshDeformableOptions extends DeformableOptions {
  /** A mesh, or a group of them, where and as it now stands. Their geometries are written to from then on. */
  object: Object3D;
  /** How far it keeps from other things, in metres. By default, a tenth of an edge up to 1 cm, or as far as a mesh bulges out of its cage. */
  thickness?: number;
  /** The particles that are pinned. By default, none. */
  pinned?: ParticleChoice;
  /** What those are pinned to. By default the world, or the object itself if that is a `SkinnedMesh`. */
  pinnedTo?: PinTarget;
  /** A figure, worn or not, that it stays out of by capsules fitted to its bones or meshes. By default, the skin that it is pinned to. */
  wearer?: Object3D;
}

export const DEFORMABLE_OPTIONS: Names<DeformableOptions> = {
  mass: 1,
  damping: 1,
  internalDamping: 1,
  wind: 1,
  gustiness: 1,
  softContacts: 1,
  friction: 1,
  collisionGroups: 1,
  collidesWith: 1,
  canSleep: 1,
  userData: 1,
};

export const MESH_OPTIONS: Names<MeshDeformableOptions> = {
  ...DEFORMABLE_OPTIONS,
  object: 1,
  thickness: 1,
  pinned: 1,
  pinnedTo: 1,
  wearer: 1,
};
