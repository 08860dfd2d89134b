// What the engine accepts. Each bound is far beyond any real scene, and near enough that the products the solver
// forms from it stay finite in 32 bits.

/** The numbers from `min` to `max`, both included. */
export interface Range {
  readonly min: number;
  readonly max: number;
  readonly integer?: boolean;
}

export const MAX_BODIES = 1_000_000;
export const MAX_TRIANGLES = 10_000_000;
/** In a voxel grid or a heightfield. */
export const MAX_CELLS = 16_777_216;

/** Along each axis of the world, in metres. A 64-bit position still resolves a tenth of a micrometre there. */
export const MAX_COORDINATE = 1e9;
/** Along each axis of a body's own frame, in metres. */
export const MAX_OFFSET = 1e7;
/** Along or about each axis, in m/s or rad/s. */
export const MAX_SPEED = 1e9;
/** Along each axis, in m/s². */
export const MAX_GRAVITY = 1e9;
/** What a force or a torque may cause along each axis, in m/s² or rad/s². */
export const MAX_ACCELERATION = 1e15;
/** For a vector that is only a direction, or is checked by its effect. Its square is finite in 64 bits. */
export const MAX_COMPONENT = 1e150;

/** An edge or a radius, in metres. */
export const SIZE: Range = { min: 1e-6, max: MAX_OFFSET };
/** A length that may vanish, in metres. */
export const LENGTH: Range = { min: 0, max: MAX_OFFSET };
/** Of a dynamic body, in kg. */
export const MASS: Range = { min: 1e-12, max: 1e18 };
/** Of a dynamic body, in kg·m². */
export const INERTIA: Range = { min: 1e-24, max: 1e30 };

export const TIMESTEP: Range = { min: 1e-6, max: 10 };
export const SUBSTEPS: Range = { min: 1, max: 256, integer: true };
/** Of an island, with its extra ones. */
export const ISLAND_SUBSTEPS: Range = { min: 1, max: 4096, integer: true };
export const STEPS_PER_FRAME: Range = { min: 1, max: 1_000_000, integer: true };
/** A factor on gravity or on an explosion. */
export const FACTOR: Range = { min: -1e6, max: 1e6 };
/** Friction, rolling resistance or damping. */
export const COEFFICIENT: Range = { min: 0, max: 1e9 };
export const FRACTION: Range = { min: 0, max: 1 };
export const NOT_NEGATIVE: Range = { min: 0, max: Infinity };
/** 32 bits. JavaScript's bitwise operators give them signed, and hexadecimal literals unsigned. */
export const BITS: Range = { min: -(2 ** 31), max: 2 ** 32 - 1, integer: true };

export const GROUP_INDEX: Range = { min: -(2 ** 31), max: 2 ** 31 - 1, integer: true };

/** Of a spring, in N/m or N·m/rad. */
export const STIFFNESS: Range = { min: 0, max: 1e24 };
/** Of a spring, in Hz. */
export const FREQUENCY: Range = { min: 0, max: 1e6 };
export const DAMPING_RATIO: Range = { min: 0, max: 1e6 };
