// A heavy body that cannot bounce is stopped dead through a lighter one, as it is by a wall.
import { type Body, FixedJoint, HingeJoint, type World } from 'clatter';
import { describe, expect, it } from 'vitest';
import { times } from '../../bench/scenes/math.js';
import { Dice } from '../../bench/scenes/random/dice.js';
import { seeds } from './bounce-support.js';
import { trace, X, Y, Z } from './joint-support.js';
import { add, box } from './props.js';
import { addFloor, addStatic, ball, cube, expectNear, GRAVITY, makeWorld, run, vec } from './support.js';

/** Lets a body fall from `height`, and returns the fastest that it rises, as a share of the speed that it lands at. */
function reboundOf(world: World, body: Body, height: number) {
  return Math.max(...trace(world, 60, () => body.velocity.y)) / Math.sqrt(2 * GRAVITY * height);
}

const addCrate = (world: World, dice: Dice, mass: number, y: number, x = dice.between(-0.2, 0.2)) =>
  world.addBody(cube(0.5, { mass, position: vec(x, y + 0.25, dice.between(-0.2, 0.2)) }));

/** Each stops a load of `mass` through parts of 1 kg, and returns the share of its speed at which that comes back. */
const SCENES: Record<string, (dice: Dice, mass: number, height: number) => number> = {
  'a pallet on the floor'(dice, mass, height) {
    const world = makeWorld();
    addFloor(world);
    add(world, [box(1, 0.2, 1)], { mass: 1, position: vec(0, 0.1) });
    return reboundOf(world, addCrate(world, dice, mass, 0.2 + height), height);
  },
  'a welded shelf'(dice, mass, height) {
    const world = makeWorld();
    world.addJoint(new FixedJoint({ bodyA: add(world, [box(2, 0.1, 2)], { mass: 1 }), anchor: vec(-1) }));
    return reboundOf(world, addCrate(world, dice, mass, 0.05 + height), height);
  },
  'a seesaw with its like at the other end'(dice, mass, height) {
    const world = makeWorld();
    world.addJoint(new HingeJoint({ bodyA: add(world, [box(3, 0.1, 1)], { mass: 1 }), axis: Z }));
    const [crate] = [-1, 1].map((x) => addCrate(world, dice, mass, 0.05 + height, x));
    return reboundOf(world, crate, height);
  },
  'the wheels of a cart'(_, mass, height) {
    const world = makeWorld();
    addFloor(world);
    const cart = add(world, [box(1, 0.2, 1.6)], { mass, position: vec(0, 0.4 + height) });
    for (const anchor of times(4, (n) => vec(n % 2 ? 0.7 : -0.7, 0.2 + height, n < 2 ? 0.6 : -0.6))) {
      const bodyB = world.addBody(ball(0.2, { mass: 0.25, position: anchor }));
      world.addJoint(new HingeJoint({ bodyA: cart, bodyB, anchor, axis: X }));
    }
    return reboundOf(world, cart, height);
  },
  'a door that is shut'(dice, mass) {
    const world = makeWorld({ gravity: vec() });
    const door = add(world, [box(1, 2, 0.06)], { mass: 1, position: vec(0.5) });
    world.addJoint(new HingeJoint({ bodyA: door, anchor: vec(), axis: Y, limits: { lower: 0, upper: 1.5 } }));
    const speed = dice.between(2, 15);
    const ram = world.addBody(
      cube(0.5, { mass, position: vec(dice.between(0.3, 0.7), 0, -1), velocity: vec(0, 0, speed) }),
    );
    run(world, 60);
    return ram.velocity.length() / speed;
  },
};

describe.each(Object.keys(SCENES))('%s', (name) => {
  it.each([3, 20, 100])('stops %d times its mass', (mass) => {
    const rebounds = seeds(6).map((seed) => {
      const dice = new Dice(seed);
      return SCENES[name](dice, mass, dice.between(0.5, 2));
    });
    expect(Math.max(...rebounds)).toBeLessThan(0.05);
  });
});

it.each([3, 20, 100])('a pallet that falls with %d times its mass on it does not throw that off', (mass) => {
  const rebounds = seeds(6).map((seed) => {
    const [world, dice] = [makeWorld(), new Dice(seed)];
    const height = dice.between(0.5, 2);
    addFloor(world);
    add(world, [box(1, 0.2, 1)], { mass: 1, position: vec(0, 0.1 + height) });
    return reboundOf(world, addCrate(world, dice, mass, 0.2 + height), height);
  });
  // Its contact was soft already, and gives back some of what it sinks by in a substep.
  expect(Math.max(...rebounds)).toBeLessThan(0.15);
});

it('a joint reports the whole of the momentum that it stops', () => {
  const world = makeWorld({ gravity: vec() });
  const joint = world.addJoint(new FixedJoint({ bodyA: add(world, [box(0.1, 1, 1)], { mass: 1 }) }));
  const shot = world.addBody(ball(0.2, { mass: 50, position: vec(-1), velocity: vec(10) }));
  const impulse = trace(world, 20, () => joint.force.x / 60).reduce((sum, part) => sum + part);
  expectNear(Math.abs(impulse), 50 * (10 - shot.velocity.x), 2);
});

it('a ram that throws a door open against its limit gains no energy', () => {
  const shares = seeds(60).map((seed) => {
    const [world, dice] = [makeWorld({ gravity: vec() }), new Dice(seed)];
    const door = add(world, [box(1, 2, 0.06)], { mass: 20, position: vec(0.5) });
    const limits = { lower: 0, upper: dice.between(0.3, 1.5) };
    world.addJoint(new HingeJoint({ bodyA: door, anchor: vec(), axis: Y, limits }));
    const [speed, position] = [dice.between(2, 15), vec(dice.between(0.1, 0.7), dice.between(-0.3, 0.3), 1)];
    const ram = world.addBody(cube(0.5, { mass: dice.scale(200, 10_000), position, velocity: vec(0, 0, -speed) }));
    run(world, 90);
    return (ram.velocity.lengthSq() + (0.5 ** 2 / 6) * ram.angularVelocity.lengthSq()) / speed ** 2;
  });
  expect(Math.max(...shares)).toBeLessThanOrEqual(1);
});

it.each([5, 20])('a lorry at %d m/s drives on through a fence that breaks', (speed) => {
  for (const seed of seeds(8)) {
    const world = makeWorld({ gravity: vec() });
    const bodyA = add(world, [box(0.1, 1, 2)], { mass: 10 });
    const joint = world.addJoint(new FixedJoint({ bodyA, breakForce: 1000 }));
    const position = vec(-new Dice(seed).between(1, 2));
    const lorry = world.addBody(cube(1, { mass: 1500, position, velocity: vec(speed) }));
    run(world, 40);
    expect(joint.broken).toBe(true);
    expectNear(lorry.velocity.x, (speed * 1500) / 1510, 0.02);
  }
});

it('a kinematic pusher moves a heavy crate at its own speed through a light box', () => {
  const speeds = seeds(8).map((seed) => {
    const [world, dice] = [makeWorld({ gravity: vec() }), new Dice(seed)];
    world.addBody(cube(1, { type: 'kinematic', position: vec(-1), velocity: vec(2) }));
    world.addBody(cube(0.5, { mass: 5 }));
    const crate = world.addBody(cube(1, { mass: dice.scale(50, 500), position: vec(dice.between(1, 1.3)) }));
    run(world, 60);
    return crate.velocity.x;
  });
  expect(Math.max(...speeds)).toBeLessThan(2 * 1.15);
});

describe('a ram that drives a spaced row of crates into a wall', () => {
  /** The fastest that each of 40 rams comes back, as a share of its speed. */
  const findRebounds = () =>
    seeds(40).map((seed) => {
      const [world, dice] = [makeWorld(), new Dice(seed)];
      addFloor(world);
      addStatic(world, box(1, 4, 9), vec(0.5, 2));
      const [count, gap, speed] = [dice.pick([2, 3, 4, 5]), dice.between(0.01, 0.15), dice.between(2, 12)];
      times(count, (n) => world.addBody(cube(0.6, { mass: 10, position: vec(0.3 - (0.6 + gap) * (n + 1), 0.3) })));
      const position = vec(-(0.6 + gap) * count - dice.between(2, 2.3), 0.3);
      const ram = add(world, [box(3, 0.6, 1.6, { friction: 0 })], {
        mass: dice.scale(200, 3000),
        position,
        velocity: vec(speed),
      });
      return Math.max(...trace(world, 90, () => -ram.velocity.x)) / speed;
    });

  it('gains no speed', () => expect(Math.max(...findRebounds())).toBeLessThan(1));

  // The last crate sinks into the wall before it has a contact there, and is pushed out over more iterations than are spare.
  it.fails('stops dead', () => expect(Math.max(...findRebounds())).toBeLessThan(0.15));
});

// Each elastic contact passes the impact on in turn, and the echoes between them use it up.
it.fails('a ball bounces on a board that lies on a slightly elastic floor', () => {
  const world = makeWorld();
  addFloor(world, { restitution: 0.2 });
  add(world, [box(1, 0.1, 1)], { mass: 5, position: vec(0, 0.05) });
  expect(
    reboundOf(world, world.addBody(ball(0.1, { mass: 5, position: vec(0, 1.2) }, { restitution: 0.8 })), 1),
  ).toBeGreaterThan(0.7);
});
