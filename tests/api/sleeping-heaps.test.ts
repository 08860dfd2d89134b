// Bodies that touch sleep together under the soft step, and one by one under XPBD. Both wake them together.
import { CylinderCollider, FixedJoint, SphereCollider, type Body, type World } from 'clatter';
import { describe, expect, it } from 'vitest';
import { add, anyTurn, box, random } from './props.js';
import { addFloor, addStatic, ball, bySolver, cube, expectNear, makeWorld, run, vec } from './support.js';

const asleep = (bodies: Body[]) => bodies.map((body) => body.isSleeping);

it.each([1, 7, 9])('deep heap %i falls asleep with nothing in the air', (seed) => {
  const [world, next] = [makeWorld(), random(seed)];
  addFloor(world);
  for (const side of [-2.5, 2.5]) {
    addStatic(world, box(1, 40, 6), vec(side, 20, 0));
    addStatic(world, box(6, 40, 1), vec(0, 20, side));
  }
  const place = (index: number) => 0.9 * ((index % 4) - 1.5);
  const crates = Array.from({ length: 320 }, (_, index) => {
    const position = vec(place(index), 0.9 * (1 + (index >> 4)), place(index >> 2));
    return world.addBody(cube(0.5, { position, quaternion: anyTurn(next) }));
  });
  for (let step = 0; step < 1500 && world.stats.awakeBodies > 0; step++) world.fixedStep();
  expect(world.stats.awakeBodies).toBe(0);

  const [skin, heights] = [box(0.502, 0.502, 0.502), crates.map((crate) => crate.position.y)];
  for (const crate of crates) {
    expect(world.overlap(skin, crate.position, { quaternion: crate.quaternion, exclude: crate })).not.toEqual([]);
    crate.wakeUp();
  }
  // In this time a crate that nothing held up would fall by 5 cm.
  run(world, 6);
  expect(Math.max(...crates.map((crate, index) => heights[index] - crate.position.y))).toBeLessThan(0.025);
});

it.each([1, 2])('heap %i of 300 coins falls asleep, and takes more room than its metal', (seed) => {
  const [world, next] = [makeWorld(), random(seed)];
  const [radius, height, width] = [0.012, 0.002, 0.125];
  addFloor(world);
  for (const side of [-0.5 - width / 2, 0.5 + width / 2]) {
    addStatic(world, box(1, 2, 3), vec(side, 1, 0));
    addStatic(world, box(3, 2, 1), vec(0, 1, side));
  }
  const place = (index: number) => 0.028 * ((index % 4) - 1.5);
  const coins = Array.from({ length: 300 }, (_, index) => {
    const position = vec(place(index), 0.028 * (1 + (index >> 4)), place(index >> 2));
    return add(world, [new CylinderCollider({ radius, height })], { position, quaternion: anyTurn(next) });
  });
  for (let step = 0; step < 900 && world.stats.awakeBodies > 0; step++) world.fixedStep();
  expect(world.stats.awakeBodies).toBe(0);
  const meanHeight = coins.reduce((sum, coin) => sum + coin.position.y, 0) / coins.length;
  expect(2 * meanHeight * width ** 2).toBeGreaterThan(coins.length * Math.PI * radius ** 2 * height);
});

describe('a stack under a ball that spins slowly', () => {
  function build(prepare?: (world: World, crates: Body[]) => unknown) {
    const world = makeWorld();
    const floor = addFloor(world);
    const crates = [0, 1, 2].map((level) =>
      world.addBody(cube(0.5, { position: vec(0, 0.25 + 0.5 * level), mass: 10 })),
    );
    const spinner = add(world, [new SphereCollider({ radius: 0.1, friction: 0 })], {
      position: vec(0, 1.6),
      angularVelocity: vec(0, 0.1),
      mass: 1,
    });
    prepare?.(world, crates);
    run(world, 100);
    return { world, floor, crates, spinner };
  }

  // Under the soft step, the ball keeps all that it touches awake.
  const sleeps = bySolver(false, true);

  it('sleeps without the ball under XPBD, and still bears it', () => {
    const { world, crates, spinner } = build();
    run(world, 300, () => expect(asleep([crates[0], crates[1], spinner])).toEqual([sleeps, sleeps, false]));
    expectNear(spinner.position.y, 1.6, 0.003);
    expectNear(spinner.angularVelocity.y, 0.1, 1e-3);
  });

  it('sleeps and wakes as one where it is joined', () => {
    const { world, crates } = build((world, [, bodyA, bodyB]) => world.addJoint(new FixedJoint({ bodyA, bodyB })));
    const seen = new Set<boolean>();
    run(world, 300, () => {
      expect(asleep(crates)).toEqual([sleeps, crates[2].isSleeping, crates[2].isSleeping]);
      seen.add(crates[2].isSleeping);
    });
    expect(seen).toEqual(new Set([false, sleeps]));
  });

  it('stays awake if one of its crates may not sleep', () => {
    const { world, crates } = build((_, crates) => (crates[2].canSleep = false));
    run(world, 200, () => expect(asleep(crates)).not.toContain(true));
  });

  it.each([0, 1, 2])('falls when crate %i is removed', (level) => {
    const { world, crates, spinner } = build();
    world.removeBody(crates[level]);
    run(world, 40);
    expectNear(spinner.position.y, 1.1, 0.01);
  });

  it('falls as a whole when the floor is removed', () => {
    const { world, floor, crates, spinner } = build();
    world.removeBody(floor);
    run(world, 1);
    for (const body of [...crates, spinner]) expect(body.velocity.y).toBeLessThan(-0.1);
  });

  it('wakes as a whole, and gives way, when it is struck', () => {
    const { world, crates } = build();
    const bullet = world.addBody(ball(0.1, { position: vec(-1, 0.3), velocity: vec(10), mass: 50 }));
    run(world, 6);
    expect(asleep(crates)).not.toContain(true);
    expect(bullet.velocity.x).toBeGreaterThan(5);
    expect(crates[0].velocity.x).toBeGreaterThan(5);
  });

  it('wakes as a whole when the ball is pushed into it', () => {
    const { world, crates, spinner } = build();
    spinner.applyForce(vec(0, -10));
    run(world, 1);
    expect(asleep(crates)).not.toContain(true);
  });
});

it('a ball that creeps along a plank tips it', () => {
  const world = makeWorld();
  addFloor(world);
  addStatic(world, box(0.1, 0.5, 1), vec(0, 0.25));
  const plank = add(world, [box(2, 0.1, 0.5)], { position: vec(0, 0.55), mass: 1 });
  world.addBody(ball(0.1, { position: vec(0, 0.7), velocity: vec(0.01), angularVelocity: vec(0, 0, -0.1), mass: 2 }));
  let tilt = 0;
  run(world, 720, () => (tilt = Math.max(tilt, Math.abs(plank.quaternion.z))));
  expect(tilt).toBeGreaterThan(0.1);
});

it('a ball that creeps up to a sleeping one moves it', () => {
  const world = makeWorld();
  addFloor(world, { friction: 0 });
  const target = world.addBody(ball(0.1, { position: vec(0.27, 0.1) }, { friction: 0 }));
  const creeper = world.addBody(
    ball(0.1, { position: vec(0, 0.1), velocity: vec(0.02), angularVelocity: vec(0, 0.1) }),
  );
  run(world, 100);
  expect(asleep([creeper, target])).toEqual([false, true]);
  run(world, 150);
  expect(target.position.x).toBeGreaterThan(0.272);
});
