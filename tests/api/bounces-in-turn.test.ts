// Blows that are passed on, shared, or borne by supports.
import { type Body, DistanceJoint, FixedJoint, HingeJoint, type World } from 'clatter';
import { describe, expect, test } from 'vitest';
import { times } from '../../bench/scenes/math.js';
import { Dice } from '../../bench/scenes/random/dice.js';
import { X, Z } from './joint-support.js';
import { add, box } from './props.js';
import {
  addStatic,
  ball,
  bySolver,
  expectAll,
  expectNear,
  expectVector,
  makeWorld,
  run,
  vec,
  weightless,
} from './support.js';
import { ELASTIC, POOL_RADIUS, TOLERANCE, shuffled, striker } from './bounce-support.js';

describe.each([0, 1e-5, 1e-3])("Newton's cradle with gaps of %d m", (gap) => {
  const cases = [2, 3, 5, 8].flatMap((count) => [1, 2, 3].filter((k) => k < count).map((k) => [k, count]));

  test.each(cases)('%d of %d balls in a row send as many on, in any order of creation', (lifted, count) => {
    const dice = new Dice(10 * count + lifted);
    for (let trial = 0; trial < 4; trial++) {
      const [world, radius, speed] = [weightless(), dice.scale(0.01, 0.2), dice.scale(0.1, 5)];
      const balls = times(count, (n) =>
        striker(radius, vec(n * (2 * radius + gap)), vec(n < lifted ? speed : 0), ELASTIC),
      );
      for (const body of shuffled(dice, balls)) world.addBody(body);
      run(world, 30);
      const shares = balls.map(({ velocity }) => velocity.x / speed);
      expectAll(
        shares,
        times(count, (n) => Number(n >= count - lifted)),
        TOLERANCE,
      );
    }
  });

  test.each([1, 2, 3])('%d of five balls on strings swing as many up to the same height, and back', (lifted) => {
    const [world, radius, length, angle] = [makeWorld(), 0.0125, 0.15, 0.6];
    const hooks = times(5, (n) => vec(n * (2 * radius + gap)));
    const balls = hooks.map((hook, n) => {
      const position = vec(0, -length).applyAxisAngle(Z, n < lifted ? -angle : 0);
      return ball(radius, { position: position.add(hook), density: 7800 }, ELASTIC);
    });
    for (const n of shuffled(new Dice(lifted), [0, 1, 2, 3, 4])) {
      world.addJoint(new DistanceJoint({ bodyA: world.addBody(balls[n]), anchorA: vec(), anchorB: hooks[n] }));
    }
    // The period is 48 steps, and the first blow comes after a quarter of it.
    run(world, 12);
    for (const side of [1, -1, 1]) {
      const highest = Array(5).fill(0);
      const heightOf = (n: number) => (balls[n].position.y + length) / (length * (1 - Math.cos(angle)));
      run(world, 24, () => highest.forEach((most, n) => (highest[n] = Math.max(most, heightOf(n)))));
      const hasSwung = (n: number) => Number(side > 0 ? n >= 5 - lifted : n < lifted);
      expectAll(highest, times(5, hasSwung), 5 * TOLERANCE);
    }
  });
});

describe.each([0, 1e-4])('a break, straight into a rack with gaps of %d m,', (gap) => {
  const pitch = 2 * POOL_RADIUS + gap;
  const cases = [2, 3, 5].flatMap((rows) => [0.5, 10].map((speed) => [rows, speed]));

  /** Returns the rack's rows after the break. The cue ball is a row of its own, and comes first. */
  function breakRack(count: number, speed: number) {
    const world = weightless();
    const place = (row: number, n: number) => vec((row * Math.sqrt(3)) / 2, 0, n - row / 2).multiplyScalar(pitch);
    const rack = times(count, (row) => times(row + 1, (n) => striker(POOL_RADIUS, place(row, n), vec(), ELASTIC)));
    const rows = [[striker(POOL_RADIUS, vec(-2 * POOL_RADIUS), vec(speed), ELASTIC)], ...rack];
    for (const body of shuffled(new Dice(count), rows.flat())) world.addBody(body);
    run(world, 30);
    return rows.map((row) => row.map(({ velocity }) => velocity.clone().divideScalar(speed)));
  }

  test.each(cases)('of %d rows at %d m/s, is symmetric', (count, speed) => {
    for (const row of breakRack(count, speed)) {
      row.forEach(({ x, y, z }, n) => expectVector(row.at(-1 - n), vec(x, y, -z), TOLERANCE));
    }
  });

  test.each(cases)('of %d rows at %d m/s, keeps its energy and momentum', (count, speed) => {
    const velocities = breakRack(count, speed).flat();
    const momentum = velocities.reduce((sum, velocity) => sum.add(velocity), vec());
    const energy = velocities.reduce((sum, velocity) => sum + velocity.lengthSq(), 0);
    expectVector(momentum, X, 1e-4);
    expectNear(energy, 1, TOLERANCE);
    expect(velocities[0].x).toBeLessThan(0);
  });
});

test('a ball that meets two at once comes back at a fifth of its speed', () => {
  const world = weightless();
  const cue = world.addBody(striker(0.1, vec(-0.1 * Math.sqrt(3)), vec(2), ELASTIC));
  const pair = [-1, 1].map((side) => world.addBody(ball(0.1, { position: vec(0, 0, 0.1 * side), mass: 1 }, ELASTIC)));
  run(world, 20);
  expectVector(cue.velocity, vec(-0.4), TOLERANCE);
  for (const { velocity } of pair) expectNear(velocity.length(), 0.8 * Math.sqrt(3), TOLERANCE);
});

/** Ways to keep a paddle, which spans x from -0.5 to 0.5 and y from -0.1 to 0, from being pushed down. */
const SUPPORTS: Record<string, (world: World, bodyA: Body) => unknown> = {
  'a locked joint': (world, bodyA) => world.addJoint(new FixedJoint({ bodyA })),
  "a hinge's limit": (world, bodyA) =>
    world.addJoint(new HingeJoint({ bodyA, anchor: vec(-0.5, -0.05), axis: Z, limits: { lower: 0, upper: 1 } })),
  'the floor': (world) => addStatic(world, box(10, 1, 10), vec(0, -0.6)),
};

describe.each(Object.keys(SUPPORTS))('a paddle that %s holds', (support) => {
  describe.each([0.5, 1])('at a restitution of %d', (restitution) => {
    function expectWall(mass: number) {
      for (const x of [0, 0.3]) {
        const world = makeWorld();
        SUPPORTS[support](world, add(world, [box(1, 0.1, 0.4)], { position: vec(0, -0.05), mass, canSleep: false }));
        run(world, 30);
        const body = world.addBody(striker(0.05, vec(x, 0.05), vec(0, -4), { restitution, friction: 0 }));
        body.gravityScale = 0;
        run(world, 20);
        expectVector(body.velocity, vec(0, 4 * restitution), 2 * TOLERANCE * 4 * restitution);
      }
    }

    for (const mass of [0.01, 0.05, 0.1, 1, 10, 1000]) {
      // The error in the floor's answer is multiplied by the ratio of the masses, and the ball leaves up to 4% too slowly.
      const isMissed = support.includes('floor') && mass < (restitution < 1 ? 0.1 : 0.05) && bySolver(true, false);
      (isMissed ? test.fails : test)(`is a wall, at ${mass} times the ball's mass`, () => expectWall(mass));
    }
  });
});

test.each([0.01, 0.1, 1, 10])(
  "a paddle of %d times the ball's mass that is free on its hinge takes its share",
  (mass) => {
    const world = weightless();
    const bodyA = add(world, [box(1, 0.1, 0.4)], { position: vec(0, -0.05), mass });
    world.addJoint(new HingeJoint({ bodyA, anchor: vec(-0.5, -0.05), axis: Z }));
    const body = world.addBody(striker(0.05, vec(0.3, 0.05), vec(0, -1), ELASTIC));
    run(world, 9);
    const effectiveMass = (mass * ((1 + 0.1 ** 2) / 12 + 0.5 ** 2)) / 0.8 ** 2;
    expectNear(body.velocity.y, (effectiveMass - 1) / (effectiveMass + 1), 2 * TOLERANCE);
  },
);
