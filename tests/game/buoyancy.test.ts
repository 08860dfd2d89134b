import { DistanceJoint, type ObjectBodyOptions } from 'clatter';
import { Buoyancy, type BuoyancyOptions } from 'clatter/game';
import { Mesh, SphereGeometry } from 'three';
import { expect, test } from 'vitest';
import { boxMesh, cube, expectNear, expectVector, GRAVITY, makeWorld, run, turn, vec } from '../api/support.js';

function afloat(mesh: Mesh, options: ObjectBodyOptions, water: BuoyancyOptions = {}) {
  const world = makeWorld();
  const body = world.addBody(mesh, { shape: 'voxels', ...options });
  body.addBehavior(new Buoyancy(water));
  return { world, body };
}

test.each([0.05, 1, 10])('a cube of density 500 and edge %f floats half under', (edge) => {
  const { world, body } = afloat(
    boxMesh(vec(edge, edge, edge), vec(0, 3 + edge)),
    { density: 500 },
    { waterHeight: 3 },
  );
  run(world, 1800);
  expectNear(body.position.y, 3, 0.002 * edge);
});

test.each([100, 250, 900])('a raft of density %i rights itself, and displaces its weight', (density) => {
  const options = { density, quaternion: turn(vec(1, 0, 2), 0.6) };
  const { world, body } = afloat(boxMesh(vec(2, 0.5, 4)), options, { density: 1025 });
  run(world, 1200);
  expectNear(body.position.y, 0.25 - (0.5 * density) / 1025, 1e-3);
  expectNear(body.directionToWorld(vec(0, 1)).y, 1, 1e-5);
  expect(body.velocity.length()).toBeLessThan(1e-3);
});

test('a ball floats at the depth of the cap that weighs as much', () => {
  const { world, body } = afloat(new Mesh(new SphereGeometry(1, 48, 24)), { density: (1000 * 5) / 32 });
  run(world, 900);
  expectNear(body.position.y, 0.5, 0.02);
});

test('a sheet of foam comes to rest on the surface, and a beach ball from the deep is not shot out', () => {
  const sheet = afloat(boxMesh(vec(1, 0.02, 1), vec(0, 0.5)), {
    density: 15,
    cellSize: 0.02,
    quaternion: turn(vec(1), 0.2),
  });
  run(sheet.world, 600);
  expectNear(sheet.body.position.y, 0.01, 0.006);
  expect(sheet.body.velocity.length() + sheet.body.angularVelocity.length()).toBeLessThan(1e-3);
  const { world, body } = afloat(new Mesh(new SphereGeometry(0.25)), { density: 10, position: vec(0, -5) });
  run(world, 900, () => expect(body.position.y).toBeLessThan(2));
  expectNear(body.position.y, 0.22, 0.03);
  expect(body.velocity.length()).toBeLessThan(1e-3);
});

test('a stone sinks at the speed where drag bears it, and drifts with the current', () => {
  const { world, body } = afloat(
    boxMesh(),
    { density: 2000, angularVelocity: vec(0, 3) },
    { drag: 4, current: vec(1) },
  );
  run(world, 600);
  expectVector(body.velocity, vec(1, -GRAVITY / 4), 0.01);
  expect(body.angularVelocity.length()).toBeLessThan(1e-3);
});

test('a moored float pulls with all its lift', () => {
  const { world, body } = afloat(boxMesh(vec(1, 1, 1), vec(0, -3)), { density: 100 });
  const rope = world.addJoint(new DistanceJoint({ bodyA: body, anchorB: vec(0, -6) }));
  run(world, 120);
  expectNear(rope.tension / (900 * GRAVITY), 1, 0.002);
});

test('a raft follows a swell, and leans with it', () => {
  const waterHeight = (x: number, _: number, time: number) => 0.3 * Math.sin(0.2 * x - 0.5 * time);
  const { world, body } = afloat(boxMesh(vec(2, 0.25, 2)), { density: 500 }, { waterHeight });
  run(world, 300);
  run(world, 600, () => {
    expectNear(body.position.y, waterHeight(body.position.x, 0, world.time), 0.01);
    expectNear(body.directionToWorld(vec(1)).y, 0.06 * Math.cos(0.2 * body.position.x - 0.5 * world.time), 0.005);
  });
});

test('out of the water it falls freely', () => {
  const { world, body } = afloat(boxMesh(), { density: 500 }, { waterHeight: () => -Infinity });
  run(world, 60);
  expectNear(body.velocity.y, -GRAVITY, 1e-3);
});

test('bad input is refused by name, and the world still steps', () => {
  expect(() => cube(1).addBehavior(new Buoyancy())).toThrow(/shape: 'voxels'/);
  const trigger = cube(1, { type: 'kinematic' }, { sensor: true });
  expect(() => trigger.addBehavior(new Buoyancy({ byColliders: true }))).toThrow(/a solid collider/);
  expect(() => new Buoyancy({ drag: -1 })).toThrow(RangeError);
  const { world, body } = afloat(boxMesh(), {}, { waterHeight: () => NaN });
  expect(() => world.fixedStep()).toThrow(/what waterHeight returns must be a number, but is NaN/);
  expectNear(body.velocity.y, -GRAVITY / 60, 1e-5);
});
