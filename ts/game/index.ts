export { CharacterController } from './character/controller.js';
export type { CharacterControllerOptions } from './character/options.js';
export type { CharacterGround, CharacterHit, CharacterState } from './character/state.js';
export { Buoyancy, type BuoyancyOptions, type WaterHeight } from './buoyancy/buoyancy.js';
export type {
  BalanceOptions,
  EngineOptions,
  RaycastVehicleOptions,
  SuspensionOptions,
  TrackOptions,
  TyreOptions,
  VehicleWheelOptions,
} from './vehicle/options.js';
export type { VehicleState } from './vehicle/state.js';
export { RaycastVehicle } from './vehicle/vehicle.js';
export type { VehicleWheel } from './vehicle/wheel.js';
export type {
  HumanoidOptions,
  RagdollDriveOptions,
  RagdollLimits,
  RagdollOptions,
  SkinnedRagdollOptions,
} from './ragdoll/options.js';
export type { RagdollAnimator } from './ragdoll/blend.js';
export type { RagdollPosture } from './ragdoll/posture.js';
export { Ragdoll } from './ragdoll/ragdoll.js';
