import { ConvexCollider, MeshCollider } from 'clatter';
import { BoxGeometry } from 'three';
import { expect, it } from 'vitest';
import { addStatic, ball, run, vec, weightless } from './support.js';

const geometry = new BoxGeometry(4, 4, 4);

it.each([
  ['hull', () => ConvexCollider.fromGeometry(geometry, { sensor: true })],
  ['closed mesh', () => new MeshCollider({ geometry, sensor: true })],
])('a ball that flies through a %s enters it once and leaves it once', (_, make) => {
  const world = weightless();
  addStatic(world, make());
  world.addBody(ball(0.25, { position: vec(-4, 0.3, 0.2), velocity: vec(4) }));
  const log: string[] = [];
  world.on('sensorEnter', () => log.push('enter'));
  world.on('sensorExit', () => log.push('exit'));
  run(world, 120);
  expect(log).toEqual(['enter', 'exit']);
});
