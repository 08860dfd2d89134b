// One impact at a time, against closed forms. Random cases are seeded.
import { type ColliderOptions, type World } from 'clatter';
import type { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { times } from '../../bench/scenes/math.js';
import { Dice } from '../../bench/scenes/random/dice.js';
import { trace, X } from './joint-support.js';
import { add, anyTurn, box } from './props.js';
import {
  addFloor,
  ball,
  expectAll,
  expectNear,
  expectVector,
  GRAVITY,
  makeWorld,
  run,
  vec,
  weightless,
} from './support.js';
import { ELASTIC, POOL_RADIUS, TOLERANCE, heading, striker } from './bounce-support.js';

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

test.each([0.1, 1, 20])('a kinematic bat at %d m/s sends a ball off at twice that', (speed) => {
  const world = weightless();
  add(world, [box(0.1, 1, 1)], { type: 'kinematic', position: vec(-0.1 - 0.113 * speed), velocity: vec(speed) });
  const body = world.addBody(ball(0.05, {}, ELASTIC));
  run(world, 20);
  expectVector(body.velocity, vec(2 * speed), TOLERANCE * speed);
});
