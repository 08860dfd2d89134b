// Bodies that are small for their load, which rely on the extra substeps that the world gives them.
import { Body, BoxCollider, ConeTwistJoint, CylinderCollider, type World } from 'clatter';
import { describe, expect, it } from 'vitest';
import { random, times } from '../../bench/scenes/math.js';
import { trace } from './joint-support.js';
import { addFloor, ball, bySolver, cube, expectNear, GRAVITY, makeWorld, run, turn, vec } from './support.js';

const die = () => cube(0.016, { mass: 0.005 });
const coin = () => new Body({ colliders: [new CylinderCollider({ radius: 0.02, height: 0.003 })] });

/** Stands bodies of one height on each other, on a floor. */
function stack(bodies: Body[], height: number) {
  const world = makeWorld();
  addFloor(world);
  bodies.forEach((body, level) => world.addBody(body).position.set(0, (level + 0.5) * height, 0));
  return world;
}

/** Kinetic and potential, in joules. */
function energyOf(world: World) {
  const energies = world.bodies
    .filter((body) => body.isDynamic)
    .map(({ mass, position, velocity, angularVelocity, worldInverseInertia }) => {
      const momentum = angularVelocity.clone().applyMatrix3(worldInverseInertia.clone().invert());
      return mass * (GRAVITY * position.y + velocity.lengthSq() / 2) + momentum.dot(angularVelocity) / 2;
    });
  return energies.reduce((sum, energy) => sum + energy);
}

describe('dice and coins at their real size', () => {
  it('stacks five dice', () => {
    const dice = times(5, die);
    run(stack(dice, 0.016), 300);
    expectNear(dice[4].position.y, 0.072, 0.001);
  });

  it('stacks ten coins', () => {
    const coins = times(10, coin);
    run(stack(coins, 0.003), 600);
    expectNear(coins[9].position.y, 0.0285, 0.001);
  });

  it.each(times(20, (seed) => seed))('brings throw %d of a die to rest on a face', (seed) => {
    const next = random(7919 * seed + 1);
    const direction = () => vec(next() - 0.5, next() - 0.5, next() - 0.5).normalize();
    const world = makeWorld();
    addFloor(world);
    const thrown = world.addBody(die());
    thrown.setPose(vec(0, 0.2, 0), turn(direction(), 2 * Math.PI * next()));
    thrown.velocity.copy(direction().setY(0).normalize());
    thrown.angularVelocity.copy(direction().multiplyScalar(20));
    run(world, 300);
    expect(thrown.isSleeping).toBe(true);
    expectNear(thrown.position.y, 0.008, 0.0005);
  });
});

describe.each([
  ['five dice', 0.016, () => times(5, die)],
  ['ten coins', 0.003, () => times(10, coin)],
  ['a crate under 100 times its mass', 1, () => [cube(1, { mass: 10 }), cube(1, { mass: 1000 })]],
  ['a crate under 1,000 times its mass', 1, () => [cube(1, { mass: 1 }), cube(1, { mass: 1000 })]],
  ['a brick under 100 times its mass', 0.1, () => [cube(0.1, { mass: 0.1 }), cube(0.1, { mass: 10 })]],
  ['light and heavy crates in turn', 0.5, () => times(6, (level) => cube(0.5, { mass: level % 2 ? 100 : 2 }))],
])('a stack of %s', (_, height, makeBodies) => {
  it('falls asleep standing', () => {
    const bodies = makeBodies();
    const world = stack(bodies, height);
    run(world, 300);
    expect(world.stats.awakeBodies).toBe(0);
    expectNear(bodies.at(-1)!.position.y / height, bodies.length - 0.5, 0.05);
  });

  it('gains no energy while it is kept awake', () => {
    const bodies = makeBodies();
    for (const body of bodies) body.canSleep = false;
    const world = stack(bodies, height);
    const start = energyOf(world);
    // XPBD recoils from the give of its first steps, before the extra substeps have come.
    run(world, bySolver(0, 30));
    const energies = trace(world, 1800, () => energyOf(world) / start);
    expect(Math.max(...energies)).toBeLessThanOrEqual(1 + 1e-4);
  });
});

describe('a chain of twenty 1 kg links, let go level', () => {
  it.each([20, 200, 1000])('gains no energy as it swings %d kg for a minute', (mass) => {
    const world = makeWorld();
    const colliders = [new BoxCollider({ size: vec(0.4, 0.05, 0.05) })];
    const links = times(20, (index) => new Body({ colliders, mass: 1, position: vec(0.5 * index + 0.25) }));
    let bodyA = world.addBody(ball(0.05, { type: 'static' }));
    [...links, ball(0.5, { mass, position: vec(10.55) })].forEach((bodyB, index) => {
      world.addBody(bodyB);
      world.addJoint(new ConeTwistJoint({ bodyA, bodyB, anchor: vec(0.5 * index), collideConnected: false }));
      bodyA = bodyB;
    });
    // It starts with none, and this is what its fall releases.
    const released = GRAVITY * (20 * 5 + mass * 10.55);
    const energies = trace(world, 3600, () => energyOf(world) / released);
    expect(Math.max(...energies)).toBeLessThanOrEqual(0.001);
  });
});
