// Explosions and wind. Wasm works out the pushes, and they reach a body as any other does.
import { Vector3, type Vector3Like } from 'three';
import { bodyState, type Body } from '../body/body.js';
import { armTo, load, strike } from '../body/mechanics.js';
import type { BodyState } from '../body/state.js';
import { checkNumber, checkOptions, checkVector, writeVector } from '../input/check.js';
import { COEFFICIENT, LENGTH, MAX_SPEED, NOT_NEGATIVE, type Range } from '../input/limits.js';
import { smallestMoment } from '../mass/records.js';
import { WindRecord } from '../wasm/generated/clatter.js';
import { blankRecord, heap, mailbox, post } from '../wasm/runtime.js';
import type { Simulation } from '../world/simulation.js';
import { allPassing, readHit } from './hits.js';
import { labelsFor, sendOptions, sendOrigin } from './request.js';
import type { QueryFilter, QueryHit } from './types.js';

/** What `World.explode` takes. */
export interface ExplosionOptions extends QueryFilter {
  /** How far it has its full strength, in metres. */
  radius: number;
  /** Over how many metres more it fades to nothing. @default 0 */
  falloff?: number;
  /** The impulse on each square metre that faces it, in N·s/m². A negative one pulls. */
  impulsePerArea: number;
}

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

/** In N·s/m². */
const IMPULSE_PER_AREA: Range = { min: -1e12, max: 1e12 };
const EXPLODE = /* @__PURE__ */ labelsFor('World.explode');
const _wind = /* @__PURE__ */ blankRecord(WindRecord.Length);
const _force = /* @__PURE__ */ new Vector3();
const _torque = /* @__PURE__ */ new Vector3();

/** Refuses a blast that could take any body past the speed limit, before it has pushed the first. */
function checkStrength(pushes: readonly QueryHit[], impulsePerArea: number): void {
  const { call } = EXPLODE;
  const speeds = new Map<Body, number>();
  for (const { body, point, normal: impulse } of pushes) {
    const state = bodyState(body, call);
    if (!state.mass) continue;
    const before = speeds.get(body) ?? body.velocity.length() + body.angularVelocity.length();
    const turning = armTo(state, point, call).cross(impulse).length() / smallestMoment(state.mass);
    const after = before + impulse.length() * body.inverseMass + turning;
    if (!(after <= MAX_SPEED)) {
      throw new RangeError(
        `${call}: an impulsePerArea of ${impulsePerArea} is far too much for a body of ${body.mass} kg. Use a smaller one.`,
      );
    }
    speeds.set(body, after);
  }
}

export function explode(simulation: Simulation | undefined, position: Vector3Like, options: ExplosionOptions): void {
  const { call } = EXPLODE;
  const { radius, falloff = 0, impulsePerArea, filter } = checkOptions(options, call);
  checkNumber(radius, LENGTH, `${call}: radius`);
  checkNumber(falloff, LENGTH, `${call}: falloff`);
  checkNumber(impulsePerArea, IMPULSE_PER_AREA, `${call}: impulsePerArea`);
  sendOptions(simulation, options, EXPLODE);
  sendOrigin(position, EXPLODE.position);
  if (!simulation) return;
  const pushes = allPassing(simulation, simulation.raw.blast(radius, falloff, impulsePerArea), filter, readHit);
  checkStrength(pushes, impulsePerArea);
  for (const { body, point, normal: impulse } of pushes) {
    const state = bodyState(body, call);
    strike(state, impulse, armTo(state, point, call), call);
  }
}

export function applyWind(state: BodyState, velocity: Vector3Like, options: WindOptions): void {
  const call = 'Body.applyWind';
  const { drag = 1, lift = 0, maxSpeed = Infinity, density = 1.225 } = checkOptions(options, call);
  writeVector(_wind, WindRecord.Velocity, checkVector(velocity, MAX_SPEED, 'Body.applyWind: velocity'));
  _wind[WindRecord.Drag] = checkNumber(drag, COEFFICIENT, 'Body.applyWind: drag');
  _wind[WindRecord.Lift] = checkNumber(lift, COEFFICIENT, 'Body.applyWind: lift');
  _wind[WindRecord.MaxSpeed] = checkNumber(maxSpeed, NOT_NEGATIVE, 'Body.applyWind: maxSpeed');
  _wind[WindRecord.Density] = checkNumber(density, COEFFICIENT, 'Body.applyWind: density');
  const { simulation, handle } = state.requireMember(call);
  post(_wind);
  simulation.raw.windLoad(handle);
  _force.fromArray(heap(), mailbox());
  _torque.fromArray(heap(), mailbox() + 3);
  // Still air lets a body sleep.
  if (_force.lengthSq() + _torque.lengthSq() > 0) load(state, _force, _torque, velocity, call);
}
