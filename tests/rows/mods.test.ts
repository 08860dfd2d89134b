import { box3dvehicle, castRayClosest, chunksAround, counters, massOf, outline } from 'clatter/rows';
import { overlapAABB, ragdoll3d, scatter3d, terrain3d } from 'clatter/rows';
import { describe, expect, test } from 'vitest';
import { about, BALL, CUBE, fixture, near, open, run, start } from './support.js';

const chunk = { count: 9, cell: 2 };
const PLAIN = { pos: [0, -1, 0], shapes: [{ box: [500, 1, 500] }] };

describe('ground', () => {
  const land = (height, more = {}, sim?) =>
    start(
      { chunk, mods: { ground: 'terrain3d', props: Object.keys(more) } },
      { mods: { terrain3d: terrain3d({ height }), ...more } },
      sim,
    );

  test('chunksAround lists each chunk within reach once, in order', () => {
    const w = land(() => 0);
    expect(chunksAround(w, [[8, 0, 8]], 7)).toEqual([[0, 0]]);
    expect(
      chunksAround(
        w,
        [
          [40, 0, 8],
          [1, 0, 8],
          [2, 0, 8],
        ],
        3,
      ),
    ).toEqual([
      [-1, 0],
      [0, 0],
      [2, 0],
    ]);
    expect(() => chunksAround(w, [[0, 0, 0]], 1e6)).toThrow(RangeError);
    expect(() => chunksAround(start(), [], 1)).toThrow('world.box3d.chunk must be an object');
  });

  test('follows its height function, with the id 0', () => {
    const height = (x, z) => 0.25 * x - 0.5 * z;
    const w = land(height);
    w.get(1).data.ground = [[-2, 3]];
    expect(castRayClosest(run(w, 1), [-21, 50, 55], [0, -200, 0])).toMatchObject({
      id: 0,
      point: near([-21, height(-21, 55), 55]),
    });
    expect(castRayClosest(w, [-15, 50, 55], [0, -200, 0])).toBeUndefined();
  });

  test('goes when it is unlisted, props and all, and what lay on it falls', () => {
    const asked = [];
    const post = {
      props: (_, [i, j]) => (asked.push([i, j]), i === 0 ? { pos: [2, 1, 2], shapes: [CUBE] } : undefined),
    };
    const w = land(() => 0, { post });
    const { data } = w.get(1);
    data.ground = [
      [0, 0],
      [1, 0],
    ];
    const cube = w.spawn('cube', { pos: [8, 0.5, 8] });
    expect([counters(run(w, 60)).bodyCount, cube.data.awake]).toEqual([4, false]);
    expect(overlapAABB(w, [1, 0.9, 1, 3, 1.1, 3])).toEqual([0]);
    data.ground.shift();
    expect(counters(run(w, 30)).bodyCount).toBe(2);
    expect(cube.data.vel[1]).toBeCloseTo(-5, 2);
    expect(asked).toEqual([
      [0, 0],
      [1, 0],
    ]);
  });

  test.each(['cube', 'ball'])('lets a %s cross borders without a bump, as it streams', (kind) => {
    const before = (row, _, w) => (w.get(1).data.ground = chunksAround(w, [row.data.pos], 3));
    const w = land(() => 1, {}, { [kind]: { before } });
    const { data } = w.spawn(kind, { pos: [-20, 1.5, -30], vel: [10, 0, 7], friction: 0 });
    const bumps = Array.from({ length: 600 }, () => run(w, 1) && Math.abs(data.vel[1]));
    expect(Math.max(...bumps)).toBeLessThan(0.02);
    expect(data.vel).toEqual(near([10, 0, 7], 0.01));
  });

  test('from a mod that nothing supplies is an error when it is first needed', () => {
    const w = run(open(fixture('crate.json')), 1);
    w.get(1).data.ground = [[0, 0]];
    expect(() => w.step()).toThrow('names the mod "terrain3d", which is not supplied');
  });

  test('names the mod that gives a bad chunk', () => {
    const w = land(() => NaN);
    w.get(1).data.ground = [[0, 1]];
    expect(() => w.step()).toThrow('terrain3d.ground(w, [0, 1]).shapes[0].heightField.heights[0] must be a number');
  });
});

test('scatter3d stands the same props in a chunk each time, on the ground, and others in each other', () => {
  const w = start({ chunk });
  const options = {
    shapes: [BALL, CUBE, { capsule: { center2: [0, 1, 0], radius: 0.1 } }],
    count: 60,
    scale: [1, 2],
    height: (x) => x / 4,
  };
  const props = (more, place) => scatter3d({ ...options, ...more }).props(w, place);
  const body = props({}, [-1, 2]);
  const middles = body.shapes.map((shape, index) => {
    const [points] = outline([body], 0, index);
    return shape.box ? points[0].map((part, axis) => (part + points[7][axis]) / 2) : points[0];
  });
  expect(middles).toHaveLength(60);
  expect(
    middles.filter(([x, y, z]) => !(x >= -16 && x < 0 && z >= 32 && z < 48 && Math.abs(y - x / 4) < 1e-9)),
  ).toEqual([]);
  expect(new Set(middles.map(([x, , z]) => `${x < -8} ${z < 40}`)).size).toBe(4);
  expect(props({}, [-1, 2])).toEqual(body);
  const spots = [props({ seed: 1 }, [-1, 2]), props({}, [2, -1]), props({}, [-1, 3]), body];
  expect(new Set(spots.map(({ shapes }) => shapes.find((shape) => shape.box).pos[0])).size).toBe(4);
  expect(props({ where: () => false }, [0, 0])).toBeUndefined();
});

test("a scene's entry wins over a mod's, a later mod over an earlier, and each row gets its own", () => {
  const making = (density) => ({
    kinds: () => ({
      bodies: Object.fromEntries(
        ['cube', 'slab'].map((kind) => [kind, (row) => ({ shapes: [{ ...CUBE, density: density * row.data.size }] })]),
      ),
    }),
  });
  const w = start({ mods: { kinds: ['early', 'late'] } }, { mods: { early: making(10), late: making(100) } });
  const rows = [
    ['cube', 1],
    ['slab', 1],
    ['slab', 2],
  ].map(([kind, size]) => w.spawn(kind, { size }));
  w.step();
  expect(rows.map((row) => massOf(w, row).mass)).toEqual(near([1, 100, 200]));
  expect(() => start({ mods: { kinds: 'absent' } }).spawn('slab')).toThrow('"absent", which is not supplied');
});

describe('box3dvehicle', () => {
  function car(options = {}, box3d = {}) {
    const w = start({ static: [PLAIN], mods: { kinds: 'box3dvehicle' }, ...box3d }, { mods: { box3dvehicle } });
    const chassis = box3dvehicle.spawn(w, { pos: [0, 0.8, 0], ...options });
    const drive = (controls, steps) => {
      box3dvehicle.drive(w, chassis, controls);
      return run(w, steps).get(chassis.id).data;
    };
    return { w, drive };
  }

  test.each([10, 3])('rests level at its ride height under a gravity of %d, on wheels of two sizes', (pull) => {
    const { w, drive } = car({ rear: { radius: 0.6 }, pos: [0, 0.95, 0] }, { gravity: [0, -pull, 0] });
    expect(drive({ brake: 1 }, 240)).toMatchObject({
      pos: near([0, 0.9, 0], 0.01),
      rot: near([0, 0, 0, 1], 0.005),
      awake: false,
    });
    expect(w.all('wheel').map(({ data }) => data.pos[1])).toEqual(near([0.45, 0.45, 0.6, 0.6], 0.01));
  });

  test('drives the way it faces up to its top speed, brakes and reverses', () => {
    const { drive } = car({ rot: about([0, 1, 0], Math.PI / 2), topSpeed: 20 });
    expect(drive({ throttle: 1 }, 420).vel).toEqual(near([0, 0, -20], 0.3));
    expect(drive({ brake: 1 }, 240).vel).toEqual(near([0, 0, 0], 0.05));
    expect(drive({ throttle: -0.2 }, 120).vel).toEqual(near([0, 0, 4], 0.1));
  });

  test('steers left round the circle that its wheelbase gives', () => {
    const { vel, spin } = car().drive({ throttle: 0.2, steer: 0.4 }, 300);
    const radius = Math.hypot(...vel) / spin[1];
    expect(radius / (2.66 / Math.tan(0.2))).toBeGreaterThan(0.9);
    expect(radius / (2.66 / Math.tan(0.2))).toBeLessThan(1.4);
  });
});

test('a ragdoll of ragdoll3d has its weight, and falls in one piece, within its limits, to rest', () => {
  const w = start({ static: [PLAIN], mods: { kinds: ['ragdoll3d'] } }, { mods: { ragdoll3d } });
  const bones = ragdoll3d.spawn(w, { pos: [0, 1, 0], rot: about([0.6, 0, 0.8], 0.5), vel: [2, 0, 1], mass: 60 });
  const joints = w.all('bonejoint');
  const worst = (name) => Math.max(...joints.map(({ data }) => data.measured[name]));
  w.step();
  expect([worst('linearSeparation'), worst('angularSeparation')]).toEqual(near([0, 0], 1e-4));
  expect(Object.values(bones).reduce((sum, bone) => sum + massOf(w, bone).mass, 0)).toBeCloseTo(60, 6);
  run(w, 600);
  expect([joints.length, counters(w).awakeBodyCount]).toEqual([10, 0]);
  expect(bones.head.data.pos[1]).toBeLessThan(0.4);
  expect(worst('linearSeparation')).toBeLessThan(0.005);
  expect(worst('angularSeparation')).toBeLessThan(0.05);
});
