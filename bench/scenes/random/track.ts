import { length, times, type Vector } from '../math.js';
import { box, fixed, moving } from '../parts.js';
import type { Dice } from './dice.js';
import { extruded, type Profile } from './grounds.js';
import { breach, type Trial } from './trials.js';

/** A frictionless box follows a smooth, concave track of triangles. No step takes a tenth of its speed. */
export function track(dice: Dice): Trial {
  const radius = dice.scale(15, 300);
  const facet = dice.between(0.3, 2) * (Math.PI / 180);
  const speed = dice.between(12, 40);
  const size: Vector = [dice.scale(0.4, 4), dice.between(0.3, 0.8), dice.scale(0.4, 2)];
  const count = Math.ceil(Math.min(1.2, 19 / radius) / facet);
  const curve: Profile = times(count + 1, (n) => [
    radius * Math.sin(n * facet) - 4,
    radius * (1 - Math.cos(n * facet)),
  ]);
  let last = speed;
  let hasLeft = false;
  return {
    description: `box ${size.map((edge) => edge.toFixed(1)).join(' x ')} at ${speed.toFixed(0)} m/s, radius ${radius.toFixed(0)}`,
    bodies: [
      fixed(extruded([[-19, 0], ...curve], 10), [0, 0, 0], { friction: 0 }),
      moving(box(...size), [-14, size[1] / 2, 0], { friction: 0, velocity: [speed, 0, 0], skates: true }),
    ],
    afterStep(view) {
      const now = length(view.velocity(1));
      const loss = last - now;
      last = now;
      hasLeft ||= view.position(1)[0] > curve[count][0] - size[0];
      return !hasLeft && loss > 0.1 * speed ? breach('speed', `lost ${loss.toFixed(1)} m/s in a step`) : undefined;
    },
  };
}
