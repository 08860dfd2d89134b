// Bodies that start inside each other.
import { type Collider, CylinderCollider, shapeDistance } from 'clatter';
import { Quaternion } from 'three';
import { expect, it } from 'vitest';
import { times } from '../../bench/scenes/math.js';
import { Dice } from '../../bench/scenes/random/dice.js';
import { add, anyTurn, box, random, topSpeed } from './props.js';
import { ball, cube, makeWorld, run, vec, weightless } from './support.js';

it.each([8, 9, 40])('%i pellets of 1 g inside a crate of 10 t give it no speed', (count) => {
  const world = weightless();
  const crate = world.addBody(cube(2, { mass: 10_000 }));
  for (let n = 0; n < count; n++) {
    world.addBody(ball(0.02, { mass: 0.001, position: vec(0.1 * ((n % 7) - 3), 0.1 * Math.floor(n / 7)) }));
  }
  run(world, 60);
  expect(crate.velocity.length()).toBeLessThan(0.001);
});

it('three tangled chairs come apart at under twice the push-out speed', () => {
  const legs = [-0.2, 0.2].flatMap((x) => [-0.2, 0.2].map((z) => box(0.03, 0.45, 0.03, { offset: vec(x, -0.22, z) })));
  const chair = [box(0.45, 0.03, 0.45), box(0.45, 0.5, 0.03, { offset: vec(0, 0.25, 0.21) }), ...legs];
  const speeds = times(30, (trial) => {
    const [world, next] = [weightless(), random(977 * (trial + 1))];
    const pose = () => ({ position: vec(next(), next(), next()).multiplyScalar(0.3), quaternion: anyTurn(next) });
    return topSpeed(
      world,
      300,
      times(3, () => add(world, chair, pose())),
    );
  });
  expect(Math.max(...speeds)).toBeLessThan(6);
});

const THIN_THINGS = {
  brackets: (size, thickness) => [
    box(size, thickness, size),
    box(thickness, size, size, { offset: vec(size / 2, size / 2) }),
  ],
  discs: (size, thickness) => [new CylinderCollider({ radius: size / 2, height: thickness })],
};

it.each(Object.entries(THIN_THINGS))('thin %s at nearly one pose part at under the push-out speed', (_, make) => {
  const dice = new Dice(3);
  const speeds = times(20, () => {
    const world = makeWorld({ gravity: vec(), timestep: 1 / dice.pick([60, 120]) });
    const [colliders, play] = [make(dice.between(0.3, 2), dice.scale(0.003, 0.03)), dice.pick([0, 0.1])];
    const pose = () => ({ quaternion: anyTurn(dice.next).slerp(new Quaternion(), 1 - play / Math.PI) });
    const bodies = times(dice.pick([2, 3, 8]), () => add(world, colliders, pose()));
    return topSpeed(world, 120, bodies);
  });
  expect(Math.max(...speeds)).toBeLessThan(3);
});

it('crossed boards are out of each other before they sleep, even at 30 Hz', () => {
  const dice = new Dice(1);
  for (let trial = 0; trial < 30; trial++) {
    const [world, size] = [makeWorld({ gravity: vec(), timestep: 1 / 30 }), dice.between(0.5, 2)];
    const shape = box(size, dice.between(0.005, 0.04), 0.7 * size);
    const pose = () => ({
      position: vec(dice.next(), dice.next()).multiplyScalar(0.1),
      quaternion: anyTurn(dice.next),
    });
    const boards = times(2, () => add(world, [shape], pose()));
    run(world, 120);
    const [a, b] = boards.map(({ position, quaternion }) => ({ shape, position, quaternion }));
    expect(shapeDistance(a, b).distance).toBeGreaterThan(-0.002);
  }
});

it('a crowd of plates makes about as many manifolds as a crowd of cubes', () => {
  function manifoldsOf(collider: Collider) {
    const [world, next] = [makeWorld(), random(1)];
    for (let count = 0; count < 300; count++) {
      add(world, [collider], {
        position: vec(0.3 * next(), 2 + 0.3 * next(), 0.3 * next()),
        quaternion: anyTurn(next),
      });
    }
    run(world, 6);
    return world.stats.manifolds;
  }
  expect(manifoldsOf(box(1, 0.02, 1))).toBeLessThan(3 * manifoldsOf(box(0.5, 0.5, 0.5)));
});
