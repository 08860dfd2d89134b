// Hulls whose undersides are nearly flat, as those of sculpts and scans are.
import { ConvexCollider, PlaneCollider } from 'clatter';
import { BoxGeometry, type Vector3 } from 'three';
import { expect, it } from 'vitest';
import { times } from '../../bench/scenes/math.js';
import { add, minimalStandard } from './props.js';
import { addStatic, expectVector, makeWorld, run, turn, vec } from './support.js';

function expectToRest(points: Vector3[]) {
  const world = makeWorld();
  addStatic(world, new PlaneCollider());
  const body = add(world, [new ConvexCollider({ points })], { position: vec(0, 0.5), quaternion: turn(vec(1), 0.3) });
  run(world, 600);
  const rest = body.position.clone();
  run(world, 60);
  expect(body.isSleeping).toBe(true);
  expectVector(body.position, rest);
  expect(Math.min(...points.map((point) => body.pointToWorld(point).y))).toBeGreaterThan(-0.001);
}

it('a slab with one corner 1 mm up falls asleep, under 1 mm deep', () => {
  const corners = [-0.5, 0.5].flatMap((x) => [0, 0.1].flatMap((y) => [vec(x, y, -0.5), vec(x, y, 0.5)]));
  corners[5].y = 0.001;
  expectToRest(corners);
});

it('bricks whose vertices are up to half a millimetre out fall asleep, under 1 mm deep', () => {
  const next = minimalStandard(20261);
  const vertices = new BoxGeometry(1, 0.4, 0.6, 4, 4, 4).attributes.position;
  const error = () => vec(next(), next(), next()).subScalar(0.5).multiplyScalar(0.001);
  for (let brick = 0; brick < 10; brick++) {
    expectToRest(times(vertices.count, (n) => vec().fromBufferAttribute(vertices, n).add(error())));
  }
});

it('vases on small bases do not go on whirling', () => {
  const [world, next] = [makeWorld(), minimalStandard(5)];
  addStatic(world, new PlaneCollider());
  const ring = (count: number, radius: number, y: number) =>
    times(count, (n) => vec(radius, y).applyAxisAngle(vec(0, 1), (2 * Math.PI * (n + 0.5 * next())) / count));
  const vases = times(300, (n) => {
    const radius = 0.05 * 5 ** next();
    const [base, height] = [radius * (0.15 + 0.3 * next()), radius * (1 + 2.5 * next())];
    const points = [...ring(3 + (n % 6), base, 0), ...ring(8, radius, height / 2), ...ring(8, base, height)];
    return add(world, [new ConvexCollider({ points })], {
      position: vec(4 * n, 0.002),
      quaternion: turn(vec(1), 0.01),
    });
  });
  run(world, 480);
  const standing = vases.filter((vase) => vase.directionToWorld(vec(0, 1)).y > 0.99);
  expect(standing.length).toBeGreaterThan(250);
  expect(standing.filter((vase) => !vase.isSleeping).length).toBe(0);
});
