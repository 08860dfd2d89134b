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
export type { FromBytesOptions, LoadedChanges, ToBytesOptions } from './bytes/options.js';
export { Collider, type ColliderShape } from './colliders/collider.js';
export { ConvexCollider, type ConvexColliderOptions, type ConvexFace } from './colliders/convex.js';
export type { SurfaceMaterial } from './colliders/faces.js';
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
export type { ColliderOptions, CombineMode } from './colliders/record.js';
export { PhysicsHelper, type PhysicsHelperMode, type PhysicsHelperOptions } from './debug/physics-helper.js';
export {
  InvalidBytesError,
  InvalidMassError,
  InvalidMeshError,
  PhysicsError,
  PhysicsError as EulerError,
} from './errors.js';
export type {
  Contact,
  ContactEvent,
  ContactPair,
  JointBreakEvent,
  SensorEvent,
  WorldEventMap,
  WorldListener,
} from './events/types.js';
export type { GeometrySource } from './geometry/read.js';
export { bakeGeometry } from './geometry/write.js';
export { DistanceJoint, type DistanceJointOptions, type JointAnchors } from './joints/distance.js';
export type { JointMeasurement } from './joints/frames.js';
export { Joint, type CollideConnected, type JointOptions } from './joints/joint.js';
export {
  ConeTwistJoint,
  FixedJoint,
  HingeJoint,
  SliderJoint,
  type ConeTwistJointOptions,
  type HingeJointOptions,
  type SliderJointOptions,
} from './joints/presets.js';
export type {
  JointDrive,
  JointFrame,
  JointFrameOptions,
  JointFreedom,
  JointLimits,
  JointSpring,
  OrientationDrive,
  OrientationDriveOptions,
  SwingLimit,
} from './joints/settings.js';
export { SixDofJoint, type AnchoredJointOptions, type PerAxis, type SixDofJointOptions } from './joints/six-dof.js';
export { TargetJoint, type TargetJointOptions } from './joints/target.js';
export { WheelJoint, type WheelJointOptions } from './joints/wheel.js';
export { MassProperties } from './mass/mass-properties.js';
export { DEFAULT_DENSITY, type MassSpecification, type MeshMassOptions } from './mass/records.js';
export { Voxels, type VoxelOptions } from './mass/voxels.js';
export type { PhysicsHelperColors } from './outline/colors.js';
export type { WindOptions } from './body/wind.js';
export type { ExplosionOptions } from './queries/explosion.js';
export { clipVelocity, solvePlanes, type MoverHit, type MoverPlane } from './queries/mover.js';
export {
  shapeCast,
  shapeDistance,
  shapeManifold,
  shapeTimeOfImpact,
  type MovingShape,
  type PlacedShape,
  type ShapeContact,
  type ShapeManifold,
} from './queries/pair.js';
export type { RayResults } from './queries/rays.js';
export type {
  CastOptions,
  ConvexShape,
  OverlapHit,
  OverlapOptions,
  PointCloud,
  QueryFilter,
  QueryHit,
  TouchedFace,
  ShapeCastOptions,
} from './queries/types.js';
export { WorldState } from './world/world-state.js';
export { useWasm } from './wasm/runtime.js';
export type { Plugin } from './world/plugin.js';
export type { Solver, WorldOptions } from './world/settings.js';
export type { StepTimes, WorldStats } from './world/stats.js';
export { World } from './world/world.js';
