import { Body, BoxCollider, HingeJoint } from 'clatter';
import { expect, it } from 'vitest';
import { Y } from './joint-support.js';
import { Random } from './random-shapes.js';
import { ball, cube, expectNear, GRAVITY, makeWorld, run, vec } from './support.js';

/** A crate that rides on a deck, and needs a `share` of its grip to stay there. */
function ride(kind: string, radius: number, share: number) {
  const world = makeWorld();
  const [spin, edge] = [Math.sqrt((share * 0.5 * GRAVITY) / radius), radius / 3];
  const [position, angularVelocity] = [vec(0, -edge / 2), vec(0, spin)];
  const colliders = [new BoxCollider({ size: vec(3 * radius, edge, 3 * radius) })];
  const type = kind === 'kinematic' ? kind : 'dynamic';
  const deck = world.addBody(new Body({ type, colliders, position, angularVelocity, mass: 20 }));
  if (type === 'dynamic') {
    const motor = kind === 'motorised' ? { targetVelocity: spin } : undefined;
    world.addJoint(new HingeJoint({ bodyA: deck, anchor: position, axis: Y, motor }));
  }
  const motion = { position: vec(radius, edge / 2), velocity: vec(0, 0, -spin * radius), angularVelocity };
  const crate = world.addBody(cube(edge, { mass: 5, ...motion }));
  run(world, 60);
  const start = deck.worldToLocal(crate.position.clone());
  run(world, 1200);
  return { drift: deck.worldToLocal(crate.position.clone()).distanceTo(start), pace: deck.angularVelocity.y / spin };
}

it.each(['kinematic', 'motorised', 'coasting'])('a crate keeps its place on a %s turntable', (kind) => {
  const random = new Random(1);
  for (let trial = 0; trial < 10; trial++) {
    const radius = 2 ** random.between(-3, 3);
    const { drift, pace } = ride(kind, radius, 0.6 * 2 ** random.between(-8, 0));
    expect(drift / radius).toBeLessThan(0.01);
    expect(pace).toBeLessThan(1.0001);
    expect(pace).toBeGreaterThan(0.9);
  }
});

it('a heavy crate neither creeps on a light turntable that coasts, nor brakes it', () => {
  const [world, spin] = [makeWorld(), 1.2];
  const angularVelocity = vec(0, spin);
  const colliders = [new BoxCollider({ size: vec(5, 0.1, 5) })];
  const bodyA = world.addBody(new Body({ colliders, mass: 15, position: vec(0, -0.05), angularVelocity }));
  world.addJoint(new HingeJoint({ bodyA, axis: Y }));
  const motion = { position: vec(1.5, 0.2), velocity: vec(0, 0, -1.5 * spin), angularVelocity };
  const crate = world.addBody(cube(0.4, { mass: 500, ...motion }));
  run(world, 1800);
  expect(bodyA.worldToLocal(crate.position.clone()).distanceTo(vec(1.5, 0.25))).toBeLessThan(0.002);
  expectNear(bodyA.angularVelocity.y / spin, 1, 0.02);
});

it('it is thrown off only when it needs more grip than it has', () => {
  expect(ride('kinematic', 2, 0.95).drift).toBeLessThan(0.01);
  expect(ride('kinematic', 2, 1.05).drift).toBeGreaterThan(2);
});

it('a ball circles on a turntable at two sevenths of its spin', () => {
  const world = makeWorld();
  world.addBody(cube(10, { type: 'kinematic', position: vec(0, -5), angularVelocity: vec(0, 2) }));
  const motion = { position: vec(2, 0.2), velocity: vec(0, 0, -8 / 7), angularVelocity: vec(100 / 7) };
  const rolling = world.addBody(ball(0.2, motion));
  run(world, 600);
  expectNear(rolling.position.x, 2 * Math.cos(40 / 7), 0.02);
  expectNear(rolling.position.z, -2 * Math.sin(40 / 7), 0.02);
});
