// Restitution, against closed forms and the laws of conservation. Random cases are seeded.
import {
  type Body,
  CapsuleCollider,
  type Collider,
  type ColliderOptions,
  ConeTwistJoint,
  ConvexCollider,
  DistanceJoint,
  FixedJoint,
  HingeJoint,
  type Joint,
  SphereCollider,
  type World,
} from 'clatter';
import type { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { energyMeter } from '../../bench/laws/energy.js';
import { times } from '../../bench/scenes/math.js';
import { Dice } from '../../bench/scenes/random/dice.js';
import { trace, X, Y, Z } from './joint-support.js';
import { add, anyTurn, box } from './props.js';
import {
  addFloor,
  addStatic,
  ball,
  bySolver,
  expectAll,
  expectNear,
  expectVector,
  GRAVITY,
  makeWorld,
  run,
  vec,
  weightless,
} from './support.js';

const ELASTIC = { restitution: 1, friction: 0 };
const POOL_RADIUS = 0.028575;

/** How far a speed or an energy may be from the closed form, as a share of it. */
const TOLERANCE = 0.01;

const heading = (degrees: number) => X.clone().applyAxisAngle(Y, (degrees * Math.PI) / 180);
const seeds = (count: number) => times(count, (n) => n + 1);
const anyVector = (dice: Dice, reach: number) => vec(...times(3, () => dice.between(-reach, reach)));

function shuffled<T>(dice: Dice, items: T[]) {
  const keyed = items.map((item) => ({ item, key: dice.next() }));
  return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
}

/** A ball that stays awake, and that comes to `place` after 0.113 s, which is no whole number of steps. */
function striker(radius: number, place: Vector3, velocity: Vector3, material: ColliderOptions, mass = 1) {
  const position = place.clone().addScaledVector(velocity, -0.113);
  return ball(radius, { position, velocity, mass, canSleep: false }, material);
}

/** Throws a ball of 10 cm at a floor in a weightless world, and returns it after the blow. */
function throwAtFloor(world: World, velocity: Vector3, material: ColliderOptions) {
  addFloor(world, material);
  const body = world.addBody(striker(0.05, vec(0, 0.05), velocity, material));
  run(world, 20);
  return body;
}

describe.each([0.3, 0.95, 1])('two balls of any speed, size and mass, at a restitution of %d,', (restitution) => {
  const material = { restitution, friction: 0 };

  /** Plays twenty blows of a 1 kg ball on one at rest. Velocities are shares of the first one's speed. */
  function blows(cut: number) {
    const dice = new Dice(cut + 100 * restitution);
    return times(20, () => {
      const [radius, speed, mass] = [dice.scale(0.005, 1), dice.scale(0.05, 50), dice.scale(1e-3, 1e3)];
      const [world, otherRadius, turn] = [weightless(), radius * dice.scale(0.3, 3), anyTurn(dice.next)];
      const [normal, before] = [X.clone(), heading(cut)].map((direction) => direction.applyQuaternion(turn));
      const place = normal.clone().multiplyScalar(-radius - otherRadius);
      const balls = [
        world.addBody(striker(radius, place, before.clone().multiplyScalar(speed), material)),
        world.addBody(ball(otherRadius, { mass }, material)),
      ];
      run(world, 20);
      const [first, second] = balls.map(({ velocity }) => velocity.clone().divideScalar(speed));
      return { mass, normal, before, first, second };
    });
  }

  for (const cut of [0, 15, 45, 75]) {
    test(`keep their momentum and gain no energy in a cut of ${cut} degrees`, () => {
      for (const { mass, before, first, second } of blows(cut)) {
        expectVector(first.clone().addScaledVector(second, mass), before, 1e-4);
        const energy = first.lengthSq() + mass * second.lengthSq();
        expect(energy).toBeLessThanOrEqual(1 + 1e-4);
        if (restitution === 1) expectNear(energy, 1, TOLERANCE);
      }
    });

    test(`part as Newton's law says from a cut of ${cut} degrees`, () => {
      for (const { mass, normal, before, first, second } of blows(cut)) {
        const impulse = normal.clone().multiplyScalar(((1 + restitution) * before.dot(normal) * mass) / (1 + mass));
        expectVector(first, before.clone().sub(impulse), TOLERANCE);
        expectVector(second, impulse.divideScalar(mass), TOLERANCE);
      }
    });
  }
});

describe.each([15, 45])('a pool ball that is cut at %d degrees', (cut) => {
  for (const speed of [0.1, 0.3, 1, 10]) {
    test(`at ${speed} m/s leaves along the line of centres`, () => {
      const velocity = heading(cut).multiplyScalar(speed);
      for (const phase of times(10, (n) => n / 10)) {
        const world = weightless();
        const position = vec(-2 * POOL_RADIUS).addScaledVector(velocity, -(6 + phase) * world.timestep);
        world.addBody(ball(POOL_RADIUS, { position, velocity }, ELASTIC));
        const struck = world.addBody(ball(POOL_RADIUS, {}, ELASTIC));
        run(world, 20);
        expectVector(struck.velocity.clone().normalize(), X, TOLERANCE);
      }
    });
  }
});

describe('a ball and a wall', () => {
  describe.each([0.2, 0.7, 1])('at a restitution of %d', (restitution) => {
    const material = { restitution, friction: 0 };

    test.each([0.02, 0.1, 0.5, 2, 10, 50])('it leaves at that share of %d m/s', (speed) => {
      const { velocity } = throwAtFloor(weightless(), vec(0, -speed), material);
      expectVector(velocity, vec(0, restitution * speed), TOLERANCE * restitution * speed);
    });

    test.each([1, 5, 20, 60])('a glance at %d degrees changes only the speed along the normal', (degrees) => {
      for (const speed of [1.5, 8, 50]) {
        const [along, into] = [Math.cos, Math.sin].map((part) => speed * part((degrees * Math.PI) / 180));
        const { velocity } = throwAtFloor(weightless(), vec(along, -into), material);
        expectVector(velocity, vec(along, restitution * into), TOLERANCE * restitution * into);
      }
    });
  });

  test.each([0.05, 0.1, 0.3, 1])('friction of %d takes its share of the blow, or sets the ball rolling', (friction) => {
    const [along, into, restitution] = [4, 3, 0.8];
    const { velocity, angularVelocity } = throwAtFloor(weightless(), vec(along, -into), { restitution, friction });
    const lost = Math.min(friction * (1 + restitution) * into, (2 / 7) * along);
    expectVector(velocity, vec(along - lost, restitution * into), TOLERANCE * into);
    expectNear(-0.05 * angularVelocity.z, 2.5 * lost, TOLERANCE * along);
  });
});

describe('a ball dropped on a floor', () => {
  function drop(world: World, radius: number, height: number, restitution: number) {
    addFloor(world);
    return world.addBody(ball(radius, { position: vec(0, height + radius) }, { restitution }));
  }

  function expectPeaks(radius: number, height: number, restitution: number, bounces: number) {
    const world = makeWorld();
    const body = drop(world, radius, height, restitution);
    const peaks = [height];
    let wasRising = false;
    run(world, 2000, () => {
      const { position, velocity } = body;
      // The top of the flight falls between two steps.
      if (wasRising && velocity.y <= 0) peaks.push(position.y - radius + velocity.y ** 2 / (2 * GRAVITY));
      wasRising = velocity.y > 0;
    });
    const shares = times(bounces, (n) => peaks[n + 1] / peaks[n] / restitution ** 2);
    expectAll(shares, Array(bounces).fill(1), 2 * TOLERANCE);
    expectNear(peaks[bounces] / (height * restitution ** (2 * bounces)), 1, 5 * TOLERANCE);
  }

  describe.each([
    [0.6, 3],
    [0.8, 7],
    [0.95, 20],
    [1, 20],
  ])('at a restitution of %d, rises to its square times the last height, %d times', (restitution, bounces) => {
    test('with a radius of 10 cm, from 1 m', () => expectPeaks(0.1, 1, restitution, bounces));

    test('with a radius of 2 cm, from 3 m', () => expectPeaks(0.02, 3, restitution, bounces));
  });

  test.each([0.1, 0.5, 0.8, 0.9, 0.95, 0.99])('at a restitution of %d, comes to rest and sleeps', (restitution) => {
    const dice = new Dice(100 * restitution);
    for (let trial = 0; trial < 6; trial++) {
      const [world, radius, height] = [makeWorld(), dice.scale(0.005, 1), dice.scale(0.01, 2)];
      const body = drop(world, radius, height, restitution);
      // The times of the flights are a geometric series.
      const bouncing = (Math.sqrt((2 * height) / GRAVITY) * (1 + restitution)) / (1 - restitution);
      run(world, 60 * (bouncing + 1));
      expect(body.isSleeping, `a radius of ${radius} m from ${height} m`).toBe(true);
      // A contact gives by some 0.07 mm under a ball's weight, whatever its size.
      expectNear(body.position.y, radius, 1e-4);
    }
  });
});

describe('restitutionThreshold', () => {
  test.each([0.05, 1, 10])('of %d m/s lets only faster blows bounce', (restitutionThreshold) => {
    const rebound = (speed: number) =>
      throwAtFloor(makeWorld({ gravity: vec(), restitutionThreshold }), vec(0, -speed), ELASTIC).velocity.y / speed;
    expectNear(rebound(0.95 * restitutionThreshold), 0, TOLERANCE);
    expectNear(rebound(1.05 * restitutionThreshold), 1, TOLERANCE);
  });

  test('counts only the speed along the normal', () => {
    const world = makeWorld({ gravity: vec(), restitutionThreshold: 1 });
    expectVector(throwAtFloor(world, vec(10, -0.9), ELASTIC).velocity, vec(10), TOLERANCE);
  });

  test('takes the place of what gravity asks for, until it is unset', () => {
    const world = makeWorld();
    addFloor(world, ELASTIC);
    const body = world.addBody(ball(0.1));
    function reboundFrom(height: number) {
      body.setPose(vec(0, 0.1 + height));
      body.velocity.set(0, 0, 0);
      const heights = trace(world, 60, () => body.position.y - 0.1);
      return Math.max(...heights.slice(30)) / height;
    }
    world.restitutionThreshold = 0.1;
    expectNear(reboundFrom(0.005), 1, 0.1);
    world.restitutionThreshold = 3;
    expectNear(reboundFrom(0.2), 0, TOLERANCE);
    world.restitutionThreshold = undefined;
    expectNear(reboundFrom(0.2), 1, TOLERANCE);
    expectNear(reboundFrom(0.005), 0, 0.1);
  });
});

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
      // The error in a support's answer is multiplied by the ratio of the masses, and the ball leaves up to 7% too slowly.
      const isMissed = support.includes('locked')
        ? false
        : mass < 0.05 || (mass < 0.1 && support.includes('floor') && restitution < 1 && bySolver(true, false));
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

/** Colliders that fit in a ball of radius 0.35. */
const SHAPES: Record<string, (dice: Dice, material: ColliderOptions) => Collider> = {
  balls: (dice, material) => new SphereCollider({ radius: dice.between(0.1, 0.3), ...material }),
  boxes: (dice, material) => box(dice.between(0.1, 0.4), dice.between(0.1, 0.4), dice.between(0.1, 0.4), material),
  capsules: (dice, material) =>
    new CapsuleCollider({ radius: dice.between(0.05, 0.15), length: dice.between(0.1, 0.4), ...material }),
  hulls: (dice, material) => new ConvexCollider({ points: times(12, () => anyVector(dice, 0.2)), ...material }),
};

const JOINTS: Record<string, (bodyA: Body, bodyB: Body, anchor: Vector3) => Joint> = {
  welds: (bodyA, bodyB, anchor) => new FixedJoint({ bodyA, bodyB, anchor }),
  'ball joints': (bodyA, bodyB, anchor) => new ConeTwistJoint({ bodyA, bodyB, anchor }),
  'limited hinges': (bodyA, bodyB, anchor) =>
    new HingeJoint({ bodyA, bodyB, anchor, axis: Y, limits: { lower: -0.3, upper: 0.3 } }),
};

test.each([0.1, 1, 20])('a kinematic bat at %d m/s sends a ball off at twice that', (speed) => {
  const world = weightless();
  add(world, [box(0.1, 1, 1)], { type: 'kinematic', position: vec(-0.1 - 0.113 * speed), velocity: vec(speed) });
  const body = world.addBody(ball(0.05, {}, ELASTIC));
  run(world, 20);
  expectVector(body.velocity, vec(2 * speed), TOLERANCE * speed);
});

describe('an elastic blow on a frictionless floor', () => {
  /** The energy after each of 40 throws at 3 m/s, as a share of that before. Their `phase` runs from 0 to 1. */
  function energyShares(build: (world: World, phase: number) => Body[]) {
    return times(40, (n) => {
      const world = weightless();
      addFloor(world, ELASTIC);
      const bodies = build(world, n / 39);
      for (const body of bodies) body.velocity.set(0, -3, 0);
      const energy = energyMeter(bodies);
      const before = energy();
      run(world, 70);
      return energy() / before;
    });
  }

  for (const [name, size, angularVelocity] of [
    ['a tumbling cube', vec(0.3, 0.3, 0.3), vec(3, 4, 5)],
    ['a brick that spins about a principal axis', vec(0.4, 0.1, 0.2), vec(0, 0, 10)],
    ['a tumbling brick', vec(0.4, 0.1, 0.2), vec(3, 4, 5)],
  ] as const) {
    test(`keeps the energy of ${name}`, () => {
      const shares = energyShares((world, phase) => [
        add(world, [box(size.x, size.y, size.z, ELASTIC)], { position: vec(0, 0.5 + 1.443 * phase), angularVelocity }),
      ]);
      expectAll(shares, Array(40).fill(1), TOLERANCE);
    });
  }

  describe.each(Object.keys(JOINTS))('gives no energy to two boxes on %s', (joint) => {
    for (const mass of [1, 10]) {
      test(`of 1 and ${mass} kg`, () => {
        const shares = energyShares((world, phase) => {
          const [anchor, arm] = [vec(0, 1), vec(0.35).applyAxisAngle(Z, (phase * Math.PI) / 2)];
          const low = add(world, [box(0.3, 0.2, 0.25, ELASTIC)], { position: anchor.clone().sub(arm), mass: 1 });
          const high = add(world, [box(0.3, 0.2, 0.25, ELASTIC)], { position: anchor.clone().add(arm), mass });
          world.addJoint(JOINTS[joint](low, high, anchor));
          return [low, high];
        });
        expect(Math.max(...shares)).toBeLessThanOrEqual(1 + TOLERANCE);
      });
    }
  });
});

/** Measures energy as symplectic Euler conserves it in flight, where velocities lag positions by half a substep. */
function flightEnergyMeter(world: World, bodies: Body[]) {
  const energy = energyMeter(bodies);
  const lag = world.timestep / world.substeps / 2;
  return () => bodies.reduce((sum, { mass, velocity }) => sum + mass * lag * velocity.dot(world.gravity), energy());
}

describe.each([0, 0.6])('at a friction of %d, no bounce gains energy:', (friction) => {
  const material = { restitution: 1, friction };

  function addProp(world: World, dice: Dice, shape: string, position: Vector3) {
    const motion = { velocity: anyVector(dice, 4), angularVelocity: anyVector(dice, 10) };
    const options = { position, quaternion: anyTurn(dice.next), mass: dice.scale(0.3, 10), ...motion };
    return add(world, [SHAPES[shape](dice, material)], options);
  }

  /** Six walls around a cube of 2.4 m, which stands on y = 0. */
  function addRoom(world: World) {
    for (const axis of [X, Y, Z]) {
      const { x, y, z } = vec(5, 5, 5).addScaledVector(axis, -4);
      for (const at of [-1.7, 1.7]) addStatic(world, box(x, y, z, material), vec(0, 1.2).addScaledVector(axis, at));
    }
  }

  /** Plays each seed's scene for 4 s. Its energy may never rise above the least so far by more than the tolerance. */
  function expectNoGain(trials: number, build: (world: World, dice: Dice) => Body[]) {
    const gains = seeds(trials).map((seed) => {
      const world = seed % 2 ? makeWorld() : weightless();
      addRoom(world);
      const bodies = build(world, new Dice(seed));
      const energy = flightEnergyMeter(world, bodies);
      const first = energy();
      let least = first;
      const rises = trace(world, 240, () => {
        const now = energy();
        least = Math.min(least, now);
        return now - least;
      });
      // What had fallen out of the room would gain nothing either.
      for (const { position } of bodies) expect(position.distanceTo(vec(0, 1.2))).toBeLessThan(1.2 * Math.sqrt(3));
      return { seed, gain: Math.max(...rises) / first };
    });
    expect(gains.filter(({ gain }) => !(gain <= TOLERANCE))).toEqual([]);
  }

  for (const shape of Object.keys(SHAPES)) {
    test(`spinning ${shape}, each alone in a room`, () => {
      expectNoGain(12, (world, dice) => [addProp(world, dice, shape, vec(0, 1.2))]);
    });

    test(`27 ${shape} in a room`, () => {
      const place = (n: number) => vec((n % 3) - 1, (Math.floor(n / 3) % 3) + 0.6, Math.floor(n / 9) - 1);
      expectNoGain(2, (world, dice) => times(27, (n) => addProp(world, dice, shape, place(n).multiplyScalar(0.75))));
    });
  }

  test('a ball that hits a cluster of touching balls of unlike masses', () => {
    const place = (n: number) => vec(n % 3, (Math.floor(n / 3) % 3) + 0.5, Math.floor(n / 9) - 1).multiplyScalar(0.2);
    expectNoGain(4, (world, dice) => [
      world.addBody(striker(0.1, vec(-0.2, 0.3), vec(7), material, 5)),
      ...times(27, (n) => world.addBody(ball(0.1, { position: place(n), mass: dice.scale(0.3, 10) }, material))),
    ]);
  });

  for (const joint of Object.keys(JOINTS)) {
    // With no friction to slow them they whirl, and their energy wavers by up to 7%.
    (friction === 0 && joint === 'ball joints' ? test.fails : test)(`three bodies on ${joint}`, () => {
      expectNoGain(8, (world, dice) => {
        const bodies = times(3, (n) => addProp(world, dice, dice.pick(Object.keys(SHAPES)), vec(0.7 * (n - 1), 1.2)));
        for (const n of [0, 1]) world.addJoint(JOINTS[joint](bodies[n], bodies[n + 1], vec(0.7 * n - 0.35, 1.2)));
        // They start as one rigid body, so that the joints have nothing to take up.
        const [velocity, spin] = [anyVector(dice, 4), anyVector(dice, 3)];
        for (const body of bodies) {
          body.angularVelocity.copy(spin);
          body.velocity.crossVectors(spin, body.worldCenterOfMass.sub(vec(0, 1.2))).add(velocity);
        }
        return bodies;
      });
    });
  }
});
