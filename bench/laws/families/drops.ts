// Props that are dropped or thrown on scenery.
import { times } from '../../scenes/math.js';
import type { Dice } from '../../scenes/random/dice.js';
import { drawDecomposed } from '../decomposed.js';
import { driftAt, STILL } from '../energy.js';
import { addBody, anyTurn, anyWay, anyYaw, type Experiment, figure, turn, vec } from '../lab.js';
import { ALL_KINDS, ANGULAR, collidersOf, drawProp, makeProp, NEARLY_BOXES, type PropKind } from '../props.js';
import { drawScenery, LEVEL, type Sceneries, STATIC } from '../scenery/kinds.js';
import { settle } from '../settle.js';

interface Drop {
  sceneries?: Sceneries;
  kinds?: PropKind[];
  /** Whether the props are decomposed models instead. */
  isConcave?: boolean;
  count?: number;
  hertz?: number;
  /** The range of a prop's length. The scenery is scaled to suit one outside the usual range. */
  lengths?: [low: number, high: number];
  /** The least thickness, as a share of the length. */
  thinness?: number;
  isThrown?: boolean;
  /** How deep a prop of the usual size may rest. */
  depth?: number;
}

const USUAL_LENGTHS: [number, number] = [0.3, 4];

/** The scenery's scale for a prop. Its smallest features stay about a centimetre across. */
function scaleFor(dice: Dice, length: number): number {
  const [low, high] = USUAL_LENGTHS;
  return length >= low && length <= high ? 1 : Math.max(length / dice.scale(low, high), 0.03);
}

function throwOf(dice: Dice, reach: number) {
  // No part of it moves faster than 15 m/s about its centre.
  const spin = Math.min(dice.scale(2, 30), 15 / reach);
  return {
    velocity: anyWay(dice).multiplyScalar(dice.scale(3, 20)),
    angularVelocity: anyWay(dice).multiplyScalar(spin),
  };
}

/** Props start one above another, clear of each other and of the scenery. */
export function drops(options: Drop): Experiment {
  const {
    sceneries = STATIC,
    kinds = ALL_KINDS,
    count = 1,
    lengths,
    hertz,
    thinness,
    isThrown,
    isConcave,
    depth = 0.005,
  } = options;
  return (dice, lab) => {
    const length = dice.scale(...(lengths ?? USUAL_LENGTHS));
    const scale = scaleFor(dice, length);
    const site = { dice, lab, world: lab.makeWorld({ hertz }), scale };
    const scenery = drawScenery(site, sceneries);
    let top = scenery.top;
    const props = times(count, () => {
      const prop = isConcave ? drawDecomposed(dice, length) : drawProp(dice, kinds, length, thinness);
      const height = top + prop.reach + scale * dice.between(0.02, 0.5);
      top = height + prop.reach;
      const position = vec(scale * dice.between(-1, 1), height, scale * dice.between(-1, 1));
      const drift = scenery.drift ?? STILL;
      const motion = isThrown
        ? throwOf(dice, prop.reach)
        : { velocity: driftAt(drift, position), angularVelocity: drift.spin };
      lab.note(prop.description);
      if (isThrown)
        lab.note(
          `thrown at ${figure(motion.velocity.length())} m/s and ${figure(motion.angularVelocity.length())} rad/s`,
        );
      // Like masses keep a heap a test of contacts, and not of the solver's ratio of masses.
      const mass = count > 1 ? dice.scale(10, 40) : undefined;
      return {
        prop,
        body: addBody(site.world, collidersOf(prop), { position, quaternion: anyTurn(dice), mass, ...motion }),
      };
    });
    return settle(site, scenery, props, depth * Math.max(scale, 1));
  };
}

/** A round prop would keep a heap from the law of rest, so half of the heaps have none. */
export const heaps: Experiment = (dice, lab) =>
  drops({ count: dice.pick([3, 5, 8]), kinds: dice.pick([ANGULAR, ALL_KINDS]), lengths: [0.8, 1.6], thinness: 0.05 })(
    dice,
    lab,
  );

/** Decomposed models are dropped or thrown, alone or on each other. */
export const decomposed: Experiment = (dice, lab) => {
  const count = dice.pick([1, 1, 3]);
  return drops({ isConcave: true, count, lengths: count > 1 ? [0.8, 1.6] : [0.15, 3], isThrown: dice.next() < 0.3 })(
    dice,
    lab,
  );
};

/** Hulls that are nearly boxes are laid on each other, and fall asleep under 1 mm deep. */
export const hullStacks: Experiment = (dice, lab) => {
  const site = { dice, lab, world: lab.makeWorld(), scale: 1 };
  const scenery = drawScenery(site, LEVEL);
  const size = vec(dice.between(0.5, 1.5), dice.scale(0.08, 0.4), dice.between(0.5, 1));
  const props = times(dice.pick([2, 3]), (level) => {
    const prop = makeProp(dice, dice.pick(NEARLY_BOXES), size);
    lab.note(prop.description);
    const position = vec(
      dice.between(0, 0.05),
      scenery.top + (level + 0.5) * (1.05 * size.y + 0.05),
      dice.between(0, 0.05),
    );
    const quaternion = anyYaw(dice).multiply(turn(vec(1), dice.between(0, 0.04)));
    return { prop, body: addBody(site.world, collidersOf(prop), { position, quaternion }) };
  });
  return settle(site, scenery, props, 0.001);
};
