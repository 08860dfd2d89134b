export { Cloth, type ClothOptions } from './cloth.js';
export { Deformable } from './deformable.js';
export type { Grab } from './grab.js';
export type { DeformableOptions, MeshDeformableOptions, ParticleChoice, PinTarget } from './options.js';
export type { RopeEnd } from './rope/path.js';
export { Rope, type RopeOptions } from './rope/rope.js';
export { SoftBody, type SoftBodyOptions } from './soft-body.js';
