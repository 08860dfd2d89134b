export { Body } from './body/body.js';
export type { Locks } from './body/locks.js';
export type {
  Behavior,
  BodyInstance,
  BodyOptions,
  BodyType,
  InstanceBodyOptions,
  ObjectBodyOptions,
} from './body/options.js';
export { Collider, type ColliderShape } from './colliders/collider.js';
export { ConvexCollider, type ConvexColliderOptions, type ConvexFace } from './colliders/convex.js';
export type { ColliderShorthand } from './colliders/fit.js';
export { HeightfieldCollider, type HeightfieldColliderOptions } from './colliders/heightfield.js';
export { MeshCollider, type MeshColliderOptions } from './colliders/mesh.js';
export {
  BoxCollider,
  CapsuleCollider,
  ConeCollider,
  CylinderCollider,
  PlaneCollider,
  SphereCollider,
  type BoxColliderOptions,
  type CapsuleColliderOptions,
  type ConeColliderOptions,
  type CylinderColliderOptions,
  type SphereColliderOptions,
} from './colliders/primitives.js';
export type { ColliderOptions } from './colliders/state.js';
export { PhysicsError as EulerError, InvalidMassError, InvalidMeshError, PhysicsError } from './errors.js';
export type { GeometrySource } from './geometry/read.js';
export { bakeGeometry } from './geometry/write.js';
export { MassProperties } from './mass/mass-properties.js';
export { DEFAULT_DENSITY, type MassSpecification, type MeshMassOptions } from './mass/records.js';
export { Voxels, type VoxelOptions } from './mass/voxels.js';
export type { CastOptions, QueryFilter, QueryHit } from './queries/types.js';
export { useWasm } from './wasm/runtime.js';
export type { Plugin } from './world/plugin.js';
export type { Solver, WorldOptions } from './world/settings.js';
export type { StepTimes, WorldStats } from './world/stats.js';
export { World } from './world/world.js';
