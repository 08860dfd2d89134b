import {
  BoxCollider,
  ConvexCollider,
  shapeCast,
  shapeDistance,
  shapeManifold,
  shapeTimeOfImpact,
  SphereCollider,
} from 'clatter';
import { BoxGeometry } from 'three';
import { describe, expect, it } from 'vitest';
import { gapAlong, pointAt, Random, slid, widestGap } from './random-shapes.js';
import { expectNear, expectVector, turn, vec } from './support.js';

const ROUNDS = 300;
const unitBox = new BoxCollider({ size: vec(1, 1, 1) });

describe.each([
  ['centimetres across', 0.01, 0],
  ['a metre across', 1, 0],
  ['a hundred metres across', 100, 0],
  ['100 km from the origin', 1, 1e5],
])('random pairs of shapes, %s', (_, scale, far) => {
  const tolerance = 1e-4 * scale;
  function forEachPair(check) {
    const random = new Random(1);
    const place = (reach) => ({
      shape: random.shape(scale),
      position: random.vector(reach * scale).addScalar(far),
      quaternion: random.rotation(),
    });
    for (let round = 0; round < ROUNDS; round++) check(place(2.5), place(0.5), random);
  }
  function expectOnSurface(point, placed, normal, random) {
    expect(widestGap(pointAt(point), placed, normal, random)).toBeLessThan(100 * tolerance);
    expectNear(gapAlong(pointAt(point), placed, normal), 0, tolerance);
  }

  it('are as far apart as a search of all directions finds', () => {
    forEachPair((a, b, random) => {
      const { distance, normal, point } = shapeDistance(a, b);
      expectNear(gapAlong(a, b, normal), distance, tolerance);
      const widest = widestGap(a, b, normal, random);
      if (widest < 0) return;
      expectNear(distance, widest, tolerance);
      expectOnSurface(point, b, normal, random);
    });
  });

  it('just touch where a cast ends, and never meet if it misses', () => {
    let hits = 0;
    forEachPair((a, b, random) => {
      const direction = random.vector(scale).add(b.position).sub(a.position).normalize();
      const hit = shapeCast(a, b, direction);
      const gapAt = (distance) => shapeDistance(slid(a, direction, distance), b).distance;
      if (!hit) for (let step = 0; step < 40; step++) expect(gapAt(0.2 * step * scale)).toBeGreaterThan(-tolerance);
      else if (hit.distance === 0) expect(gapAt(0)).toBeLessThan(tolerance);
      else {
        hits++;
        // A plane that parts them there, and that the cast crosses, parts them all the way before.
        expect(hit.normal.dot(direction)).toBeLessThan(0);
        expectNear(gapAlong(slid(a, direction, hit.distance), b, hit.normal), 0, tolerance);
        expectNear(gapAt(hit.distance), 0, tolerance);
        expectOnSurface(hit.point, b, hit.normal, random);
      }
    });
    expect(hits).toBeGreaterThan(ROUNDS / 4);
  });

  it('first touch at their time of impact, as both move and turn', () => {
    let impacts = 0;
    const at = ({ shape, position, quaternion, endPosition, endQuaternion }, time) => ({
      shape,
      position: position.clone().lerp(endPosition, time),
      quaternion: quaternion.clone().slerp(endQuaternion, time),
    });
    forEachPair((first, second, random) => {
      const [a, b] = [first, second].map((placed) => ({
        ...placed,
        endPosition: random.vector(scale).addScalar(far),
        endQuaternion: random.rotation(),
      }));
      const impact = shapeTimeOfImpact(a, b);
      const gapAt = (time) => shapeDistance(at(a, time), at(b, time)).distance;
      if (impact?.time === 0) return expect(gapAt(0)).toBeLessThan(tolerance);
      for (let step = 0; step <= 20; step++)
        expect(gapAt(((impact?.time ?? 1) * step) / 20)).toBeGreaterThan(-tolerance);
      if (!impact) return;
      impacts++;
      expectNear(gapAt(impact.time), 0, tolerance);
    });
    expect(impacts).toBeGreaterThan(ROUNDS / 4);
  });
});

describe('two shapes', () => {
  it('measure from corner to corner, not along an axis', () => {
    const { distance, point, normal } = shapeDistance({ shape: unitBox, position: vec(2, 3, 3) }, { shape: unitBox });
    expectNear(distance, 3, 1e-6);
    expectVector(point, vec(0.5, 0.5, 0.5));
    expectVector(normal, vec(1, 2, 2).divideScalar(3));
  });

  it('give their depth as a negative distance', () => {
    const { distance, normal } = shapeDistance({ shape: unitBox, position: vec(0.1, 0.7, 0) }, { shape: unitBox });
    expectNear(distance, -0.3, 1e-6);
    expectVector(normal, vec(0, 1, 0));
  });

  it('do not meet beyond maxDistance', () => {
    const cast = (maxDistance) =>
      shapeCast({ shape: unitBox, position: vec(-5) }, { shape: unitBox }, vec(9), { maxDistance });
    expect([cast(4.001)?.distance, cast(3.999)]).toEqual([4, undefined]);
  });

  it('meet when a swinging rod reaches a ball', () => {
    const rod = { shape: { points: [vec(), vec(3)] }, endQuaternion: turn(vec(0, 0, 1), Math.PI / 2) };
    const impact = shapeTimeOfImpact(rod, { shape: new SphereCollider({ radius: 1 }), position: vec(0, 2, 0) });
    expectNear(impact.time, 2 / 3, 1e-4);
    expectVector(impact.point, vec(Math.sqrt(3) / 2, 1.5, 0), 1e-3);
  });

  it.each([unitBox, ConvexCollider.fromGeometry(new BoxGeometry())])(
    'touch at four corners when a $shape lies on a box',
    (shape) => {
      const manifold = (height, options?) =>
        shapeManifold({ shape, position: vec(0.5, height, 0.5) }, { shape: unitBox }, options);
      const { normal, points } = manifold(0.99);
      expectVector(normal, vec(0, 1, 0));
      expect(points).toHaveLength(4);
      for (const corner of [vec(0, 0.49, 0), vec(0.5, 0.49, 0), vec(0, 0.49, 0.5), vec(0.5, 0.49, 0.5)]) {
        expectNear(points.find(({ point }) => point.distanceTo(corner) < 1e-4)?.depth, 0.01, 1e-6);
      }
      expect(manifold(1.1)).toBeUndefined();
      expectNear(manifold(1.1, { maxDistance: 0.2 }).points[0].depth, -0.1, 1e-6);
    },
  );
});
