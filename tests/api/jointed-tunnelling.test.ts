import { Body, HingeJoint } from 'clatter';
import type { Vector3 } from 'three';
import { expect, it } from 'vitest';
import { add, box } from './props.js';
import { ball, run, vec, weightless } from './support.js';

it.each([
  [0.02, 'a post'],
  [0.02, 'the world'],
  [1, 'a post'],
  [1, 'the world'],
])('a door %d m thick stops a ball that is struck at 200 m/s, with both hinged to %s', (thickness, base) => {
  const world = weightless();
  const post = world.addBody(new Body({ type: 'static', position: vec(0, 50) }));
  function hinge(body: Body, anchor: Vector3, axis: Vector3) {
    const ends = base === 'the world' ? { bodyA: body } : { bodyA: post, bodyB: body };
    world.addJoint(new HingeJoint({ ...ends, anchor, axis }));
  }
  const door = add(world, [box(thickness, 2, 2)], { mass: 1000, position: vec(thickness / 2) });
  hinge(door, vec(thickness / 2, 0, 1), vec(0, 1));
  const bob = world.addBody(ball(0.05, { position: vec(-0.4) }));
  hinge(bob, vec(-0.4, 20), vec(0, 0, 1));
  world.addBody(ball(0.05, { position: vec(-1), velocity: vec(200) }));
  run(world, 10);
  expect(bob.position.x).toBeLessThan(0.1);
});
