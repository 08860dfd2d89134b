import { times } from '../../scenes/math.js';
import { breach } from '../../scenes/random/trials.js';
import { massOf } from '../energy.js';
import { addBody, anyTurn, anyWay, type Experiment, figure, vec } from '../lab.js';
import { ALL_KINDS, collidersOf, drawProp, isPierced, makeProp } from '../props.js';

/** The speed at which an overlap is pushed out, in m/s. */
export const PUSH_OUT_SPEED = 3;

/**
 * Weightless bodies that start inside each other come apart, and their centre of mass stays at rest. One may be pushed by
 * another that is itself being pushed, so they may reach twice the push-out speed.
 */
export const overlaps: Experiment = (dice, lab) => {
  const world = lab.makeWorld({ gravity: 0 });
  const length = dice.scale(0.3, 2);
  const drawOne = dice.pick([
    () => drawProp(dice, ALL_KINDS, length, 0.1),
    () => drawProp(dice, ['table'], length),
    () => makeProp(dice, 'box', vec(1, dice.scale(0.01, 0.04), 1).multiplyScalar(length)),
  ]);
  const props = times(dice.pick([2, 2, 3, 5, 12]), () => {
    const prop = drawOne();
    const position = anyWay(dice).multiplyScalar(length * dice.between(0, 0.2));
    // Falling asleep would take away what momentum a slow body has.
    const options = { position, quaternion: anyTurn(dice), mass: dice.scale(1, 20), canSleep: false };
    return { prop, body: addBody(world, collidersOf(prop), options) };
  });
  lab.note(`${props.length} such as ${props[0].prop.description} and ${props[1].prop.description}`);
  const bodies = props.map(({ body }) => body);
  const mass = massOf(bodies);
  const verdict = lab.run(world, 5, () => {
    const when = `at step ${world.stepCount}`;
    const drift = bodies.reduce((sum, body) => sum.addScaledVector(body.velocity, body.mass / mass), vec()).length();
    if (!(drift < 0.001)) return breach('momentum', `their centre of mass moved at ${figure(drift)} m/s ${when}`);
    const speed = Math.max(...bodies.map(({ velocity }) => velocity.length()));
    return speed < 2 * PUSH_OUT_SPEED ? undefined : breach('parting', `one flew at ${figure(speed)} m/s ${when}`);
  });
  const stuck = props.filter(({ prop, body }) => isPierced(prop, body, Math.min(0.005, prop.thickness / 4)));
  return verdict ?? (stuck.length > 0 ? breach('parting', `${stuck.length} still overlap after 5 s`) : undefined);
};
