import type { Body } from 'clatter';
import { addComponent } from 'clatter/scene';
import { Group, type Object3D } from 'three';
import { describe, expect, test } from 'vitest';
import { boxMesh, expectNear, expectVector, run, turn, vec } from '../api/support.js';
import { entity, ground, heightAt, play, setUp } from './support.js';

const STATIC = { type: 'static' } as const;
const sizeOf = (body: Body) => body.getBounds().getSize(vec());

function rock(rigidbody: Parameters<typeof entity>[2], position = vec()) {
  const mesh = boxMesh(vec(1, 1, 1), position);
  addComponent(mesh, 'collision', { type: 'mesh', convexHull: true });
  addComponent(mesh, 'rigidbody', rigidbody);
  return mesh;
}

describe('the next step notices', () => {
  test.each<[string, (object: Object3D) => unknown, [number, number, number]]>([
    ['a new field', ({ userData }) => (userData.collision.angularOffset = [0, 0, 90]), [4, 2, 6]],
    ['a number in an array', ({ userData }) => (userData.collision.halfExtents[0] = 5), [10, 4, 6]],
    ['a vector for an array', ({ userData }) => (userData.collision.halfExtents = vec(1, 1, 1)), [2, 2, 2]],
    ['a deleted field', ({ userData }) => delete userData.collision.halfExtents, [1, 1, 1]],
    ['addComponent', (object) => addComponent(object, 'collision', { type: 'sphere', radius: 2 }), [4, 4, 4]],
    ['a string', ({ userData }) => (userData.collision = 'capsule'), [1, 2, 1]],
  ])('%s', (_, edit, size) => {
    const { world, physics } = setUp();
    const crate = entity(vec(), { halfExtents: [1, 2, 3] }, STATIC);
    const body = physics.addObject(crate)!;
    run(world, 1);
    edit(crate);
    run(world, 1);
    expectVector(sizeOf(body), vec(...size), 1e-4);
    const [collider] = body.colliders;
    run(world, 2);
    expect(body.colliders).toHaveLength(1);
    expect(body.colliders[0]).toBe(collider);
  });

  test('a quaternion that is turned in place, in a component that the program kept', () => {
    const { world, physics } = setUp();
    const crate = entity(vec(), undefined, STATIC);
    const collision = addComponent(crate, 'collision');
    const body = physics.addObject(crate)!;
    const tilt = (collision.angularOffset = turn(vec(0, 1, 0), Math.PI / 4));
    run(world, 1);
    expectVector(sizeOf(body), vec(Math.SQRT2, 1, Math.SQRT2), 1e-4);
    tilt.identity();
    run(world, 1);
    expectVector(sizeOf(body), vec(1, 1, 1), 1e-4);
  });

  test("a compound's child, and wakes the body", () => {
    const { world, physics } = setUp();
    const leg = entity(vec(), {});
    const stool = entity(vec(0, 0.5, 0), { type: 'compound' }, { density: 10 }).add(leg);
    physics.addScene(new Group().add(ground(), stool));
    play(world, 60);
    expect(world.bodyOf(stool)!.isSleeping).toBe(true);
    leg.userData.collision.halfExtents = [0.5, 0.25, 0.5];
    play(world, 60);
    expectNear(stool.position.y, 0.25, 0.005);
    expectNear(world.bodyOf(stool)!.mass, 5, 1e-9);
  });

  test('a rigidbody, which alone resets what the program has set on the body', () => {
    const { world, physics } = setUp();
    const crate = entity(vec(), {}, { mass: 1 });
    const body = physics.addObject(crate)!;
    body.gravityScale = 0;
    crate.userData.collision.type = 'sphere';
    run(world, 1);
    expect([body.colliders[0].shape, body.gravityScale]).toEqual(['sphere', 0]);
    crate.userData.rigidbody.mass = 7;
    run(world, 1);
    expect([body.mass, body.gravityScale]).toEqual([7, 1]);
  });

  test('the world scale of a mesh shape, and not of a primitive', () => {
    const { world, physics } = setUp();
    const crate = entity(vec(5, 0, 0), {}, STATIC);
    const boulder = rock(STATIC, vec(0, 1, 0));
    const level = new Group().add(crate, boulder);
    const [box] = physics.addScene(level)[0].colliders;
    boulder.scale.y = 3;
    run(world, 1);
    expectNear(heightAt(world, 0, 0), 2.5, 1e-5);
    level.scale.setScalar(2);
    run(world, 1);
    expectNear(heightAt(world, 0, 0), 5, 1e-5);
    expect(world.bodyOf(crate)!.colliders[0]).toBe(box);
  });

  test('components that are taken away', () => {
    const { world, physics } = setUp();
    const crate = entity(vec(), {}, STATIC);
    physics.addObject(crate);
    crate.userData = {};
    run(world, 1);
    expect(world.bodies).toEqual([]);
  });
});

test.each([true, false])('a tumbling hull keeps its collider, with matrixAutoUpdate %s', (matrixAutoUpdate) => {
  const { world, physics } = setUp();
  const boulder = rock({ mass: 1 });
  boulder.scale.set(0.3, 0.7, 1.1);
  boulder.updateMatrix();
  const body = physics.addObject(Object.assign(boulder, { matrixAutoUpdate }))!;
  const [collider] = body.colliders;
  body.angularVelocity.set(3, 4, 5);
  play(world, 200);
  expect(body.colliders[0]).toBe(collider);
});

test('a kinematic mesh that grows as it moves keeps its speed', () => {
  const { world, physics } = setUp();
  const raft = rock({ type: 'kinematic' });
  const body = physics.addObject(raft)!;
  play(world, 60, () => {
    raft.position.x += 1 / 60;
    raft.scale.z += 1 / 60;
  });
  expectVector(body.velocity, vec(1, 0, 0), 1e-3);
  expectVector(sizeOf(body), vec(1, 1, 2), 1e-4);
});

test('a mesh may shrink to nothing and grow again', () => {
  const { world, physics } = setUp({ gravity: vec() });
  const coin = rock({ density: 1 });
  const body = physics.addObject(coin)!;
  for (const scale of [0.1, 1e-4, 1e-9, 0, 0, 2]) {
    coin.scale.setScalar(scale);
    play(world, 1);
  }
  expectVector(sizeOf(body), vec(2, 2, 2), 1e-4);
  expectNear(body.mass, 8, 1e-6);
});

test('a bad edit is thrown once, names the object, and can be mended', () => {
  const { world, physics } = setUp();
  const ball = Object.assign(entity(vec(), { type: 'sphere' }, STATIC), { name: 'Ball' });
  const body = physics.addObject(ball)!;
  ball.userData.collision.radius = NaN;
  expect(() => run(world, 1)).toThrow(/ScenePhysics: on "Ball", collision.radius must be/);
  run(world, 2);
  expect(world.stepCount).toBe(3);
  expectNear(sizeOf(body).x, 1, 1e-4);
  ball.userData.collision.radius = 2;
  run(world, 1);
  expectNear(sizeOf(body).x, 4, 1e-4);
});

test('a level of 500 objects notices every edit within four steps', () => {
  const { world, physics } = setUp();
  const crates = Array.from({ length: 500 }, (_, index) => entity(vec(2 * index, 0, 0), {}, STATIC));
  const bodies = physics.addScene(new Group().add(...crates));
  run(world, 3);
  for (const { userData } of crates) userData.collision.type = 'sphere';
  run(world, 4);
  expect(bodies.filter(({ colliders }) => colliders[0].shape !== 'sphere')).toHaveLength(0);
});

test('after a rewind, a body that was edited or removed since goes by its components', () => {
  const { world, physics } = setUp();
  const crates = [0, 5].map((x) => entity(vec(x, 0, 0), {}, STATIC));
  const bodies = physics.addScene(new Group().add(...crates));
  const state = world.saveState();
  for (const { userData } of crates) userData.collision.type = 'sphere';
  physics.removeObject(crates[1]);
  run(world, 2);
  world.restoreState(state);
  expect(bodies.map(({ colliders }) => colliders[0].shape)).toEqual(['box', 'box']);
  run(world, 1);
  expect(bodies.map(({ colliders }) => colliders[0].shape)).toEqual(['sphere', 'sphere']);
});
