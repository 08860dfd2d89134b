// Heavy loads that land on sagging bridges of light planks.
import { ConeTwistJoint, DistanceJoint, HingeJoint } from 'clatter';
import { expect, it } from 'vitest';
import { times } from '../../bench/scenes/math.js';
import { Dice } from '../../bench/scenes/random/dice.js';
import { trace, Z } from './joint-support.js';
import { add, box } from './props.js';
import { bySolver, makeWorld, turn, vec } from './support.js';

const SIDES = [-0.9, 0.9];
const localTo = (body, point) => body?.worldToLocal(point.clone()) ?? point.clone();

/** Each gives where its joints lie across the planks, and how far each reaches toward a plank's middle. */
const KINDS = {
  'one hinge': [[0], 0, (bodies, anchor) => new HingeJoint({ ...bodies, anchor, axis: Z })],
  'two hinges': [SIDES, 0, (bodies, anchor) => new HingeJoint({ ...bodies, anchor, axis: Z })],
  'two ball joints': [SIDES, 0, (bodies, anchor) => new ConeTwistJoint({ ...bodies, anchor })],
  'two ropes': [
    SIDES,
    0.2,
    (bodies, _, [anchorA, anchorB]) => new DistanceJoint({ ...bodies, anchorA, anchorB, slack: true }),
  ],
};

/** The widest that any joint opens, in metres, as up to three tonnes land on a bridge of 10 to 40 planks. */
function widestGap(seed, [places, reach, makeJoint]) {
  const [world, dice] = [makeWorld(), new Dice(seed)];
  const [count, sag] = [Math.floor(dice.between(10, 40)), dice.between(0.03, 0.15)];
  const points = times(count + 1, (n) => vec(n / 2, -2 * sag * n * (1 - n / count)));
  const planks = points.slice(1).map((end, n) => {
    const chord = end.clone().sub(points[n]);
    const pose = {
      position: end.clone().lerp(points[n], 0.5),
      quaternion: turn(Z.clone(), Math.atan2(chord.y, chord.x)),
    };
    return add(world, [box(0.8 * chord.length(), 0.08, 2)], { ...pose, mass: dice.between(5, 20) });
  });
  const gauges = points.flatMap((point, n) =>
    places.map((z) => {
      const [bodyA, bodyB] = [planks[n], planks[n - 1]].filter(Boolean);
      const anchor = point.clone().setZ(z);
      const ends = [bodyA, bodyB].map((body) => anchor.clone().lerp(body?.position.clone().setZ(z) ?? anchor, reach));
      const [a, b] = [localTo(bodyA, ends[0]), localTo(bodyB, ends[1])];
      world.addJoint(makeJoint({ bodyA, bodyB }, anchor, [a, b]));
      return () => bodyA.pointToWorld(a).distanceTo(bodyB?.pointToWorld(b) ?? b) - ends[0].distanceTo(ends[1]);
    }),
  );
  const position = points[Math.floor(count * dice.between(0.3, 0.7))].clone().add(vec(0, 1.5));
  add(world, [box(0.9, 0.6, 0.9)], { position, mass: dice.scale(300, 3000) });
  return Math.max(...trace(world, 180, () => Math.max(...gauges.map((gauge) => gauge()))));
}

for (const [name, kind] of Object.entries(KINDS)) {
  // The impact leaves short ropes open, and they are then iterated. Under XPBD, one pair of ball joints opens by 15 cm.
  (['two ropes', bySolver('', 'two ball joints')].includes(name) ? it.fails : it)(
    `a bridge with ${name} between its planks opens by under 10 cm`,
    () => {
      const gaps = times(6, (seed) => widestGap(seed + 1, kind));
      expect(Math.max(...gaps), gaps.join()).toBeLessThan(0.1);
    },
  );
}
