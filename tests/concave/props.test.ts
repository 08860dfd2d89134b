// Decomposed props in a world.
import { Body, CapsuleCollider, SphereCollider, type World } from 'clatter';
import { decompose, type Decomposition } from 'clatter/concave';
import { Mesh, type BufferGeometry, type Vector3 } from 'three';
import { expect, test } from 'vitest';
import { bowl, chair, mug, torus } from '../../bench/concave/models.js';
import { addFloor, ball, DOWN, expectNear, GRAVITY, makeWorld, run, turn, vec, weightless } from '../api/support.js';

const BOWL = decompose(bowl());

function addProp(world: World, geometry: BufferGeometry, collider: Decomposition, position: Vector3) {
  const mesh = new Mesh(geometry);
  mesh.position.copy(position);
  return world.addBody(mesh, { collider });
}

const tiltOf = ({ quaternion }: Body) =>
  vec(0, 1, 0)
    .applyQuaternion(quaternion)
    .angleTo(vec(0, 1, 0));

test.each([0, 1, 2, 3, 4, 5])(
  'a marble let go at %d radians rolls to and fro in a bowl, and ends low in it',
  (angle) => {
    const world = makeWorld();
    addFloor(world);
    addProp(world, bowl(), BOWL, vec());
    const radius = 0.05;
    const side = vec(Math.cos(angle), 0, Math.sin(angle));
    const above = side.clone().multiplyScalar(0.27).setY(1);
    const { distance } = world.castShape(new SphereCollider({ radius }), above, DOWN)!;
    const marble = world.addBody(ball(radius, { position: above.setY(1 - distance) }));
    const energy = () =>
      GRAVITY * (marble.position.y - 0.05 - radius) +
      marble.velocity.lengthSq() / 2 +
      (radius ** 2 * marble.angularVelocity.lengthSq()) / 5;
    const start = energy();
    let [last, worstLoss, farthest, highestHop] = [start, 0, 0, 0];
    run(world, 600, () => {
      worstLoss = Math.max(worstLoss, last - energy());
      last = energy();
      farthest = Math.max(farthest, -marble.position.dot(side));
      highestHop = Math.max(highestHop, 0.5 - radius - marble.position.distanceTo(vec(0, 0.55, 0)));
      expect(last).toBeLessThan(1.02 * start);
    });
    expect(worstLoss).toBeLessThan(0.25 * start);
    expect(farthest).toBeGreaterThan(0.15);
    expect(highestHop).toBeLessThan(BOWL.error + 0.005);
    expect(marble.position.y).toBeLessThan(0.05 + radius + 0.04);
  },
);

test("a rod passes through a mug's handle, but not through its wall", () => {
  const hulls = decompose(mug());
  const shoot = (x: number) => {
    const world = weightless();
    const cup = addProp(world, mug(), hulls, vec());
    const colliders = [new CapsuleCollider({ radius: 0.08, length: 1, rotation: turn(vec(1, 0, 0), Math.PI / 2) })];
    const rod = world.addBody(new Body({ colliders, position: vec(x, 0.5, -2), velocity: vec(0, 0, 2) }));
    run(world, 120);
    return { rod, cup };
  };
  const { rod, cup } = shoot(0.515);
  expectNear(rod.position.z, 2, 1e-3);
  expect(cup.velocity.length()).toBe(0);
  expect(shoot(0).rod.position.z).toBeLessThan(0);
});

test('two rings stay linked when they are swung', () => {
  const world = makeWorld();
  const colliders = decompose(torus());
  const upper = world.addBody(new Body({ type: 'kinematic', colliders }));
  const quaternion = turn(vec(0, 1, 0), Math.PI / 2);
  const lower = world.addBody(new Body({ colliders, position: vec(0, -0.7, 0), quaternion, velocity: vec(5, 0, 3) }));
  let [step, fastest] = [0, 0];
  run(world, 600, () => {
    upper.velocity.set(3 * Math.cos(step++ / 12), 0, 0);
    fastest = Math.max(fastest, lower.velocity.length());
    expect(lower.position.distanceTo(upper.position)).toBeLessThan(0.8);
  });
  expect(fastest).toBeGreaterThan(3);
});

test('bowls nest, and sleep', () => {
  const world = makeWorld();
  addFloor(world);
  const bowls = [0, 1, 2].map((level) => addProp(world, bowl(), BOWL, vec(0.01 * level, 0.35 * level, 0)));
  run(world, 600);
  // They are 0.3 m high, and true ones would each add 0.13 m.
  for (const level of [1, 2]) expect(bowls[level].position.y - bowls[level - 1].position.y).toBeLessThan(0.18);
  expect(bowls.map((each) => each.isSleeping)).toEqual([true, true, true]);
});

test('a chair stands on its four legs, and sleeps', () => {
  const world = makeWorld();
  addFloor(world);
  const body = addProp(world, chair(), decompose(chair()), vec(0, 0.1, 0));
  const under = world.addBody(ball(0.1, { position: vec(0, 0.1, 0) }));
  run(world, 180);
  expect(body.isSleeping).toBe(true);
  expectNear(body.position.y, 0, 2e-3);
  expect(tiltOf(body)).toBeLessThan(1e-3);
  expectNear(under.position.distanceTo(vec(0, 0.1, 0)), 0, 2e-3);
});

test('a mug stands level on its flat bottom', () => {
  const world = makeWorld();
  addFloor(world);
  const body = addProp(world, mug(), decompose(mug()), vec(0, 0.05, 0));
  run(world, 180);
  expect(body.isSleeping).toBe(true);
  expectNear(body.position.y, 0, 2e-3);
  expect(tiltOf(body)).toBeLessThan(1e-3);
});
