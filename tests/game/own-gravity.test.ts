// Each plays a scene twice: under the world's gravity, and under the same as the body's own, in a world with another.
import type { Body, World } from 'clatter';
import { Buoyancy, CharacterController, RaycastVehicle } from 'clatter/game';
import { expect, test } from 'vitest';
import { addFloor, boxMesh, makeWorld, run, vec } from '../api/support.js';

const SCENES: Record<string, (world: World) => Body> = {
  'a character': (world) => world.use(new CharacterController({ position: vec(0, 9) })).body,
  'a vehicle': (world) => {
    const chassis = world.addBody(boxMesh(vec(2, 0.5, 4), vec(0, 0.7)), { mass: 1200, collider: 'box' });
    const wheels = [vec(-1, 0, -1.5), vec(1, 0, -1.5), vec(-1, 0, 1.5), vec(1, 0, 1.5)].map((position) => ({
      position,
      radius: 0.6,
    }));
    world.use(new RaycastVehicle({ chassis, wheels }));
    return chassis;
  },
  'a float'(world) {
    const body = world.addBody(boxMesh(vec(1, 1, 1), vec(0, 3)), { shape: 'voxels', density: 400 });
    body.addBehavior(new Buoyancy({ waterHeight: 3 }));
    return body;
  },
};

test.each(Object.keys(SCENES))("%s follows its body's own gravity", (name) => {
  const gravity = vec(0, -4);
  const [shared, own] = [gravity, vec(7, 20)].map((worldGravity) => {
    const world = makeWorld({ gravity: worldGravity });
    addFloor(world);
    const body = SCENES[name](world);
    if (worldGravity !== gravity) body.gravity = gravity;
    run(world, 40);
    return body.position.clone();
  });
  expect(own).toEqual(shared);
});
