// Explosions. Wasm works out the impulses, and they reach a body as any other does.
import type { Vector3Like } from 'three';
import type { Body } from '../body/body.js';
import { addImpulse, momentOf } from '../body/motion.js';
import { HANDLE } from '../engine/handle.js';
import { checkNumber, checkOptions } from '../input/check.js';
import { LENGTH, MAX_SPEED, type Range } from '../input/limits.js';
import type { Names } from '../input/names.js';
import { PointKind } from '../wasm/generated/clatter.js';
import type { Simulation } from '../world/simulation.js';
import { allPassing, readHit } from './hits.js';
import { labelsFor, sendOptions, sendOrigin } from './request.js';
import { QUERY_FILTER, type QueryFilter, type QueryHit } from './types.js';

/** What `World.explode` takes. */
export interface ExplosionOptions extends QueryFilter {
  /** How far it has its full strength, in metres. */
  radius: number;
  /** Over how many metres more it fades to nothing. @default 0 */
  falloff?: number;
  /** The impulse on each square metre that faces it, in N·s/m². A negative one pulls. */
  impulsePerArea: number;
}

const OPTIONS: Names<ExplosionOptions> = { ...QUERY_FILTER, radius: 1, falloff: 1, impulsePerArea: 1 };

/** In N·s/m². */
const IMPULSE_PER_AREA: Range = { min: -1e12, max: 1e12 };
const EXPLODE = /* @__PURE__ */ labelsFor('World.explode');

/** What takes the impulses that are meant for a kinematic body, as a character does. */
export interface ImpulseReceiver {
  readonly mass: number;
  /** It refuses no impulse that adds up to the speed limit. */
  takeImpulse(impulse: Vector3Like): void;
}

export const impulseReceivers = /* @__PURE__ */ new WeakMap<Body, ImpulseReceiver>();

/** Refuses a blast that could take any body past the speed limit, before it has pushed the first. */
function checkStrength(pushes: readonly QueryHit[], impulsePerArea: number): void {
  const { call } = EXPLODE;
  const speeds = new Map<Body, number>();
  for (const { body, point, normal: impulse } of pushes) {
    const state = body[HANDLE];
    if (!state.isDynamic && !impulseReceivers.has(body)) continue;
    const mass = state.isDynamic ? body.mass : impulseReceivers.get(body)!.mass;
    const before = speeds.get(body) ?? body.velocity.length() + body.angularVelocity.length();
    const turning = state.isDynamic
      ? momentOf(state, impulse, point, PointKind.World).length() / state.smallestMoment
      : 0;
    const after = before + impulse.length() / mass + turning;
    if (!(after <= MAX_SPEED)) {
      throw new RangeError(
        `${call}: an impulsePerArea of ${impulsePerArea} is far too much for a body of ${mass} kg. Use a smaller one.`,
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
  sendOptions(simulation, options, EXPLODE, OPTIONS);
  sendOrigin(position, EXPLODE.position);
  if (!simulation) return;
  const isThrown: QueryFilter['filter'] = (body, collider) =>
    (body.isDynamic || impulseReceivers.has(body)) && (!filter || filter(body, collider));
  const pushes = allPassing(simulation, simulation.raw.blast(radius, falloff, impulsePerArea), isThrown, readHit);
  checkStrength(pushes, impulsePerArea);
  for (const { body, point, normal: impulse } of pushes) {
    if (body.isDynamic) addImpulse(body[HANDLE], impulse, point, call);
    else impulseReceivers.get(body)?.takeImpulse(impulse);
  }
  for (const extension of simulation.extensions) extension.explode?.(position, options);
}
