// Concave dynamic bodies, where ScenePhysics is given `decompose`.
import { PhysicsError } from 'clatter';
import { decompose } from 'clatter/concave';
import { addComponent, ScenePhysics, type CollisionComponent, type Decomposer } from 'clatter/scene';
import { BoxGeometry, Group, InstancedMesh, Matrix4, Mesh, type Object3D } from 'three';
import { expect, test, vi } from 'vitest';
import { chair, torus } from '../../bench/concave/models.js';
import { expectNear, makeWorld, run, vec } from '../api/support.js';
import { optionWarnings } from '../warnings.js';
import { entity, ground, heightAt } from './support.js';

function setUp(given: Decomposer = decompose) {
  const [world, spy] = [makeWorld(), vi.fn(given)];
  return { world, spy, physics: world.use(new ScenePhysics({ decompose: spy })) };
}

function prop<T extends Object3D>(object: T, collision: CollisionComponent = { type: 'mesh' }) {
  addComponent(object, 'collision', collision);
  addComponent(object, 'rigidbody', { mass: 5, friction: 0.8 });
  return object;
}

test('a dynamic mesh is concave, with its mass and material', () => {
  const { world, physics } = setUp();
  const ring = prop(new Mesh(torus().rotateX(Math.PI / 2)));
  ring.position.y = 1;
  physics.addScene(new Group().add(ground(), ring));
  run(world, 120);
  const body = physics.bodyOf(ring)!;
  expectNear(heightAt(world, 0, 0), 0, 1e-6);
  expectNear(heightAt(world, 0.5, 0), 0.24, 0.03);
  expectNear(body.massProperties!.mass, 5, 1e-9);
  expect(new Set(body.colliders.map(({ friction }) => friction))).toEqual(new Set([0.8]));
});

test('equal meshes are decomposed once, wherever they are, and each body has colliders of its own', () => {
  const { physics, spy } = setUp();
  const chairs = [0, 1, 2].map(() => prop(new Mesh(chair())));
  chairs.forEach((each, index) =>
    each
      .translateX(3 * index)
      .rotateY(index)
      .rotateX(0.3 * index),
  );
  const crowd = prop(new InstancedMesh(chair(), undefined, 2));
  crowd.setMatrixAt(1, new Matrix4().makeRotationY(2).setPosition(0, 5, 0));
  const bodies = physics.addScene(new Group().add(...chairs, crowd));
  expect(bodies.map(({ colliders }) => colliders.length)).toEqual([9, 9, 9, 9, 9]);
  expect(bodies[0].colliders[0]).not.toBe(bodies[1].colliders[0]);
  expect(spy).toHaveBeenCalledTimes(1);
});

test('a change of scale decomposes it again, and a change of mass does not', () => {
  const { world, physics, spy } = setUp();
  const seat = prop(new Mesh(chair()));
  physics.addObject(seat);
  addComponent(seat, 'rigidbody', { mass: 9 });
  physics.updateObject(seat);
  expect(spy).toHaveBeenCalledTimes(1);
  seat.scale.set(-2, 2, 2);
  physics.updateObject(seat);
  expect(spy).toHaveBeenCalledTimes(2);
  expectNear(heightAt(world, 0, 0.2), 0.95, 1e-4);
});

test("all the hulls of a compound's child follow it", () => {
  const { world, physics } = setUp();
  const child = new Mesh(chair());
  addComponent(child, 'collision', { type: 'mesh' });
  physics.addScene(entity(vec(), { type: 'compound' }, { mass: 5, gravityScale: 0 }).add(child));
  child.position.x = 3;
  run(world, 1);
  expect(heightAt(world, 0, 0)).toBeUndefined();
  expectNear(heightAt(world, 3, 0), 0.475, 1e-4);
});

test("three's convention gets hulls too, but for primitives", () => {
  const { physics } = setUp();
  const meshes = [new Mesh(chair()), new Mesh(new BoxGeometry())];
  for (const mesh of meshes) mesh.userData.physics = { mass: 1 };
  const bodies = physics.addScene(new Group().add(...meshes));
  expect(bodies.map(({ colliders }) => colliders.map(({ shape }) => shape))).toEqual([
    Array(9).fill('convex'),
    ['box'],
  ]);
});

test('convexHull still gives one hull, and scenery its triangles', () => {
  const { physics, spy } = setUp();
  const scenery = new Mesh(chair());
  addComponent(scenery, 'collision', { type: 'mesh' });
  addComponent(scenery, 'rigidbody', { type: 'static' });
  const bodies = physics.addScene(
    new Group().add(prop(new Mesh(chair()), { type: 'mesh', convexHull: true }), scenery),
  );
  expect(bodies.map(({ colliders }) => colliders.map(({ shape }) => shape))).toEqual([['convex'], ['mesh']]);
  expect(spy).not.toHaveBeenCalled();
});

test('a function of your own sets the options', () => {
  const { physics } = setUp((geometry) => decompose(geometry, { maxHulls: 3 }));
  expect(physics.addObject(prop(new Mesh(chair())))!.colliders).toHaveLength(3);
});

test('mistakes are named', () => {
  const seat = prop(new Mesh(chair()));
  seat.name = 'seat';
  expect(() => makeWorld().use(new ScenePhysics()).addObject(seat)).toThrow(/"seat".*'clatter\/concave'/);
  expect(() => setUp(() => []).physics.addObject(seat)).toThrow(/"seat", the result of decompose must be an array/);
  expect(() => new ScenePhysics({ decompose: true as never })).toThrow(PhysicsError);
  new ScenePhysics({ decomposer: decompose } as never);
  expect(optionWarnings.splice(0)).toEqual([expect.stringMatching(/"decomposer".*"decompose"/)]);
});
