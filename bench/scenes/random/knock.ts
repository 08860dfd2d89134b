import { moving, sphere } from '../parts.js';
import type { Dice } from './dice.js';
import { breach, type Trial } from './trials.js';

/** Two balls meet head on, at 0.1 to 20 m/s, and part as their restitution says, to 1%. */
export function knock(dice: Dice): Trial {
  const radius = dice.scale(0.01, 0.5);
  const speed = dice.scale(0.1, 20);
  const restitution = dice.between(0.3, 1);
  const material = { restitution, friction: 0 };
  const runUp = 2 * radius + speed * dice.between(0.1, 0.2);
  return {
    description: `radius ${radius.toFixed(2)} at ${speed.toFixed(2)} m/s`,
    bodies: [
      moving(sphere(radius), [-runUp, 0, 0], { ...material, velocity: [speed, 0, 0] }),
      moving(sphere(radius), [0, 0, 0], { ...material, density: dice.scale(100, 10000) }),
    ],
    atEnd(view) {
      const parting = (view.velocity(1)[0] - view.velocity(0)[0]) / speed;
      if (Math.abs(parting - restitution) < 0.01) return undefined;
      return breach('bounce', `parted at ${parting.toFixed(2)}, not ${restitution.toFixed(2)}`);
    },
  };
}
