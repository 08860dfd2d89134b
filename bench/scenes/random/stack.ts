import { distance, times } from '../math.js';
import { box, cylinder, fixed, moving } from '../parts.js';
import type { Dice } from './dice.js';
import { breach, type Trial } from './trials.js';

/** A stack of chips, books or crates, from 2 cm to 1 m wide, stands, and sinks by under 2% of its height. */
export function stack(dice: Dice): Trial {
  const width = dice.scale(0.02, 1);
  const thickness = width * dice.scale(0.08, 0.7);
  const count = Math.round(dice.between(4, 15));
  const shape = dice.pick([box(width, thickness, width), cylinder(width / 2, thickness)]);
  const jitter = () => 0.02 * width * dice.next();
  const layers = times(count, (n) => moving(shape, [jitter(), (n + 0.5) * thickness, jitter()]));
  return {
    description: `${count} of ${shape.kind} ${width.toFixed(3)} x ${thickness.toFixed(4)}`,
    bodies: [fixed(box(4, 1, 4), [0, -0.5, 0]), ...layers],
    atEnd(view) {
      const share = distance(view.position(count), layers[count - 1].position) / (count * thickness);
      return share < 0.02 ? undefined : breach('stack', `its top moved by ${(100 * share).toFixed(0)}% of its height`);
    },
  };
}
