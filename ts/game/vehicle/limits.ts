// What the controls of a vehicle and of its wheels accept.
import type { Range } from '../../internal.js';

export const EITHER_WAY: Range = { min: -1, max: 1 };
/** In N. */
export const FORCE: Range = { min: 0, max: 1e12 };
/** In N·m. */
export const TORQUE: Range = { min: -1e12, max: 1e12 };
/** In radians. */
export const ANGLE: Range = { min: -Math.PI, max: Math.PI };
/** Pairing them across the vehicle takes time by the square of their number. */
export const WHEEL_COUNT: Range = { min: 1, max: 1000 };
