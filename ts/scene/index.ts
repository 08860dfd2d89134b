export { ClatterPhysics } from './clatter-physics.js';
export { addComponent } from './add-component.js';
export type {
  Axis,
  CollisionComponent,
  ComponentMap,
  JointComponent,
  RigidbodyComponent,
  RotationData,
  VectorData,
} from './components.js';
export type { Decomposer } from './concave.js';
export { ScenePhysics, type ScenePhysicsOptions } from './scene-physics.js';
export type { TriggerListeners } from './triggers.js';
