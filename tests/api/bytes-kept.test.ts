import { Body, BoxCollider, HeightfieldCollider, MeshCollider, World } from 'clatter';
import { Color, PlaneGeometry } from 'three';
import { describe, expect, it } from 'vitest';
import { addStatic, boxMesh, cube, DOWN, makeWorld, vec } from './support.js';

const field = () =>
  new HeightfieldCollider({ cellSize: 1, heights: Array.from({ length: 40 }, () => Array(40).fill(0)) });
const dig = (ground: HeightfieldCollider) => ground.setHeights(0, 0, Array(40).fill(Array(40).fill(-2)));
const groundLevel = (world: World) => world.castRay(vec(0.2, 5, 0.2), DOWN)?.point.y;

describe('a shared heightfield', () => {
  it('is found as it was made, after it has been dug', () => {
    const [world, ground] = [makeWorld(), field()];
    const [body, shared] = [addStatic(world, ground), [ground]];
    const bytes = world.toBytes({ shared });
    dig(ground);
    expect(groundLevel(World.fromBytes(bytes, { shared }))).toBeCloseTo(0, 5);
    expect(groundLevel(world)).toBeCloseTo(-2, 5);
    world.loadBytes(bytes, { shared });
    expect(groundLevel(world)).toBeCloseTo(0, 5);
    expect(body.colliders[0]).toBe(ground);
    expect(world.toBytes({ shared })).toEqual(bytes);
  });

  it('stands for one of several equal tiles', () => {
    const [world, tiles] = [makeWorld(), [field(), field(), field()]];
    tiles.forEach((tile, index) => addStatic(world, tile, vec(50 * index)));
    const loaded = World.fromBytes(world.toBytes({ shared: [tiles[1]] }), { shared: [field()] });
    expect(loaded.bodies.length).toBe(3);
  });

  it('is written whole if it came dug in bytes', () => {
    const [world, ground] = [makeWorld(), field()];
    addStatic(world, ground);
    dig(ground);
    const loaded = World.fromBytes(world.toBytes());
    const again = loaded.toBytes({ shared: loaded.bodies[0].colliders });
    expect(groundLevel(World.fromBytes(again, { shared: [field()] }))).toBeCloseTo(-2, 5);
  });
});

describe('what a world keeps as it takes bytes', () => {
  it('has the instances in its userData, at any depth', () => {
    const [target, tint, mesh] = [vec(1, 2, 3), new Color(1, 0, 0), boxMesh()];
    const world = makeWorld();
    const body = world.addBody(cube(1, { userData: { hp: 3, target, look: { tint, mesh }, list: [mesh, 1] } }));
    const bytes = world.toBytes();
    Object.assign(body.userData, { hp: 1, later: true });
    target.set(9, 9, 9);
    world.loadBytes(bytes);
    const { look, list } = body.userData;
    expect(Object.keys(body.userData)).toEqual(['hp', 'target', 'look', 'list']);
    expect(body.userData.target === target && look.tint === tint && look.mesh === mesh && list[0] === mesh).toBe(true);
    expect([body.userData.hp, target.toArray()]).toEqual([3, [1, 2, 3]]);
  });

  it('has each collider in its own role, when one before it has been removed', () => {
    const size = vec(1, 1, 1);
    const colliders = [{ size: vec(2, 2, 0.1) }, { size }, { size, sensor: true }].map((it) => new BoxCollider(it));
    const world = makeWorld();
    const body = world.addBody(new Body({ colliders }));
    const bytes = world.toBytes();
    body.removeCollider(colliders[0]);
    world.loadBytes(bytes);
    expect(body.colliders.map((collider) => colliders.indexOf(collider))).toEqual([-1, 1, 2]);
    expect(colliders[2].sensor).toBe(true);
  });

  it('takes the mass and the materials of the bytes', () => {
    const geometry = new PlaneGeometry();
    const [server, client] = [10, 500].map((mass) => {
      const world = makeWorld();
      world.addBody(cube(1, { type: 'kinematic', mass }));
      addStatic(world, new MeshCollider({ geometry, materials: [{ userData: { mass } }] }), vec(9));
      return world;
    });
    client.loadBytes(server.toBytes());
    expect(client.toBytes()).toEqual(server.toBytes());
    const [body, { colliders }] = client.bodies;
    body.setType('dynamic');
    expect([body.mass, colliders[0].materials[0].userData]).toEqual([10, { mass: 10 }]);
  });
});
