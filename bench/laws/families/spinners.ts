// Bodies beside something that spins fast.
import { CylinderCollider } from 'clatter';
import { breach } from '../../scenes/random/trials.js';
import { addBody, anyTurn, type Experiment, figure, vec } from '../lab.js';
import { ALL_KINDS, collidersOf, drawProp } from '../props.js';

/** A rod that spins about its own axis, by up to a whole turn in a step, does not move what it does not touch. */
export const spinners: Experiment = (dice, lab) => {
  const world = lab.makeWorld({ gravity: 0 });
  const [radius, spin, quaternion] = [dice.scale(0.005, 0.05), dice.between(100, 370), anyTurn(dice)];
  const angularVelocity = vec(0, spin).applyQuaternion(quaternion);
  addBody(world, new CylinderCollider({ radius, height: 1 }), { quaternion, angularVelocity });
  const prop = drawProp(dice, ALL_KINDS, dice.scale(0.05, 0.3), 0.3);
  lab.note(`a rod of radius ${figure(radius)} at ${figure(spin)} rad/s, ${prop.description}`);
  const position = vec(radius + prop.reach + dice.between(0.03, 0.2)).applyQuaternion(quaternion);
  const body = addBody(world, collidersOf(prop), { position, quaternion: anyTurn(dice) });
  return lab.run(world, 0.2, () => {
    const distance = body.position.distanceTo(position);
    return distance < 1e-6 ? undefined : breach('speed', `was moved by ${figure(distance)} m`);
  });
};
