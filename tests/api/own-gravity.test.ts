import { expect, it } from 'vitest';
import { Random } from './random-shapes.js';
import { addFloor, ball, boxMesh, cube, expectNear, expectVector, GRAVITY, makeWorld, run, vec } from './support.js';
import { weightless } from './support.js';

it("a body's own gravity replaces the world's, and gravityScale multiplies it", () => {
  const random = new Random(1);
  const world = makeWorld();
  const falls = Array.from({ length: 10 }, (_, index) => {
    const [gravity, gravityScale] = [random.vector(index && 20), random.between(-2, 2)];
    const body = world.addBody(ball(0.1, { position: vec(100 * index), gravity, gravityScale }));
    return { body, expected: gravity.multiplyScalar(gravityScale) };
  });
  run(world, 60);
  for (const { body, expected } of falls) expectVector(body.velocity, expected, 1e-3);
});

it('is null until it is set, is live, and gives way to the world again', () => {
  const world = makeWorld();
  const body = world.addBody(ball(1));
  expect(body.gravity).toBeNull();
  body.gravity = { x: 1, y: 0, z: 0 };
  body.gravity!.z = 2;
  run(world, 60);
  expectVector(body.velocity, vec(1, 0, 2), 1e-4);
  body.gravity = null;
  run(world, 60);
  expectVector(body.velocity, vec(1, -GRAVITY, 2), 1e-3);
});

it('refuses what is no finite vector, and stays as it was', () => {
  const body = ball(1);
  expect(() => (body.gravity = vec(NaN))).toThrow('Body.gravity');
  expect(() => (body.gravity = 5 as never)).toThrow('Body.gravity');
  expect(body.gravity).toBeNull();
  expect(() => ball(1, { gravity: vec(Infinity) })).toThrow('Body: gravity');
});

it('lets a body sleep on a wall, and wakes it only by changing', () => {
  const world = makeWorld();
  world.addBody(boxMesh(vec(1, 10, 10), vec(2.5)), { type: 'static', collider: 'box' });
  const body = world.addBody(cube(1, { gravity: vec(5) }));
  run(world, 120);
  expectVector(body.position, vec(1.5), 0.005);
  body.gravity = vec(5);
  expect(body.isSleeping).toBe(true);
  body.gravity.x = -5;
  run(world, 60);
  expectNear(body.velocity.x, -5, 0.02);
});

it('drives a body along scenery as fast as the same gravity of the world does', () => {
  const gravity = vec(60, -20);
  const [own, shared] = [weightless(), makeWorld({ gravity })].map((world, index) => {
    addFloor(world);
    const body = world.addBody(ball(0.5, { position: vec(0, 0.5), gravity: index ? null : gravity }));
    run(world, 30);
    return body.velocity;
  });
  expect(own).toEqual(shared);
});

it('rolls back', () => {
  const world = makeWorld();
  const bodies = [ball(1, { gravity: vec(3) }), ball(1, { position: vec(0, 0, 9) })].map((body) => world.addBody(body));
  const state = world.saveState();
  bodies[0].gravity!.y = 1;
  [bodies[0].gravity, bodies[1].gravity] = [null, vec()];
  run(world, 10);
  world.restoreState(state);
  expect(bodies.map(({ gravity }) => gravity)).toEqual([vec(3), null]);
  run(world, 60);
  expectVector(bodies[0].velocity, vec(3), 1e-4);
  expectVector(bodies[1].velocity, vec(0, -GRAVITY), 1e-3);
});
