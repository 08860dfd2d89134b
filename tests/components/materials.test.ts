// GLTFLoader splits a mesh that has several materials, and it is one thing all the same.
import {
  Box3,
  BoxGeometry,
  Group,
  InstancedMesh,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  Scene,
  type Vector3Tuple,
} from 'three';
import { OBJExporter } from 'three/addons/exporters/OBJExporter.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { describe, expect, test } from 'vitest';
import { expectNear, expectVector, makeWorld, vec } from '../api/support.js';
import { Level, PROP, SCENERY } from './level.js';
import { heightAt, play, setUp } from './support.js';

const PLACES: Vector3Tuple[] = [
  [0, 3, 0],
  [5, 4, 0],
  [10, 5, 0],
];

describe.each([
  { on: 'node', name: 'Crates', extras: PROP },
  { on: 'node', name: '', extras: PROP },
  { on: 'mesh', name: 'Crates', extras: PROP },
  { on: 'mesh', name: '', extras: PROP },
  { on: 'mesh', name: '', extras: { physics: { mass: 8000 } } },
  { on: 'node', name: 'Crates', extras: { ...PROP, collision: { halfExtents: [1, 1, 1] } } },
])('with $extras on the $on of a node named $name', ({ on, name, extras }) => {
  function build(materials: number, meshName: string) {
    const level = new Level();
    const mesh = level.cube(materials).setName(meshName);
    if (on === 'mesh') mesh.setExtras(extras);
    level.floor();
    return { level, add: (at: Vector3Tuple) => level.node(name, { mesh, at, extras: on === 'node' ? extras : {} }) };
  }

  test.each([
    [2, 'Cube.001', 1],
    [3, '', 1],
    [2, 'Crate_1', 3],
    [6, '', 3],
  ])('%d materials of a mesh named "%s" on %d nodes make a body for each node', async (materials, meshName, nodes) => {
    const { level, add } = build(materials, meshName);
    PLACES.slice(0, nodes).forEach(add);
    const { world } = await level.start();
    const crates = world.bodies.filter(({ isDynamic }) => isDynamic);
    expect(crates.map(({ mass }) => Math.round(mass))).toEqual(new Array(nodes).fill(8000));
    play(world, 120);
    for (const { object } of crates) expectNear(new Box3().setFromObject(object!).min.y, 0, 0.01);
  });

  test.each([1, 2, 3])('three instances with %d materials make three bodies', async (materials) => {
    const { level, add } = build(materials, 'Cube.001');
    level.instance(add([0, 0, 7]), PLACES);
    const { world, scene, physics } = await level.start();
    const crates = world.bodies.filter(({ isDynamic }) => isDynamic);
    expect(crates.map(({ mass }) => Math.round(mass))).toEqual([8000, 8000, 8000]);
    expect(physics.addScene(scene)).toEqual([]);
    const node = scene.children[1];
    new Box3().setFromObject(node);
    play(world, 120);
    const drawn = new Box3().setFromObject(node);
    expectVector(drawn.min, vec(-1, 0, 6), 0.02);
    expectVector(drawn.max, vec(11, 2, 8), 0.02);
    node.traverse((part) => expect(world.bodyOf(part, 2)).toBe(crates[2]));
    physics.removeScene(node);
    expect(world.bodies.length).toBe(1);
  });
});

test('instanced scenery with two materials has all its faces', async () => {
  const level = new Level();
  level.instance(level.node('Blocks', { mesh: level.cube(2), extras: SCENERY }), PLACES);
  const { world } = await level.start();
  expect(world.bodies.length).toBe(3);
  expectNear(heightAt(world, 5, 0), 5, 1e-4);
  expectNear(world.castRay(vec(5, -9, 0), vec(0, 1, 0))?.point.y, 3, 1e-4);
});

test('addInstances takes the group, weighs the whole of each instance, and moves every part', async () => {
  const level = new Level();
  level.instance(level.node('Crates', { mesh: level.cube(2) }), PLACES);
  const group = (await level.load()).children[0] as Group;
  const world = makeWorld();
  const bodies = world.addInstances(group, { density: 1, collider: 'convex' });
  expect(bodies.map(({ mass }) => Math.round(mass))).toEqual([8, 8, 8]);
  world.fixedStep();
  world.syncObjects();
  bodies[0].setPose(vec(0, 20, 0));
  bodies[0].syncObject();
  const matrix = new Matrix4();
  for (const part of group.children as InstancedMesh[]) {
    bodies.forEach(({ position }, index) => {
      part.getMatrixAt(index, matrix);
      expectVector(vec().setFromMatrixPosition(matrix), position, 1e-5);
    });
  }
});

test.each(['', 'Rock'])('unnamed nodes of meshes named "%s" stay apart', async (meshName) => {
  const level = new Level();
  for (const x of [0, 5]) {
    const mesh = level.mesh(new BoxGeometry().translate(x, 0, 0)).setName(meshName);
    level.node('', { mesh: mesh.setExtras(PROP) });
  }
  expect((await level.start()).world.bodies.length).toBe(2);
});

test("the meshes of a program's own group stay apart", () => {
  const meshes = [0, 5].map((x) => new Mesh(new BoxGeometry().translate(x, 0, 0)));
  for (const mesh of meshes) mesh.userData.physics = { mass: 1 };
  expect(setUp().physics.addScene(new Group().add(...meshes)).length).toBe(2);
});

describe('separate objects with numbered names stay apart', () => {
  const crate = (index: number) =>
    Object.assign(new Mesh(new BoxGeometry().translate(5 * index, 0, 0), new MeshBasicMaterial()), {
      name: `crate_${index}`,
    });

  function debris(index: number) {
    const mesh = new InstancedMesh(new BoxGeometry(), new MeshBasicMaterial(), 2);
    mesh.setMatrixAt(1, new Matrix4().makeTranslation(5, 0, 0));
    return Object.assign(mesh, { name: `debris_${index}` });
  }

  /** With one `physics` for all, and the bounds that culling leaves, under another group. */
  function count(group: Group) {
    const physics = { mass: 1 };
    for (const mesh of group.children as Mesh[]) {
      mesh.userData.physics = physics;
      mesh.geometry.computeBoundingBox();
      mesh.geometry.computeBoundingSphere();
    }
    return setUp().physics.addScene(new Group().add(group)).length;
  }

  test("in a program's own group", () => {
    expect(count(new Group().add(...[0, 1, 2, 3].map(crate)))).toBe(4);
    expect(count(new Group().add(...[1, 2, 3].map(crate)))).toBe(3);
    expect(count(new Group().add(...[1, 2].map(debris)))).toBe(4);
  });

  test('in an OBJ file', () => {
    const crates = [1, 2, 3].map(crate);
    for (const { material, name } of crates) material.name = name;
    expect(count(new OBJLoader().parse(new OBJExporter().parse(new Group().add(...crates))))).toBe(3);
  });

  test.each(['mesh', 'node', 'program'])('in an unnamed glTF scene, marked by the %s', async (by) => {
    const level = new Level();
    level.scene.setName('');
    for (const index of [0, 1, 2]) {
      const mesh = level.mesh(crate(index).geometry).setName('Rock');
      level.node('', { mesh: mesh.setExtras(by === 'mesh' ? PROP : {}), extras: by === 'node' ? PROP : {} });
    }
    const loaded = await level.load();
    if (by === 'program') for (const { userData } of loaded.children) Object.assign(userData, PROP);
    const holder = by === 'program' ? new Scene() : new Group();
    expect(setUp().physics.addScene(holder.add(loaded)).length).toBe(3);
  });

  test("and a program's own group of InstancedMeshes is one body, even with a userData.name", () => {
    const forest = new Group().add(...[1, 2].map(debris));
    forest.userData = { name: 'forest', ...SCENERY };
    expect(setUp().physics.addScene(forest).length).toBe(1);
    expectVector(makeWorld().addBody(forest, { collider: 'box' }).getBounds().getSize(vec()), vec(6, 1, 1), 1e-4);
  });
});

test.each(['Crates', ''])('addBody refuses the group of an instanced node named "%s"', async (name) => {
  const level = new Level();
  level.instance(level.node(name, { mesh: level.cube(2) }), PLACES);
  const [group] = (await level.load()).children;
  expect(() => makeWorld().addBody(group, { collider: 'convex' })).toThrow('Use world.addInstances');
});

test.each([
  [{}, 1],
  [SCENERY, 4],
])('a child of an instanced node is solid, with the extras %o', async (extras, bodies) => {
  const level = new Level();
  const parent = level.node('Blocks', { mesh: level.cube(2), extras: SCENERY });
  level.instance(parent, PLACES);
  level.node('Sign', { mesh: level.cube(), at: [0, 0, 9], parent, extras });
  const { world } = await level.start();
  expect(world.bodies.length).toBe(bodies);
  expectNear(heightAt(world, 0, 9), 1, 1e-4);
  expectNear(heightAt(world, 5, 0), 5, 1e-4);
});
