// Wind on one body. Wasm works out the load, and it reaches the body as any other does.
import { Matrix3, Vector3, type Vector3Like } from 'three';
import { checkNumber, checkOptions, checkVector, writeVector } from '../input/check.js';
import { COEFFICIENT, MAX_SPEED, NOT_NEGATIVE } from '../input/limits.js';
import type { Names } from '../input/names.js';
import { readVector } from '../live/vectors.js';
import { BodyRecord, WindRecord } from '../wasm/generated/clatter.js';
import { blankRecord, post } from '../wasm/runtime.js';
import { addLoad, readAnswer, worldInverseInertia } from './motion.js';
import type { BodyState } from './state.js';

/** What `Body.applyWind` takes. */
export interface WindOptions {
  /** The coefficient of the force along the flow. @default 1 */
  drag?: number;
  /** The coefficient of the force across the flow, on faces that it meets at a slant. @default 0 */
  lift?: number;
  /** Air that passes faster than this, in m/s, pushes no harder. @default Infinity */
  maxSpeed?: number;
  /** Of the air, in kg/m³. @default 1.225 */
  density?: number;
}

const OPTIONS: Names<WindOptions> = { drag: 1, lift: 1, maxSpeed: 1, density: 1 };

/** Lift does no work to be limited by, so one step may always change a velocity by this share of the flow's speed. */
const SAFE_CHANGE = 0.1;

const _wind = /* @__PURE__ */ blankRecord(WindRecord.Length);
const _force = /* @__PURE__ */ new Vector3();
const _torque = /* @__PURE__ */ new Vector3();
const _passing = /* @__PURE__ */ new Vector3();
const _turning = /* @__PURE__ */ new Vector3();
const _inverseInertia = /* @__PURE__ */ new Matrix3();

/** The load is held for a whole step, though it fades as the body catches up. This cuts off what would overshoot. */
function limitLoad(state: BodyState, timestep: number): void {
  const mass = state.read(BodyRecord.Mass);
  _passing.fromArray(_wind, WindRecord.Velocity).sub(readVector(state, BodyRecord.Velocity, _turning));
  const power = _force.dot(_passing) - _torque.dot(readVector(state, BodyRecord.AngularVelocity, _turning));
  _turning.copy(_torque).applyMatrix3(worldInverseInertia(state, _inverseInertia));
  const response = timestep * (_force.lengthSq() / mass + _torque.dot(_turning));
  // The body's kinetic energy, as the air sees it, is least after `power / response` of the load.
  const share = Math.max(power, SAFE_CHANGE * _force.length() * _passing.length()) / response;
  if (share < 1) {
    _force.multiplyScalar(share);
    _torque.multiplyScalar(share);
  }
  // That energy includes the spin's, which must not pay for passing the air.
  const excess = _force.dot(_passing) / _passing.lengthSq() - mass / timestep;
  if (excess > 0) _force.addScaledVector(_passing, -excess);
}

export function applyWind(state: BodyState, velocity: Vector3Like, options: WindOptions): void {
  const call = 'Body.applyWind';
  const { drag = 1, lift = 0, maxSpeed = Infinity, density = 1.225 } = checkOptions(options, call, OPTIONS);
  writeVector(_wind, WindRecord.Velocity, checkVector(velocity, MAX_SPEED, 'Body.applyWind: velocity'));
  _wind[WindRecord.Drag] = checkNumber(drag, COEFFICIENT, 'Body.applyWind: drag');
  _wind[WindRecord.Lift] = checkNumber(lift, COEFFICIENT, 'Body.applyWind: lift');
  _wind[WindRecord.MaxSpeed] = checkNumber(maxSpeed, NOT_NEGATIVE, 'Body.applyWind: maxSpeed');
  _wind[WindRecord.Density] = checkNumber(density, COEFFICIENT, 'Body.applyWind: density');
  const { raw, world } = state.requireSimulation(call);
  post(_wind);
  raw.windLoad(state.slot);
  readAnswer(0, _force);
  readAnswer(1, _torque);
  // Still air lets a body sleep.
  if (!state.isDynamic || !(_force.lengthSq() + _torque.lengthSq() > 0)) return;
  limitLoad(state, world.timestep);
  addLoad(state, _force, _torque, velocity, call);
}
