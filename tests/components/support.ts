import type { World } from 'clatter';
import { addComponent, ScenePhysics, type CollisionComponent, type RigidbodyComponent } from 'clatter/scene';
import { Object3D, type Vector3 } from 'three';
import { DOWN, makeWorld, vec } from '../api/support.js';

export function setUp(options?: Parameters<typeof makeWorld>[0]) {
  const world = makeWorld(options);
  return { world, physics: world.use(new ScenePhysics()) };
}

export function entity(position: Vector3, collision?: CollisionComponent, rigidbody?: RigidbodyComponent) {
  const object = new Object3D();
  object.position.copy(position);
  if (collision) addComponent(object, 'collision', collision);
  if (rigidbody) addComponent(object, 'rigidbody', rigidbody);
  return object;
}

/** A slab whose top is at y = 0. */
export const ground = () => entity(vec(0, -0.5, 0), { halfExtents: [50, 0.5, 50] }, { type: 'static' });

export const castDown = (world: World, x: number, z: number) => world.castRay(vec(x, 100, z), DOWN);

export const heightAt = (world: World, x: number, z: number) => castDown(world, x, z)?.point.y;

export function play(world: World, frames: number, beforeEach?: () => void, dt = 1 / 60) {
  for (let frame = 0; frame < frames; frame++) {
    beforeEach?.();
    world.update(dt);
  }
}
