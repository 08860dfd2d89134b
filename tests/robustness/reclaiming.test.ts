import { Body, HingeJoint, MeshCollider, PhysicsHelper, useWasm, World } from 'clatter';
import { CharacterController, Ragdoll, RaycastVehicle } from 'clatter/game';
import { ScenePhysics } from 'clatter/scene';
import { readFileSync } from 'node:fs';
import { BoxGeometry, InstancedMesh, SphereGeometry } from 'three';
import { describe, expect, it } from 'vitest';
import { addFloor, addStatic, ball, boxMesh, cube, DOWN, makeWorld, run, vec } from '../api/support.js';
import { collectGarbage, measureMemory } from './memory.js';

const globe = (radius: number) => new MeshCollider({ geometry: new SphereGeometry(radius, 40, 40) });

/** Whether all that `make` returns is collected. */
async function isReclaimed(make: () => object[]) {
  const references = (() => make().map((value) => new WeakRef(value)))();
  await collectGarbage();
  return references.map((reference) => !reference.deref());
}

describe('a world that was never disposed of', () => {
  const SHARED = ball(1).colliders;

  function busyWorld() {
    const world = new World();
    addFloor(world);
    const body = world.addBody(new Body({ colliders: SHARED, position: vec(5, 1) }));
    world.addJoint(new HingeJoint({ bodyA: body }));
    world.addInstances(new InstancedMesh(new BoxGeometry(), undefined, 1), { collider: 'convex' });
    world.on('contactBegin', () => world.castRay(vec(0, 9), DOWN, { exclude: body, filter: () => true }));
    world.use(new ScenePhysics()).addObject(Object.assign(boxMesh(), { userData: { physics: { mass: 1 } } }));
    world.use(new CharacterController({ position: vec(-5) })).walk(vec(1));
    world.use(
      new RaycastVehicle({ chassis: cube(1, { position: vec(9, 1) }), wheels: [{ position: vec(), radius: 1 }] }),
    );
    world.use(new Ragdoll({ position: vec(-9) })).drive();
    run(world, 10);
    world.syncObjects();
    world.restoreState(world.saveState());
    new PhysicsHelper(world, { contacts: true, joints: true, bounds: true, centersOfMass: true }).update();
    return world;
  }

  it('is reclaimed with all that is in it, even while one of its colliders is kept', async () => {
    expect(await isReclaimed(() => [busyWorld()])).toEqual([true]);
    // This is refused while any world lives in wasm.
    useWasm(new WebAssembly.Module(readFileSync(new URL('../../dist/clatter.wasm', import.meta.url))));
    SHARED[0].friction = 1;
    expect(SHARED[0].friction).toBe(1);
  });

  it('gives its memory to later worlds', async () => {
    const sizes = [];
    for (let round = 0; round < 12; round++) {
      for (let index = 0; index < 5; index++) addStatic(new World(), globe(1)).world?.saveState();
      sizes.push((await measureMemory()).wasm);
    }
    expect(sizes[11]).toBeLessThanOrEqual(1.05 * sizes[2]);
  });
});

describe('a world that lives on', () => {
  it('lets go of removed bodies, with their objects, colliders and joints', async () => {
    const world = makeWorld();
    addFloor(world);
    world.on('contactEnd', () => {});
    const reclaimed = await isReclaimed(() => {
      const body = world.addBody(boxMesh(), { collider: 'convex' });
      const joints = [Infinity, 0].map((breakForce) => world.addJoint(new HingeJoint({ bodyA: body, breakForce })));
      body.addBehavior({ fixedUpdate() {} });
      world.update(0.1);
      expect(world.contacts).not.toHaveLength(0);
      world.removeBody(body);
      return [body, body.object, ...body.colliders, ...joints];
    });
    expect(reclaimed).not.toContain(false);
  });

  it('lets go of what only a saved state holds, when that state is dropped', async () => {
    const world = makeWorld();
    const states = [];
    const make = () => {
      const body = addStatic(world, globe(1));
      states.push(world.saveState());
      world.removeBody(body);
      return body.colliders[0];
    };
    const collider = new WeakRef(make());
    await collectGarbage();
    expect(collider.deref()).toBeDefined();
    expect(await isReclaimed(() => [states.pop(), collider.deref()])).toEqual([true, true]);
  });

  it('keeps nothing of colliders and states that were made and forgotten', async () => {
    const world = makeWorld();
    async function forgetSome() {
      for (let index = 1; index <= 50; index++) {
        const collider = globe(index);
        const body = addStatic(world, collider);
        expect(collider.triangleCount).toBeGreaterThan(3000);
        world.saveState();
        world.removeBody(body);
      }
      return measureMemory();
    }
    const [first, second] = [await forgetSome(), await forgetSome()];
    expect(second.wasm).toBe(first.wasm);
    // The fifty meshes alone take nearly 3 MB.
    expect(second.script - first.script).toBeLessThan(2 ** 19);
  });
});
