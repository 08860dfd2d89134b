// The settings of single bodies and colliders that overrule the world's ways.
import { Body, CapsuleCollider, SphereCollider, type ColliderOptions } from 'clatter';
import { BoxGeometry, InstancedMesh } from 'three';
import { describe, expect, test } from 'vitest';
import { addFloor, ball, boxMesh, cube, DOWN, expectNear, makeWorld, run, vec, weightless } from './support.js';

describe('groupIndex', () => {
  const APART = { collisionGroups: 2, collidesWith: 2 };

  test.each<[ColliderOptions, ColliderOptions, boolean]>([
    [{ groupIndex: -1 }, { groupIndex: -1 }, false],
    [{ groupIndex: -1 }, { groupIndex: -2 }, true],
    [{ groupIndex: 3 }, { groupIndex: 3, ...APART }, true],
    [{ groupIndex: 3 }, { groupIndex: 4, ...APART }, false],
    [{ groupIndex: 0 }, { groupIndex: 0, ...APART }, false],
  ])('a floor of %j under a ball of %j holds it: %s', (ofFloor, ofBall, holds) => {
    const world = makeWorld();
    const floor = addFloor(world, ofFloor);
    const body = world.addBody(ball(0.5, { position: vec(0, 1, 0) }, ofBall));
    run(world, 60);
    expect(body.position.y > 0).toBe(holds);
    expect(floor.colliders[0].canCollideWith(body.colliders[0])).toBe(holds);
  });

  test('an edit drops a sleeping body through the floor, and a fraction is refused', () => {
    const world = makeWorld();
    const [surface] = addFloor(world).colliders;
    const body = world.addBody(cube(1, { position: vec(0, 0.5, 0) }, { groupIndex: -7 }));
    run(world, 60);
    expect(body.isSleeping).toBe(true);
    expect(() => (surface.groupIndex = 0.5)).toThrow(RangeError);
    surface.groupIndex = -7;
    run(world, 60);
    expect(body.position.y).toBeLessThan(-4);
  });
});

test('explosionScale multiplies the impulse on its collider', () => {
  const world = weightless();
  const places = [vec(3, 0, 0), vec(-3, 0, 0), vec(0, 3, 0)];
  const bodies = [1, 2.5, 1].map((explosionScale, index) =>
    world.addBody(ball(0.5, { mass: 2, position: places[index] }, { explosionScale })),
  );
  bodies[2].colliders[0].explosionScale = 0;
  world.explode(vec(), { radius: 5, impulsePerArea: 8 });
  const speed = (8 * Math.PI * 0.5 * 0.5) / 2;
  [speed, 2.5 * speed, 0].forEach((expected, index) => expectNear(bodies[index].velocity.length(), expected, 1e-4));
});

test("a body's sleepSpeed takes the place of the world's until it is null", () => {
  const world = weightless();
  const drift = (z: number, speed: number, sleepSpeed?: number) =>
    world.addBody(ball(0.1, { position: vec(0, 0, z), velocity: vec(speed), sleepSpeed }));
  const bodies = [drift(0, 0.02), drift(1, 0.02, 0.01), drift(2, 0.2), drift(3, 0.2, 0.3)];
  run(world, 60);
  expect(bodies.map(({ sleepSpeed }) => sleepSpeed)).toEqual([null, 0.01, null, 0.3]);
  expect(bodies.map(({ isSleeping }) => isSleeping)).toEqual([true, false, false, true]);
  bodies[1].sleepSpeed = null;
  run(world, 60);
  expect(bodies[1].isSleeping).toBe(true);
  expect(() => (bodies[0].sleepSpeed = -1)).toThrow(RangeError);
});

test('with movesObject off, a body draws its object or instance only while it is dynamic', () => {
  const world = weightless();
  const object = boxMesh();
  const mesh = new InstancedMesh(new BoxGeometry(), undefined, 1);
  const options = { type: 'kinematic', movesObject: false, velocity: vec(1, 0, 0) } as const;
  const bodies = [world.addBody(object, options), ...world.addInstances(mesh, options)];
  const drawnAfterASecond = () => {
    run(world, 60);
    world.syncObjects();
    return [object.position.x, mesh.instanceMatrix.array[12]];
  };
  expect(drawnAfterASecond()).toEqual([0, 0]);
  for (const body of bodies) body.setType('dynamic');
  for (const x of drawnAfterASecond()) expectNear(x, 2, 1e-5);
});

describe("a capsule's length", () => {
  function standing() {
    const world = makeWorld();
    addFloor(world);
    const capsule = new CapsuleCollider({ radius: 0.25, length: 0.5 });
    const post = world.addBody(new Body({ type: 'static', colliders: [capsule] }));
    const rider = world.addBody(ball(0.1, { position: vec(0, 0.6, 0), locks: { linearX: true, linearZ: true } }));
    run(world, 60);
    return { world, capsule, post, rider, top: () => world.castRay(vec(0, 9, 0), DOWN, { exclude: rider })!.point.y };
  }

  test('is seen by queries at once, and wakes what lay on it', () => {
    const { world, capsule, rider, top } = standing();
    expect(rider.isSleeping).toBe(true);
    capsule.length = 0;
    run(world, 60);
    expectNear(rider.position.y, 0.35, 0.005);
    capsule.length = 8;
    expectNear(top(), 4.25, 1e-5);
    expect(() => (capsule.length = -1)).toThrow(RangeError);
    expect(capsule.length).toBe(8);
  });

  test.each([false, true])('is rewound, with its body removed meanwhile: %s', (isRemoved) => {
    const { world, capsule, post, top } = standing();
    const state = world.saveState();
    const replay = () => {
      capsule.length = 0.2;
      run(world, 20);
      return world.stateHash();
    };
    const first = replay();
    if (isRemoved) world.removeBody(post);
    world.restoreState(state);
    expect(capsule.length).toBe(0.5);
    expectNear(top(), 0.5, 1e-5);
    expect(replay()).toBe(first);
  });
});

test('stats.bytes grows in step with the bodies, and is 0 once they are freed', () => {
  const [few, many] = [1000, 4000].map((count) => {
    const world = weightless();
    const colliders = [new SphereCollider({ radius: 0.1 })];
    for (let index = 0; index < count; index++) world.addBody(new Body({ position: vec(index), colliders }));
    run(world, 1);
    const { bytes } = world.stats;
    world.dispose();
    expect(world.stats.bytes).toBe(0);
    return bytes;
  });
  // A pose and two velocities alone are thirteen numbers.
  expect(few).toBeGreaterThan(1000 * 13 * 4);
  expectNear(many / few, 4, 1);
});
