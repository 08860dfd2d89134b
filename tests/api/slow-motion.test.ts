// Slow bodies that are going somewhere must stay awake, and those that are not must still fall asleep.
import { Body, BoxCollider, CylinderCollider } from 'clatter';
import { expect, it } from 'vitest';
import { Random } from './random-shapes.js';
import { addFloor, addStatic, ball, cube, expectNear, makeWorld, run, turn, vec, weightless } from './support.js';

const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8];

it.each(SEEDS)(
  'towers that lean just past their tipping point fall, and those just short of it do not (%i)',
  (seed) => {
    const random = new Random(seed);
    const world = makeWorld();
    addFloor(world);
    const height = 2 ** random.between(0, 4.5);
    const width = height * random.between(0.1, 0.3);
    const [past, short] = [1, -1].map((side) => {
      const lean = Math.atan(width / height) + side * random.between(0.002, 0.01);
      const quaternion = turn(vec(0, 1), random.between(0, 6)).multiply(turn(vec(0, 0, 1), -lean));
      const position = vec(-width / 2, height / 2)
        .applyQuaternion(quaternion)
        .add(vec(40 * side));
      return world.addBody(
        new Body({ position, quaternion, colliders: [new BoxCollider({ size: vec(width, height, width) })] }),
      );
    });
    run(world, 2400);
    expectNear(past.position.y, width / 2, 0.01 * height);
    expectNear(short.position.y, height / 2, 0.001 * height);
    expect(past.isSleeping).toBe(true);
  },
);

it.each(SEEDS)('a body in weak gravity follows its parabola, through the top too (%i)', (seed) => {
  const random = new Random(seed);
  const gravity = random.direction().multiplyScalar(random.between(0.005, 0.09));
  const velocity = gravity.clone().multiplyScalar(-random.between(0, 5));
  const world = makeWorld({ gravity });
  const body = world.addBody(ball(1, { velocity }));
  run(world, 600);
  expectNear(body.velocity.distanceTo(velocity.addScaledVector(gravity, 10)), 0, 1e-4);
});

it('a slow body that drifts, or that damping is stopping, sleeps on time', () => {
  const world = weightless();
  for (const linearDamping of [0, 0.02, 0.3, 1, 5]) {
    world.addBody(ball(0.1, { position: vec(0, 100 * linearDamping), velocity: vec(0.045), linearDamping }));
  }
  run(world, 30);
  expect(world.stats.awakeBodies).toBe(0);
});

it('thin things that are stood on end fall asleep there', () => {
  const random = new Random(1);
  const world = makeWorld();
  addFloor(world);
  const heights = Array.from({ length: 30 }, () => 2 ** random.between(-4, 2));
  const bodies = heights.map((height, index) => {
    const width = height * random.between(0.02, 0.1);
    const collider =
      index % 2
        ? new BoxCollider({ size: vec(width, height, width) })
        : new CylinderCollider({ radius: width / 2, height });
    return world.addBody(new Body({ position: vec(index, height / 2), colliders: [collider] }));
  });
  run(world, 90);
  expect(world.stats.awakeBodies).toBe(0);
  bodies.forEach((body, index) => expectNear(body.position.y / heights[index], 0.5, 0.005));
});

it.each(SEEDS)('a slow belt carries its load to a stop, where it sleeps until the stop is taken away (%i)', (seed) => {
  const random = new Random(seed);
  const world = makeWorld();
  const speed = random.between(0.003, 0.045);
  addFloor(world, { surfaceVelocity: vec(speed) });
  const crates = [0.25, 0.75].map((y) => world.addBody(cube(0.5, { position: vec(0, y) })));
  const stop = addStatic(world, new BoxCollider({ size: vec(1, 0.4, 2) }), vec(0.75 + 6 * speed, 0.2));
  run(world, 300);
  expectNear(crates[0].position.x, 5 * speed, 0.001);
  run(world, 240);
  expect(world.stats.awakeBodies).toBe(0);
  world.removeBody(stop);
  // What gave under the stop's push springs back first.
  run(world, 20);
  const start = crates[0].position.x;
  run(world, 300);
  expectNear(crates[0].position.x - start, 5 * speed, 0.001);
});

it('a body crawls on slow tracks of its own', () => {
  const world = makeWorld();
  addFloor(world);
  const crawler = world.addBody(cube(1, { position: vec(0, 0.5) }, { surfaceVelocity: vec(-0.02) }));
  run(world, 300);
  expectNear(crawler.position.x, 0.1, 0.002);
});
