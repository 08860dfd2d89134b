import { distance, length, rotate, type Vector } from '../math.js';
import { box, fixed, GRAVITY, moving } from '../parts.js';
import type { Dice } from './dice.js';
import type { Ground } from './grounds.js';
import { drawProp } from './props.js';
import { breach, type Trial } from './trials.js';

const SETTLING_STEPS = 600;

/** A point of the prop whose movement shows that it has turned. */
const MARK: Vector = [0.3, 0.3, 0.3];

/** A prop is let fall. It gains no energy, and unless it is round it comes to rest above the floor. */
export function drop(dice: Dice, ground?: Ground): Trial {
  const { description, shape, reach, isRound } = drawProp(dice);
  const height = (ground?.top ?? 0) + reach + dice.between(0, 0.5);
  const start: Vector = [dice.between(-1, 1), height, dice.between(-1, 1)];
  const bodies = [fixed(box(39, 2, 39), [0, -1.001, 0])];
  if (ground) bodies.push(fixed(ground.mesh, [0, 0, 0]));
  const prop = bodies.push(moving(shape, start, { rotation: dice.rotation() })) - 1;
  let rest: { position: Vector; mark: Vector } | undefined;
  return {
    description,
    bodies,
    afterStep(view, step) {
      const position = view.position(prop);
      const speed = length(view.velocity(prop));
      const energy = GRAVITY * position[1] + speed ** 2 / 2;
      if (!(energy < GRAVITY * (height + 0.1))) return breach('energy', `gained energy, at ${speed.toFixed(1)} m/s`);
      if (isRound || step < SETTLING_STEPS) return undefined;
      if (position[1] < 0) return breach('ground', 'sank through the floor');
      const mark = rotate(view.rotation(prop), MARK);
      rest ??= { position, mark };
      const moved = Math.max(distance(position, rest.position), distance(mark, rest.mark));
      return moved > 0.002 ? breach('rest', 'still moves after 10 s') : undefined;
    },
  };
}
