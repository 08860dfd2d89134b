import { PhysicsError } from 'clatter';
import { ClatterPhysics } from 'clatter/scene';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import * as THREE from 'three';
import { RoundedBoxGeometry } from 'three/addons/geometries/RoundedBoxGeometry.js';
import { RapierHelper } from 'three/addons/helpers/RapierHelper.js';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { boxMesh, expectNear, expectVector, GRAVITY, vec } from '../api/support.js';
import { heightAt, setUp } from './support.js';

describe('userData.physics', () => {
  const ONE = vec(1, 1, 1);
  test.each([
    ['box', new THREE.BoxGeometry(1, 2, 3, 2, 2, 2), vec(2, -1, 3), 'box'],
    ['sphere', new THREE.SphereGeometry(0.3), vec(2, 2, 2), 'sphere'],
    ['icosahedron', new THREE.IcosahedronGeometry(0.05, 3), ONE, 'sphere'],
    ['capsule', new THREE.CapsuleGeometry(0.3, 1), ONE, 'capsule'],
    ['cylinder', new THREE.CylinderGeometry(0.3, 0.3, 2), vec(2, 3, 2), 'cylinder'],
    ['cone', new THREE.ConeGeometry(0.3, 2), ONE, 'cone'],
    ['inverted cone', new THREE.ConeGeometry(0.3, 2), vec(1, -1, 1), 'cone'],
    ['egg', new THREE.SphereGeometry(0.3), vec(1, 2, 1), 'convex'],
    ['half sphere', new THREE.SphereGeometry(1, 8, 4, 0, Math.PI), ONE, 'convex'],
    ['bucket', new THREE.CylinderGeometry(0.5, 0.3, 1), ONE, 'convex'],
    ['wheel', new THREE.CylinderGeometry(0.5, 0.5, 0.2).rotateZ(Math.PI / 2), ONE, 'convex'],
    ['moved box', new THREE.BoxGeometry().translate(0.5, 0, 0), ONE, 'convex'],
    ['turned box', new THREE.BoxGeometry().rotateY(Math.PI / 4), ONE, 'convex'],
    ['rounded box', new RoundedBoxGeometry(1, 2, 3, 2, 0.2), ONE, 'convex'],
    ['torus', new THREE.TorusGeometry(1, 0.3, 8, 12), ONE, 'convex'],
  ])('a dynamic %s gets a shape that matches what is drawn', (_name, geometry, scale, shape) => {
    const mesh = new THREE.Mesh(geometry);
    mesh.scale.copy(scale);
    mesh.userData.physics = { mass: 2 };
    const body = setUp().physics.addObject(mesh)!;
    const drawn = new THREE.Box3().setFromObject(mesh, true);
    const tolerance = 0.01 * drawn.getSize(vec()).length();
    expect([body.colliders[0].shape, body.mass]).toEqual([shape, 2]);
    expectVector(body.getBounds().min, drawn.min, tolerance);
    expectVector(body.getBounds().max, drawn.max, tolerance);
    if (shape === 'cone') expectNear(body.worldCenterOfMass.y, -0.5 * scale.y, 1e-6);
  });

  test('without a mass it is static, and keeps its holes', () => {
    const { world, physics } = setUp();
    const ring = new THREE.Mesh(new THREE.TorusGeometry(1, 0.25).rotateX(Math.PI / 2));
    const pipe = new THREE.Mesh(new THREE.CylinderGeometry(0.5, 0.5, 1, 16, 1, true));
    ring.userData.physics = { mass: 0, label: 'mine' };
    pipe.userData.physics = {};
    expect(physics.addScene(ring.add(pipe)).map(({ type }) => type)).toEqual(['static', 'static']);
    expect(heightAt(world, 0, 0)).toBeUndefined();
    expectNear(heightAt(world, 1, 0), 0.25, 1e-4);
    expect(ring.userData.physics.body).toBe(world.bodyOf(ring));
    expect(ring.clone().userData).toStrictEqual({ physics: { mass: 0, label: 'mine' } });
  });
});

test('userData.physics on a scene, or on a group with no meshes of its own, makes no body', () => {
  const [scene, group, ball] = [new THREE.Scene(), new THREE.Group(), boxMesh()];
  for (const object of [scene, group, ball]) object.userData.physics = { mass: 1, restitution: 1.1 };
  const bodies = setUp().physics.addScene(scene.add(group.add(ball), boxMesh()));
  expect(bodies.map(({ object, colliders }) => [object, colliders[0].restitution])).toEqual([[ball, 1]]);
});

describe('ClatterPhysics', () => {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());

  async function start() {
    const physics = await ClatterPhysics();
    onTestFinished(physics.dispose);
    return physics;
  }

  test("has every method of the installed three's addon", async () => {
    const path = createRequire(import.meta.url).resolve('three/addons/physics/RapierPhysics.js');
    const names = [...readFileSync(path, 'utf8').matchAll(/@name RapierPhysics#(\w+)/g)].map(([, name]) => name);
    expect(Object.keys(await start()).sort()).toEqual([...names, 'world', 'dispose'].sort());
  });

  test('steps by the clock until it is disposed of', async () => {
    const physics = await start();
    const floor = boxMesh(vec(10, 1, 10), vec(0, -0.5, 0));
    const crate = boxMesh(vec(1, 1, 1), vec(0, 3, 0));
    floor.userData.physics = { mass: 0 };
    crate.userData.physics = { mass: 1 };
    physics.addScene(new THREE.Scene().add(floor, crate));
    vi.advanceTimersByTime(2000);
    expectNear(physics.world.time, 2, 0.04);
    expectNear(crate.position.y, 0.5, 0.005);
    physics.removeMesh(floor);
    vi.advanceTimersByTime(1000);
    expectNear(crate.position.y, 0.5 - GRAVITY / 2, 0.3);
    physics.dispose();
    expect(vi.getTimerCount()).toBe(0);
    expect(physics.world.bodies).toEqual([]);
  });

  test("addMesh takes the addon's arguments, and a second call replaces the first", async () => {
    const { addMesh, world } = await start();
    const mesh = boxMesh();
    addMesh(mesh);
    expect(mesh.userData.physics.body.type).toBe('static');
    addMesh(mesh, 3, 0.1, 0.2, 0.3, 0.4);
    const { body, collider } = mesh.userData.physics;
    expect([body.mass, collider.restitution, collider.friction]).toEqual([3, 0.1, 0.2]);
    expect([body.linearDamping, body.angularDamping]).toEqual([0.3, 0.4]);
    expect(() => addMesh(mesh, -1)).toThrow(/ClatterPhysics\.addMesh.*mass/);
    expect(world.bodies).toEqual([body]);
  });

  test("runs the calls of three's physics_rapier_basic example, with its RapierHelper", async () => {
    const floor = boxMesh(vec(10, 0.5, 10), vec(0, -0.25, 0));
    floor.userData.physics = { mass: 0 };
    const scene = new THREE.Scene().add(floor);
    const physics = await start();
    physics.addScene(scene);
    const helper = new RapierHelper(physics.world as never);
    scene.add(helper);
    const geometries = [
      new THREE.BoxGeometry(),
      new THREE.SphereGeometry(0.5),
      new RoundedBoxGeometry(1, 1, 1, 2, 0.25),
    ];
    const meshes = [...geometries, geometries[0]].map((geometry, index) => {
      const mesh = new THREE.Mesh(geometry).translateX(3 * index - 3).translateY(6);
      scene.add(mesh);
      physics.addMesh(mesh, 1, 0.5);
      return mesh;
    });
    for (let frame = 0; frame < 400; frame++) {
      vi.advanceTimersByTime(1000 / 60);
      for (const mesh of meshes.filter(({ position }) => position.y < -10)) physics.removeMesh(mesh.removeFromParent());
      helper.update();
    }
    for (const mesh of meshes.slice(0, 3)) expectNear(mesh.position.y, 0.5, 0.01);
    expect(physics.world.bodies.length).toBe(4);
    const { position, color } = helper.geometry.attributes;
    const drawn = new THREE.Box3().setFromBufferAttribute(position as THREE.BufferAttribute);
    expectVector(drawn.min, vec(-5, -0.5, -5), 0.01);
    expectVector(drawn.max, vec(5, 1, 5), 0.02);
    expect(color.count).toBe(position.count);
  });

  test.each([0, 1])('instances of mass %d that are scaled to nothing have the size of their geometry', async (mass) => {
    const physics = await start();
    physics.world.gravity.y = 0;
    const mesh = new THREE.InstancedMesh(new THREE.BoxGeometry(1, 2, 1), undefined, 3);
    mesh.setMatrixAt(0, new THREE.Matrix4().makeTranslation(-5, 0, 0));
    mesh.setMatrixAt(1, new THREE.Matrix4().makeScale(0, 0, 0).setPosition(5, 0, 0));
    mesh.instanceMatrix.array.fill(0, 32);
    physics.addMesh(mesh, mass);
    vi.advanceTimersByTime(100);
    for (const x of [-5, 5, 0]) expectNear(heightAt(physics.world, x, 0), 1, 1e-4);
    expect([mesh.instanceMatrix.array[16], mesh.instanceMatrix.array[32]]).toEqual([mass, mass]);
  });

  test.each([vec(), vec(1, 0, 1), vec(1e-9, 1e-9, 1e-9)])(
    'a mesh scaled to %j has the size of its geometry',
    async (scale) => {
      const physics = await start();
      const mesh = boxMesh(vec(1, 2, 3));
      mesh.scale.copy(scale);
      physics.addMesh(mesh, 1);
      expectVector(mesh.userData.physics.collider.size, vec(1, 2, 3));
    },
  );

  test('a mesh or an instance falls under a stretched parent, and lands where it is drawn', async () => {
    const physics = await start();
    const floor = boxMesh(vec(20, 1, 20), vec(0, -0.5, 0));
    const crate = boxMesh(vec(1, 1, 1), vec(1, 2, 0));
    const crates = new THREE.InstancedMesh(crate.geometry, undefined, 1);
    crates.setMatrixAt(0, new THREE.Matrix4().makeTranslation(-1, 2, 0));
    const parent = new THREE.Group().add(crate, crates);
    parent.scale.set(3, 2, 1);
    floor.userData.physics = { mass: 0 };
    for (const mesh of [crate, crates]) mesh.userData.physics = { mass: 1 };
    physics.addScene(new THREE.Scene().add(floor, parent));
    vi.advanceTimersByTime(3000);
    const drawn = new THREE.Box3().setFromObject(parent);
    expectVector(drawn.min, vec(-4.5, 0, -0.5), 0.02);
    expectVector(drawn.max, vec(4.5, 2, 0.5), 0.02);
  });

  test('instances are moved, thrown, struck and removed', async () => {
    const physics = await start();
    physics.world.gravity.y = 0;
    const mesh = new THREE.InstancedMesh(new THREE.IcosahedronGeometry(0.1, 3), undefined, 3);
    for (const index of [0, 1, 2]) mesh.setMatrixAt(index, new THREE.Matrix4().setPosition(index, 0, 0));
    physics.addMesh(mesh, 2);
    expect(mesh.userData.physics.body).toEqual(physics.world.bodies);
    physics.setMeshVelocity(mesh, vec(0, 1, 0));
    physics.applyImpulse(mesh, vec(0, 0, 4), 1);
    physics.setMeshVelocity(mesh, vec(9, 9, 9), 2);
    physics.setMeshPosition(mesh, vec(5, 5, 5), 2);
    vi.advanceTimersByTime(1000);
    const at = (index: number) => vec().fromArray(mesh.instanceMatrix.array, 16 * index + 12);
    const { renderTime } = physics.world;
    expectVector(at(0), vec(0, renderTime, 0), 1e-4);
    expectVector(at(1), vec(1, 0, 2 * renderTime), 1e-4);
    expectVector(at(2), vec(5, 5, 5));
    expect(() => physics.applyImpulse(mesh, vec(), 3)).toThrow(/instance 3 has no body/);
    physics.removeMesh(mesh);
    expect(physics.world.bodies).toEqual([]);
    expect(() => physics.setMeshPosition(boxMesh(), vec())).toThrow(PhysicsError);
  });

  describe.each([
    ['square', vec(8, 2, 4)],
    ['oblong', vec(8, 2, 7)],
  ])('a heightfield of %s cells', (_name, scale) => {
    const heightOf = (x: number, z: number) => ((7 * x + 3 * z * z + x * z) % 5) / 5;
    const list = (count: number, at: (index: number) => number) =>
      Float32Array.from({ length: count }, (_, i) => at(i));
    test.each([
      ['cells, as Rapier does', 2, 4, list(15, (index) => heightOf(Math.floor(index / 3), index % 3))],
      ['vertices', 5, 3, list(15, (index) => heightOf(index % 5, Math.floor(index / 5)))],
    ])('lies on its mesh when it counts %s', async (_counted, width, depth, heights) => {
      const physics = await start();
      const mesh = new THREE.Mesh(new THREE.PlaneGeometry(scale.x, scale.z, 4, 2).rotateX(-Math.PI / 2));
      const { position } = mesh.geometry.attributes;
      for (let index = 0; index < 15; index++) position.setY(index, 2 * heightOf(index % 5, Math.floor(index / 5)));
      mesh.translateY(3).rotateY(0.1).updateMatrixWorld();
      expect(physics.addHeightfield(mesh, width, depth, heights, scale)).toBe(mesh.userData.physics.body);
      physics.addScene(mesh);
      for (let ray = 0; ray < 100; ray++) {
        const [x, z] = [0.7 * (ray % 10) - 3.2, 0.3 * Math.floor(ray / 10) - 1.4];
        const [seen] = new THREE.Raycaster(vec(x, 100, z), vec(0, -1, 0)).intersectObject(mesh);
        expectNear(heightAt(physics.world, x, z), seen.point.y, 1e-4);
      }
      expect(() => physics.addHeightfield(mesh, 9, 9, heights, scale)).toThrow(/must be 100.*but is 15/);
      expect(() => physics.addHeightfield(mesh, 1, 1, [0, 0, 1n, 0], scale)).toThrow(/heights must be a finite number/);
      expect(physics.world.bodies).toHaveLength(1);
      physics.removeMesh(mesh);
      expect(physics.world.bodies).toEqual([]);
    });
  });
});
