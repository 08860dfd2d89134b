// Bodies that start inside each other.
import type { Collider } from 'clatter';
import { expect, it } from 'vitest';
import { times } from '../../bench/scenes/math.js';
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
