import { aboutZ, rotate, times } from '../math.js';
import { fixed, moving, sceneOf, sphere, widestJoint } from '../parts.js';
import type { Dice } from './dice.js';
import { breach, type Trial } from './trials.js';

/** A chain swings a load of up to 1,000 links' mass. No joint opens by 2% of a link. */
export function chain(dice: Dice): Trial {
  const count = Math.round(dice.between(5, 30));
  const link = dice.scale(0.05, 0.5);
  const ratio = dice.scale(1, 1000);
  const slant = aboutZ(-dice.between(0, 1.2));
  const at = (links: number) => rotate(slant, [links * link, 0, 0]);
  const bead = sphere(0.3 * link);
  const bodies = [
    fixed(sphere(0.01 * link), at(0)),
    ...times(count - 1, (n) => moving(bead, at(n + 0.5))),
    moving(sphere(0.45 * link), at(count - 0.5), { density: (1000 * ratio) / 1.5 ** 3 }),
  ];
  const joints = times(count, (n) => ({ a: n, b: n + 1, anchor: at(n) }));
  const scene = sceneOf(bodies, { joints });
  return {
    description: `${count} links of ${link.toFixed(2)} m, load ${ratio.toFixed(0)}`,
    bodies,
    joints,
    afterStep(view, step) {
      if (step % 3 !== 0) return undefined;
      const share = widestJoint(view, scene) / link;
      return share < 0.02 ? undefined : breach('joint', `a joint opened by ${(100 * share).toFixed(0)}% of a link`);
    },
  };
}
