import { b3, boundsOf, castMover, castRay, castRayClosest, castShape, clipVector, collideMover } from 'clatter/rows';
import { contacts, counters, massOf, outline, overlapAABB, overlapShape, page, worldOf } from 'clatter/rows';
import { pointVelocity, solvePlanes, staticAt } from 'clatter/rows';
import { describe, expect, test } from 'vitest';
import { about, BALL, CUBE, FLOOR, near, run, start, WEIGHTLESS } from './support.js';

const CUBE_POINTS = [-1, 1].flatMap((x) => [-1, 1].flatMap((y) => [-1, 1].flatMap((z) => [x, y, z])));

describe('queries', () => {
  /** Along y = 2: two cubes at x = 3, a compound at 8, a shy ball at 14, and the second static body at 20. */
  function yard() {
    const hulls = [{ points: CUBE_POINTS }, { points: CUBE_POINTS, pos: [2, 0, 0] }];
    const kinds = {
      pair: { shapes: [{ compound: { hulls } }] },
      shy: { shapes: [{ ...BALL, filter: { categoryBits: 2, maskBits: 4 } }] },
    };
    const w = start({ static: [FLOOR, { pos: [20, 2, 0], shapes: [CUBE] }], kinds });
    for (const [kind, x] of [
      ['cube', 3],
      ['cube', 3],
      ['pair', 8],
      ['shy', 14],
    ])
      w.spawn(kind, { type: 'static', pos: [x, 2, 0] });
    return run(w, 1);
  }
  const ids = (hits) => hits.map((hit) => hit.id);

  test('a ray meets each shape once, nearest first, and equals by id', () => {
    const w = yard();
    expect(ids(castRay(w, [0, 2, 0], [25, 0, 0]))).toEqual([2, 3, 4, 5, -2]);
    expect(castRayClosest(w, [0, 2, 0], [25, 0, 0])).toEqual({
      id: 2,
      point: near([2.5, 2, 0]),
      normal: [-1, 0, 0],
      fraction: expect.closeTo(0.1, 6),
    });
    expect(castRayClosest(w, [0, 2, 0], [2, 0, 0])).toBeUndefined();
    expect(castRay(w, [0, 2, 0], [0, 0, 0])).toEqual([]);
  });

  test('the closest skips what it starts in', () => {
    expect(castRayClosest(yard(), [3, 2, 0], [0, -5, 0]).id).toBe(-1);
  });

  test('a filter must match both ways', () => {
    const found = (filter) => ids(castRay(yard(), [12, 2, 0], [4, 0, 0], filter));
    expect([{ maskBits: 2 }, { maskBits: 1 }, { categoryBits: 4 }, { categoryBits: 1 }].map(found)).toEqual([
      [5],
      [],
      [5],
      [],
    ]);
  });

  test('shapes are swept and overlapped', () => {
    const w = yard();
    const hits = castShape(w, [0, 2, 0], [0, 0, 0, 1, 0, 0], 0.5, [10, 0, 0]);
    expect(ids(hits)).toEqual([2, 3, 4]);
    expect(hits.map((hit) => hit.fraction)).toEqual(near([0.1, 0.1, 0.55]));
    expect(overlapShape(w, [9, 1, 0], [0, 0, 0], 1.5)).toEqual([-1, 4]);
    expect(overlapAABB(w, [0, 1, -1, 13.6, 3, 1])).toEqual([2, 3, 4, 5]);
  });

  test('see the world as the last step left it', () => {
    const w = yard();
    w.get(2).data.pos = [3, 9, 0];
    expect(overlapAABB(w, [2, 1, -1, 4, 3, 1])).toEqual([2, 3]);
    expect(overlapAABB(run(w, 1), [2, 1, -1, 4, 3, 1])).toEqual([3]);
  });

  test('name a bad argument', () => {
    expect(() => castRay(yard(), [0, 0], [1, 0, 0])).toThrow('castRay: origin must be [x, y, z]');
    expect(() => overlapShape(yard(), [0, 0, 0], [[0, 0, 0]], 1)).toThrow('overlapShape: points[0] must be a number');
  });
});

test('a mover is stopped, finds its planes, and slides along them', () => {
  const zone = { shapes: [{ box: [1, 9, 9], isSensor: true }], pos: [2, 0, 0] };
  const w = run(start({ static: [FLOOR, { pos: [6, 0, 0], shapes: [{ box: [1, 9, 9] }] }, zone] }), 1);
  const mover = { center1: [0, 0.5, 0], center2: [0, 1.5, 0], radius: 0.5 };
  expect(castMover(w, [0, 0, 0], mover, [9, 0, 0])).toBeCloseTo(0.5, 2);

  const found = collideMover(w, [4.6, -0.05, 0], mover);
  expect(found).toMatchObject([
    { id: -2, normal: near([-1, 0, 0]), offset: expect.closeTo(0.1, 4) },
    { id: -1, normal: near([0, 1, 0]), offset: expect.closeTo(0.05, 4), point: near([0, 0.05, 0]) },
  ]);
  const planes = found.map((plane) => ({ plane, pushLimit: 3.4e38, push: 0, clipVelocity: plane.id === -2 }));
  expect(solvePlanes([1, -1, 1], planes)).toEqual({ delta: near([-0.095, 0.045, 1]), iterationCount: 2 });
  expect(planes.map((plane) => plane.push)).toEqual(near([1.095, 1.045]));
  expect(clipVector([1, -1, 1], planes)).toEqual(near([0, -1, 1]));
});

describe('a body', () => {
  test('has contacts that carry its weight, with the normal from a to b', () => {
    const w = start({ static: [FLOOR] });
    const cube = w.spawn('cube', { pos: [0, 0.5, 0], enableSleep: false, force: [2, 0, 0] });
    const [contact, ...others] = contacts(run(w, 30), cube);
    const [{ normal, points, frictionImpulse }] = contact.manifolds;
    const isB = contact.b === cube.id;
    expect([contact.with, others, [contact.a, contact.b].sort()]).toEqual([-1, [], [-1, 2]]);
    expect(normal).toEqual(near([0, isB ? 1 : -1, 0]));
    expect(Math.abs(frictionImpulse[0])).toBeCloseTo(2 / 240, 4);
    expect(points.reduce((sum, point) => sum + point.totalNormalImpulse, 0)).toBeCloseTo(10 / 60, 3);
    expect(points.map((point) => point[isB ? 'anchorB' : 'anchorA'].map(Math.abs))).toEqual(
      Array(4).fill(near([0.5, 0.5, 0.5])),
    );
    expect(new Set(points.map((point) => point.persisted && point.featureId)).size).toBe(4);
  });

  test('has an inertia, bounds, and a velocity at each point', () => {
    const w = start(WEIGHTLESS);
    const ball = w.spawn('ball', { vel: [60, 0, 0], spin: [0, 0, 2] });
    expect(() => massOf(run(start(), 1), ball)).toThrow('has no body');
    w.step();
    expect(massOf(w, ball).inertia.cy).toEqual(near([0, Math.PI / 60, 0], 1e-9));
    expect(boundsOf(w, ball)).toEqual(near([0.5, -0.5, -0.5, 1.5, 0.5, 0.5]));
    expect(pointVelocity(w, ball, [1, 3, 0])).toEqual(near([54, 0, 0]));
  });
});

test('counters count', () => {
  const w = start({ static: [FLOOR], joints: { weld: { type: 'filter' } }, kinds: { two: { shapes: [CUBE, BALL] } } });
  w.spawn('cube', { pos: [0, 0.5, 0] });
  w.spawn('cube', { pos: [0, 1.5, 0] });
  w.spawn('two', { pos: [9, 50, 0] });
  w.spawn('weld', { a: -1, b: 4 });
  const { byteCount, ...counts } = counters(run(w, 90));
  expect(worldOf(w).bodies).toHaveLength(counts.bodyCount);
  expect(counts).toEqual({
    bodyCount: 4,
    shapeCount: 5,
    contactCount: 2,
    jointCount: 1,
    islandCount: 2,
    awakeBodyCount: 1,
  });
  expect(byteCount).toBeGreaterThan(1000);
});

test('staticAt asks of plain boxes, spheres and capsules, without their surfaces', () => {
  const capsule = { center1: [0, 0, 0], center2: [0, 4, 0], radius: 1 };
  const { world } = start({
    static: [
      { rot: about([0, 1, 0], Math.PI / 2), shapes: [{ box: [4, 1, 1] }] },
      { pos: [10, 0, 0], shapes: [{ sphere: { center: [0, 9, 0], radius: 1 } }, { capsule }] },
      { pos: [20, 0, 0], shapes: [{ box: [1, 1, 1], pos: [0, 0, 0] }, { rock: { radius: 1 } }] },
    ],
  });
  const inside = [
    [0, 0, 3],
    [10, 9.9, 0],
    [10.9, 2, 0],
    [10, -0.9, 0],
  ];
  const outside = [
    [3, 0, 0],
    [0, 1, 0],
    [10, 10, 0],
    [11, 2, 0],
    [10.9, 4.9, 0],
    [20, 0, 0],
  ];
  expect(inside.filter((point) => !staticAt(world, point))).toEqual([]);
  expect(outside.filter((point) => staticAt(world.box3d, point))).toEqual([]);
});

describe('outline', () => {
  const of = (shape, from?) => outline([{ pos: [10, 0, 0], rot: [0, 1, 0, 0], shapes: [shape] }], 0, 0, from);

  test('gives a sphere seven points, and a capsule both of its', () => {
    const [points] = of({ sphere: { center: [1, 0, 0], radius: 2 } });
    expect(points).toEqual([
      [9, 0, 0],
      [11, 0, 0],
      [7, 0, 0],
      [9, 2, 0],
      [9, -2, 0],
      [9, 0, 2],
      [9, 0, -2],
    ]);
    expect(of({ capsule: { center2: [0, 1, 0], radius: 1 } })[0]).toHaveLength(14);
  });

  test("gives each hull's vertices", () => {
    const points = [...CUBE_POINTS, 0, 0, 0];
    const shapes = [
      { hull: { points } },
      { compound: { hulls: [{ points }, { points }] } },
      CUBE,
      { cone: { height: 1, radius1: 1, slices: 5 } },
      { cylinder: { height: 1, radius: 1, sides: 100 } },
    ];
    expect(shapes.map((shape) => of(shape).map((group) => group.length))).toEqual([[8], [8, 8], [8], [6], [200]]);
  });

  test("winds a rock's points by the golden ratio", () => {
    const expected = Array.from({ length: 10 }, (_, index) => {
      const [z, angle] = [1 - (2 * index + 1) / 10, (4 * Math.PI * index) / (1 + Math.sqrt(5))];
      const across = Math.sqrt(1 - z * z);
      return near([10 - 2 * across * Math.cos(angle), 2 * across * Math.sin(angle), -2 * z], 1e-13);
    });
    expect(of({ rock: { radius: 2 } })).toEqual([expected]);
  });

  test("gives a mesh's triangles and a height field's bounds, from assets", () => {
    const mesh = { positions: [0, 0, 0, 1, 0, 0, 0, 0, 1], indices: [0, 1, 2, 2, 1, 0] };
    const w = start({}, { assets: { mesh, field: { heights: [1, 2, 3, 4], countX: 2, countZ: 2 } } });
    expect(of({ mesh: { asset: 'mesh' } }, w)[1]).toEqual([
      [10, 0, -1],
      [9, 0, 0],
      [10, 0, 0],
    ]);
    const [corners] = of({ heightField: { asset: 'field', scale: [2, 2, 3] } }, page(w));
    expect([corners.length, corners[0], corners[7]]).toEqual([8, [10, 2, 0], [8, 8, -3]]);
    expect(() => of({ mesh: { asset: 'mesh' } })).toThrow('options.assets lacks');
  });
});

describe('b3', () => {
  const DOT = [0, 0, 0];
  const at = (x) => ({ pos: [x, 0, 0], rot: [0, 0, 0, 1] });

  test('measures distance, with radii or without', () => {
    expect(b3.b3ShapeDistance(CUBE_POINTS, 0.5, DOT, 1, at(5), true)).toEqual({
      distance: expect.closeTo(2.5, 4),
      pointA: near([1.5, 0, 0]),
      pointB: near([4, 0, 0]),
      normal: near([1, 0, 0]),
    });
    expect(b3.b3ShapeDistance(CUBE_POINTS, 0.5, DOT, 1, at(5), false).distance).toBeCloseTo(4, 4);
    expect(b3.b3ShapeDistance(CUBE_POINTS, 0, DOT, 1, at(1.5), true).distance).toBe(0);
  });

  test('casts, up to a fraction', () => {
    const cast = (maxFraction) => b3.b3ShapeCast(CUBE_POINTS, 0, DOT, 1, at(6), [-10, 0, 0], maxFraction);
    expect(cast(1)).toEqual({
      hit: true,
      fraction: expect.closeTo(0.4, 3),
      point: near([1, 0, 0]),
      normal: near([1, 0, 0]),
    });
    expect(cast(0.3).hit).toBe(false);
  });

  test('finds the time of impact of a bar that swings about its end', () => {
    const swing = { localCenter: [-2, 0, 0], c1: DOT, c2: DOT, q1: [0, 0, 0, 1], q2: about([0, 0, 1], Math.PI / 2) };
    const impact = (maxFraction) =>
      b3.b3TimeOfImpact([-2, 0, 0, 2, 0, 0], 0, DOT, 1, swing, { c1: [0, 2, 0] }, maxFraction);
    expect(impact(1).fraction).toBeCloseTo(2 / 3, 2);
    expect(impact(0.5)).toMatchObject({ hit: false, fraction: 0.5 });
  });

  const sphere = { center: DOT, radius: 1 };
  const capsule = { center1: [0, -0.5, 0], center2: [0, 0.5, 0], radius: 1 };
  const hull = { points: CUBE_POINTS };

  test.each([
    ['b3CollideSpheres', sphere, sphere, 1],
    ['b3CollideCapsuleAndSphere', capsule, sphere, 1],
    ['b3CollideHullAndSphere', hull, sphere, 1],
    ['b3CollideCapsules', capsule, capsule, 2],
    ['b3CollideHullAndCapsule', hull, capsule, 2],
    ['b3CollideHulls', hull, hull, 4],
  ])('%s', (name, a, b, count) => {
    const { normal, points, pointCount } = b3[name](a, b, at(1.9));
    expect([normal, pointCount]).toEqual([near([1, 0, 0]), count]);
    expect(points.map(({ point, separation }) => [point[0], separation])).toEqual(
      Array(count).fill(near([0.95, -0.1])),
    );
    expect(b3[name](a, b, at(3)).points).toEqual([]);
  });
});
