// The laws for props that are left to themselves.
import type { Body } from 'clatter';
import { GRAVITY } from '../scenes/parts.js';
import { breach } from '../scenes/random/trials.js';
import { type Drift, driftAt, energyMeter, massOf } from './energy.js';
import { figure, type Verdict } from './lab.js';
import { isPierced, type Prop } from './props.js';
import type { Scenery, Site } from './scenery/site.js';

export interface PropBody {
  prop: Prop;
  body: Body;
}

/** The share of the energy at the start, counted from y = 0, by which it may rise. */
const ENERGY_ALLOWANCE = 0.02;

/** How many metres' worth of it may come back once it has been lost, as when a prop is pushed out of a dent. */
const REGAIN_ALLOWANCE = 0.15;

/** The seconds that props get to come to rest, and for which round ones are watched. Larger scenes get longer. */
const [SETTLING_TIME, ROLLING_TIME] = [15, 4];

/** Drifting scenery keeps its load awake, so there rest is half a second under the speeds at which bodies sleep. */
function restMeter(bodies: Body[], drift?: Drift): () => boolean {
  if (!drift) return () => bodies.every(({ isSleeping }) => isSleeping);
  const world = bodies[0].world!;
  const isSlow = ({ velocity, angularVelocity, worldCenterOfMass }: Body) =>
    driftAt(drift, worldCenterOfMass).distanceTo(velocity) < world.sleepSpeed &&
    drift.spin.distanceTo(angularVelocity) < world.sleepSpin;
  let lastMoved = 0;
  return () => {
    if (!bodies.every(isSlow)) lastMoved = world.time;
    return world.time - lastMoved > world.timeToSleep;
  };
}

/**
 * The props never gain energy, and do not end in the scenery. Unless one is round they come to rest, no deeper in
 * anything than `depth`, or a quarter of their thickness.
 */
export function settle({ lab, world, scale }: Site, scenery: Scenery, props: PropBody[], depth: number): Verdict {
  const bodies = props.map(({ body }) => body);
  const energy = energyMeter(bodies, scenery.drift);
  const isAtRest = restMeter(bodies, scenery.drift);
  const start = energy();
  const weight = GRAVITY * massOf(bodies);
  const mayRoll = props.some(({ prop }) => prop.isRound);
  const seconds = (mayRoll ? ROLLING_TIME : SETTLING_TIME) * Math.sqrt(Math.max(scale, 1));
  let least = start;
  const gained = lab.run(world, seconds, () => {
    const now = energy();
    least = Math.min(least, now);
    const gain = now - least;
    const isAllowed = now - start <= ENERGY_ALLOWANCE * start && gain <= REGAIN_ALLOWANCE * weight * Math.max(scale, 1);
    if (isAllowed) return isAtRest() ? 'done' : undefined;
    return breach('energy', `gained enough to rise ${figure(gain / weight)} m, at step ${world.stepCount}`);
  });
  if (gained) return gained;
  for (const { prop, body } of props) {
    if (prop.pieces.some(({ offset }) => scenery.buries(body.pointToWorld(offset)))) {
      return breach('ground', `${prop.description} ended in the scenery, at ${body.position.toArray().map(figure)}`);
    }
  }
  if (!isAtRest()) return mayRoll ? undefined : breach('rest', `still moves after ${figure(seconds)} s`);
  for (const { prop, body } of props) {
    const limit = Math.min(depth, prop.thickness / 4);
    if (isPierced(prop, body, limit))
      return breach('depth', `${prop.description} rests over ${figure(1000 * limit)} mm deep`);
  }
  return undefined;
}
