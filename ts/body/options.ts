import type { InstancedMesh, Object3D, QuaternionLike, Vector3Like } from 'three';
import type { Collider } from '../colliders/collider.js';
import type { ColliderShorthand } from '../colliders/fit.js';
import type { SurfaceMaterial } from '../colliders/faces.js';
import { FITTED_OPTIONS, type ColliderOptions } from '../colliders/record.js';
import type { Names } from '../input/names.js';
import type { MassProperties } from '../mass/mass-properties.js';
import { MESH_MASS_OPTIONS, type MeshMassOptions } from '../mass/records.js';
import type { Voxels } from '../mass/voxels.js';
import type { World } from '../world/world.js';
import type { Body } from './body.js';
import type { Locks } from './locks.js';

/** A dynamic body is simulated, a kinematic one moves at the velocities it is given, and a static one stays put. */
export type BodyType = 'dynamic' | 'kinematic' | 'static';

/** One instance of an `InstancedMesh`. */
export interface BodyInstance {
  /** The mesh that draws it. */
  readonly mesh: InstancedMesh;
  /** Its number, below the count that the mesh was made with. */
  readonly index: number;
}

/** Logic that runs for one body before every step, while that body is in a world. */
export interface Behavior {
  /** Runs once a step, even while the body sleeps. `timestep` is in seconds. */
  fixedUpdate(body: Body, timestep: number, world: World): void;
  /** Runs when it is added to a body. */
  attach?(body: Body): void;
  /** Runs when it is removed from a body. */
  detach?(body: Body): void;
}

/** What `new Body` takes. Vectors are copied. */
export interface BodyOptions {
  /** How it moves. @default 'dynamic' */
  type?: BodyType;
  /** Its mass, centre of mass and inertia, in its own frame. By default, those of its solid colliders. */
  massProperties?: MassProperties;
  /** Its total mass in kg. The inertia scales to match. */
  mass?: number;
  /** In kg/m³, for when neither `mass` nor `massProperties` is given. @default 1000 */
  density?: number;
  /** The origin of its frame, in metres. By default that of its object or instance, or else the world's. */
  position?: Vector3Like;
  /** Its orientation. By default that of its object or instance, or else none. */
  quaternion?: QuaternionLike;
  /** Of its centre of mass, in m/s. @default (0, 0, 0) */
  velocity?: Vector3Like;
  /** About the world's axes, in rad/s. @default (0, 0, 0) */
  angularVelocity?: Vector3Like;
  /** The rate at which its velocity decays, in 1/s. @default 0 */
  linearDamping?: number;
  /** The rate at which its angular velocity decays, in 1/s. @default 0 */
  angularDamping?: number;
  /** Its own gravity in place of the world's, in m/s². Unlike a force, it lets the body sleep. @default null */
  gravity?: Vector3Like | null;
  /** Multiplies its gravity, whether that is the world's or its own. @default 1 */
  gravityScale?: number;
  /** Whether it falls asleep once it is still. @default true */
  canSleep?: boolean;
  /** It is still while it is slower than this, in m/s. By default, the world's `sleepSpeed`. */
  sleepSpeed?: number | null;
  /** If false, it moves its object or instance only while it is dynamic: for those that you animate. @default true */
  movesObject?: boolean;
  /** Whether it is simulated, collides and is found by queries. @default true */
  enabled?: boolean;
  /** The world axes that it may not move along or turn about. By default, none. */
  locks?: Partial<Locks>;
  /** An object that follows it. */
  object?: Object3D;
  /** An instance that follows it, in place of an object. */
  instance?: BodyInstance;
  /** Its volume as cells, for behaviours such as buoyancy. */
  voxels?: Voxels;
  /** What it collides as, in its own frame. By default, nothing. */
  colliders?: readonly Collider[];
  /** Yours to use. @default {} */
  userData?: Record<string, unknown>;
}

/** What a body that is made from meshes takes. A collider's options apply to the one that a shorthand fits. */
export interface ObjectBodyOptions
  extends
    Omit<BodyOptions, 'object' | 'instance'>,
    MeshMassOptions,
    Omit<ColliderOptions, 'offset' | 'rotation' | 'userData'> {
  /** How the meshes are weighed: exactly if they are closed, or as cells, which open ones allow. @default 'mesh' */
  shape?: 'mesh' | 'voxels';
  /** The edge of a cell for `shape: 'voxels'`, in metres. By default, a sixteenth of the longest side. */
  cellSize?: number;
  /** What it collides as: a shape to fit around the meshes, or colliders in its own frame. By default, nothing. */
  collider?: ColliderShorthand | Collider | readonly Collider[];
  /** Beside `collider: 'mesh'`, what each `materialIndex` of the geometry's groups is made of. */
  materials?: readonly (SurfaceMaterial | undefined)[];
}

/** What `World.addInstances` takes. Each option applies to each body. */
export interface InstanceBodyOptions extends Omit<ObjectBodyOptions, 'collider' | 'position' | 'quaternion'> {
  /** As for one object, or a function that gives the colliders of each instance. By default, nothing. */
  collider?: ObjectBodyOptions['collider'] | ((index: number) => Collider | readonly Collider[]);
}

const SHARED: Names<Omit<BodyOptions, 'object' | 'instance' | 'position' | 'quaternion'>> = {
  type: 1,
  massProperties: 1,
  mass: 1,
  density: 1,
  velocity: 1,
  angularVelocity: 1,
  linearDamping: 1,
  angularDamping: 1,
  gravity: 1,
  gravityScale: 1,
  canSleep: 1,
  sleepSpeed: 1,
  movesObject: 1,
  enabled: 1,
  locks: 1,
  voxels: 1,
  colliders: 1,
  userData: 1,
};

export const BODY_OPTIONS: Names<BodyOptions> = { ...SHARED, object: 1, instance: 1, position: 1, quaternion: 1 };

export const INSTANCE_BODY_OPTIONS: Names<InstanceBodyOptions> = {
  ...SHARED,
  ...MESH_MASS_OPTIONS,
  ...FITTED_OPTIONS,
  shape: 1,
  cellSize: 1,
  collider: 1,
  materials: 1,
};

export const OBJECT_BODY_OPTIONS: Names<ObjectBodyOptions> = { ...INSTANCE_BODY_OPTIONS, position: 1, quaternion: 1 };
