'use client';

export type { AutomaticColliders } from './bodies/fit.js';
export {
  BallCollider,
  CapsuleCollider,
  ConeCollider,
  ConvexHullCollider,
  CuboidCollider,
  CylinderCollider,
  MeshCollider,
  TrimeshCollider,
  type ColliderComponent,
  type ColliderProps,
} from './bodies/colliders.js';
export {
  InstancedRigidBodies,
  type InstancedRigidBodiesProps,
  type InstancedRigidBodyProps,
} from './bodies/instances.js';
export type { BodyProps, RigidBodyType } from './bodies/props.js';
export { RigidBody, type RigidBodyProps } from './bodies/rigid-body.js';
export { Character, type CharacterProps } from './character.js';
export {
  ConeTwistJoint,
  DistanceJoint,
  FixedJoint,
  HingeJoint,
  SixDofJoint,
  SliderJoint,
  WheelJoint,
  type JointComponent,
  type JointFrameProps,
  type JointProps,
} from './joints/components.js';
export {
  useFixedJoint,
  usePrismaticJoint,
  useRevoluteJoint,
  useRopeJoint,
  useSphericalJoint,
  useSpringJoint,
  type AxisJointParams,
} from './joints/hooks.js';
export type { JointBodyProps } from './joints/joint.js';
export type { MaybeRef } from './props/refs.js';
export type { VectorProp, WithArrays } from './props/values.js';
export {
  Cloth,
  Rope,
  SoftBody,
  type ClothProps,
  type RopeEndProp,
  type RopeProps,
  type SoftBodyProps,
} from './soft.js';
export { Vehicle, Wheel, type VehicleProps, type WheelProps } from './vehicle.js';
export type { CollisionEnterPayload, CollisionPayload, CollisionTarget, ContactForcePayload } from './world/events.js';
export { Physics, useAfterPhysicsStep, useBeforePhysicsStep, useWorld, type PhysicsProps } from './world/physics.js';
