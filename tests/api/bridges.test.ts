// Heavy loads that land on sagging bridges of light planks.
import { ConeTwistJoint, DistanceJoint, HingeJoint } from 'clatter';
import { describe, expect, it } from 'vitest';
import { energyMeter } from '../../bench/laws/energy.js';
import { times } from '../../bench/scenes/math.js';
import { Dice } from '../../bench/scenes/random/dice.js';
import { trace, Z } from './joint-support.js';
import { add, box } from './props.js';
import { ball, bySolver, expectNear, makeWorld, run, turn, vec } from './support.js';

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
  'two rods': [SIDES, 0.2, (bodies, _, [anchorA, anchorB]) => new DistanceJoint({ ...bodies, anchorA, anchorB })],
};

/** Hangs a bridge. Returns the points between its planks, and a gauge of the widest that any joint is open, in metres. */
function addBridge(world, dice, [places, reach, makeJoint], count = Math.floor(dice.between(10, 40))) {
  const sag = dice.between(0.03, 0.15);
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
  return { points, widestGap: () => Math.max(...gauges.map((gauge) => gauge())) };
}

/** Drops a load on a bridge from a `height`, and returns the widest that any joint opens and how far the energy rises, in J/kg. */
function dropLoad(seed, kind, height, [lightest, heaviest], count?: number) {
  const [world, dice] = [makeWorld(), new Dice(seed)];
  const { points, widestGap } = addBridge(world, dice, kind, count);
  const position = points[Math.floor((points.length - 1) * dice.between(0.3, 0.7))].clone().add(vec(0, height));
  const { mass } = add(world, [box(0.9, 0.6, 0.9)], { position, mass: dice.scale(lightest, heaviest) });
  const energy = energyMeter([...world.bodies]);
  const [first, worst] = [energy(), { gap: 0, gain: 0 }];
  run(world, 180, () => {
    worst.gap = Math.max(worst.gap, widestGap());
    worst.gain = Math.max(worst.gain, (energy() - first) / mass);
  });
  return worst;
}

describe.each(Object.entries(KINDS))('a bridge with %s between its planks', (_, kind) => {
  it('opens by under 3 cm as up to three tonnes fall a metre on to it, and gains little energy', () => {
    for (const { gap, gain } of times(6, (seed) => dropLoad(seed + 1, kind, 1.5, [300, 3000]))) {
      expect(gap).toBeLessThan(0.03);
      expect(gain).toBeLessThan(1);
    }
  });

  it('opens by a few centimetres at most under up to thirty', () => {
    for (const { gap } of times(3, (seed) => dropLoad(seed + 11, kind, 0.5, [3000, 30000]))) {
      expect(gap).toBeLessThan(bySolver(0.03, 0.06));
    }
  });
});

it.each([0.3, 0.8])('a heavy ball with a restitution of %d gains no energy on a bridge', (restitution) => {
  for (let seed = 1; seed <= 40; seed++) {
    const [world, dice] = [makeWorld(), new Dice(seed)];
    const { points } = addBridge(world, dice, KINDS['one hinge'], 15);
    const position = points[dice.pick([1, 2, 4, 7])].clone().add(vec(dice.between(0, 0.5), 1.5));
    world.addBody(ball(0.5, { mass: 1000, position }, { restitution }));
    const energy = energyMeter([...world.bodies]);
    const first = energy();
    run(world, 70, () => expect((energy() - first) / 1000).toBeLessThan(1));
  }
});

it('a platform on four ropes keeps swinging with a heavy crate on it', () => {
  const [world, position] = [makeWorld(), vec(3 * Math.sin(0.45), -3 * Math.cos(0.45))];
  const bodyA = add(world, [box(2, 0.1, 2, { friction: 2 })], { position, mass: 6 });
  add(world, [box(0.8, 0.4, 0.8)], { position: position.clone().add(vec(0, 0.25)), mass: 500 });
  for (const corner of SIDES.flatMap((x) => SIDES.map((z) => vec(x, 0, z)))) {
    world.addJoint(new DistanceJoint({ bodyA, anchorA: corner, anchorB: corner, slack: true }));
  }
  run(world, 1200);
  expectNear(Math.max(...trace(world, 240, () => bodyA.position.x)), position.x, 0.02);
});

it('a bridge of 150 planks holds as well as a short one', () => {
  expect(dropLoad(1, KINDS['one hinge'], 0.5, [3000, 3000], 150).gap).toBeLessThan(0.005);
});

it.each([100, 1e3, 1e4])('a crate of %d kg rests on a plank of a bridge, which bears its weight', (mass) => {
  const world = makeWorld();
  const { points } = addBridge(world, new Dice(1), KINDS['one hinge'], 11);
  const position = points[5].clone().add(vec(0.25, 0.15));
  const crate = add(world, [box(0.3, 0.2, 1)], { position, mass, linearDamping: 2, canSleep: false });
  run(world, 300);
  const plank = world.bodies[5];
  expectNear(plank.worldToLocal(crate.position.clone()).y, 0.14, 0.002);
  const borne = world.joints.filter((joint) => !joint.bodyB).reduce((sum, joint) => sum + Math.abs(joint.force.y), 0);
  const weight = 9.81 * world.bodies.reduce((sum, body) => sum + body.mass, 0);
  expectNear(borne / weight, 1, 0.02);
});
