import { boundsOf, castRayClosest, massOf } from 'clatter/rows';
import { describe, expect, test } from 'vitest';
import { about, BALL, CUBE, FLOOR, near, open, run, start, WEIGHTLESS } from './support.js';

const kind = (...shapes) => ({ kinds: { it: { shapes } } });

/** The row of a kind, after some steps. */
function after(steps, box3d, name, data = {}) {
  const w = start(box3d);
  const row = w.spawn(name, data);
  return { w: run(w, steps), row, data: row.data };
}

describe('geometry', () => {
  const corner = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1];

  test.each([
    [{ box: [1, 2, 3] }, 48, [0, 0, 0], [-1, -2, -3, 1, 2, 3]],
    [
      { box: [1, 2, 3], pos: [5, 0, 0], rot: about([0, 0, 1], Math.PI / 2), scale: [3, -1, 1] },
      144,
      [5, 0, 0],
      [3, -3, -3, 7, 3, 3],
    ],
    [{ sphere: { center: [1, 0, 0], radius: 2 } }, (32 / 3) * Math.PI, [1, 0, 0], [-1, -2, -2, 3, 2, 2]],
    [
      { capsule: { center1: [0, 0, 0], center2: [0, 0, 4], radius: 1 } },
      (16 / 3) * Math.PI,
      [0, 0, 2],
      [-1, -1, -1, 1, 1, 5],
    ],
    [{ hull: { points: corner }, scale: [2, 1, 1], pos: [0, 1, 0] }, 1 / 3, [0.5, 1.25, 0.25], [0, 1, 0, 2, 2, 1]],
    [{ cylinder: { height: 2, radius: 1, yOffset: 1, sides: 12 } }, 6, [0, 2, 0], [-1, 1, -1, 1, 3, 1]],
    [{ cylinder: { height: 1, radius: 1, sides: 60 } }, 30 * Math.sin(Math.PI / 30), [0, 0.5, 0], [-1, 0, -1, 1, 1, 1]],
    [{ cone: { height: 3, radius1: 2, radius2: 1, slices: 4 } }, 14, [0, 33 / 28, 0], [-2, 0, -2, 2, 3, 2]],
    [
      { compound: { hulls: [{ points: corner }, { points: corner, pos: [-1, 0, 0], rot: [0, 1, 0, 0] }] } },
      1 / 3,
      [-0.5, 0.25, 0],
      [-2, 0, -1, 1, 1, 1],
    ],
  ])('%j has its volume, centre and bounds', (shape, volume, center, bounds) => {
    const { w, row } = after(1, { ...WEIGHTLESS, ...kind(shape) }, 'it');
    expect(massOf(w, row)).toMatchObject({ mass: expect.closeTo(1000 * volume, 1), center: near(center) });
    expect(boundsOf(w, row)).toEqual(near(bounds));
  });

  test.each([2, 3])('a height field with cells 2 by %d has its corner at the origin, and its own diagonal', (depth) => {
    const heights = [0, 1, 5, 2, 0, 3];
    const shapes = [{ heightField: { asset: 'hill', scale: [2, 0.5, depth] } }];
    const assets = { hill: { heights: new Float32Array(heights), countX: 3, countZ: 2 } };
    const w = run(start({ static: [{ pos: [10, 0, 20], shapes }] }, { assets }), 1);
    const heightAt = (x, z) => castRayClosest(w, [10 + 2 * x, 9, 20 + depth * z], [0, -20, 0])?.point[1];
    expect([heightAt(0.25, 0.25), heightAt(0.5, 0.5), heightAt(0.75, 0.75), heightAt(1.75, 0.125)]).toEqual(
      near([0.375, 0.75, 0.375, 1.9375]),
    );
    expect([heightAt(-0.1, 0.5), heightAt(1, 1.1)]).toEqual([undefined, undefined]);
  });

  test('a mesh is scaled, and is refused on a dynamic body', () => {
    const assets = { ramp: { positions: [0, 1, 0, 0, 1, 1, 1, 1, 0], indices: [0, 1, 2] } };
    const mesh = { mesh: { asset: 'ramp', scale: [10, 2, 10] } };
    const w = run(start({ static: [{ shapes: [mesh] }], ...kind(mesh, CUBE) }, { assets }), 1);
    expect(castRayClosest(w, [4, 5, 4], [0, -9, 0]).point).toEqual(near([4, 2, 4]));
    w.spawn('it');
    expect(() => w.step()).toThrow(/row 2 \(it\).*cannot carry a mesh/);
  });
});

describe('mass', () => {
  const massOfKind = (entry) => {
    const { w, row } = after(1, { kinds: { it: entry } }, 'it');
    return massOf(w, row);
  };

  test('counts each density, and sensors too', () => {
    const { mass, center } = massOfKind({ shapes: [CUBE, { ...CUBE, pos: [4, 0, 0], density: 3, isSensor: true }] });
    expect([mass, ...center]).toEqual(near([4, 3, 0, 0]));
  });

  test('leaves out shapes after the last that updates it', () => {
    expect(massOfKind({ shapes: [CUBE, { ...BALL, updateBodyMass: false }] }).mass).toBeCloseTo(1, 9);
  });

  test('can be given in the form that massOf returns', () => {
    const mass = massOfKind({ shapes: [{ box: [1, 2, 3], rot: about([0, 0.6, 0.8], 1), pos: [1, 0, 0] }] });
    expect(massOfKind({ shapes: [BALL], mass })).toEqual(mass);
  });

  test('that is given alone is spread as the shapes are', () => {
    const { mass, center, inertia } = massOfKind({ shapes: [{ ...CUBE, pos: [1, 0, 0] }], mass: { mass: 6 } });
    expect([mass, ...center, ...inertia.cx]).toEqual(near([6, 1, 0, 0, 1, 0, 0]));
  });

  test('is zero unless the body is dynamic, and is needed if it is', () => {
    expect(massOfKind({ shapes: [CUBE], type: 'kinematic' }).mass).toBe(0);
    expect(() => massOfKind({ shapes: [{ ...CUBE, density: 0 }] })).toThrow('is dynamic, but weighs nothing');
  });
});

describe('a shape', () => {
  const sliding = { pos: [0, 0.5, 0], vel: [3, 0, 0] };

  test('has a friction of 0.6, which its row can replace for a while', () => {
    const { w, data } = after(12, { static: [FLOOR] }, 'cube', sliding);
    const other = w.spawn('cube', { ...sliding, pos: [0, 0.5, 5] });
    data.friction = 0;
    run(w, 12);
    expect([data.vel[0], other.data.vel[0]]).toEqual(near([1.8, 1.8], 0.05));
    delete data.friction;
    expect(run(w, 12).get(2).data.vel[0]).toBeCloseTo(0.6, 1);
  });

  test("runs its belt along its body's axes, however it is turned on that", () => {
    const belt = { box: [50, 0.5, 50], rot: about([0, 1, 0], 1), baseMaterial: { tangentVelocity: [2, 0, 0] } };
    const { data } = after(60, { static: [{ ...FLOOR, shapes: [belt] }] }, 'cube', { pos: [0, 0.5, 0] });
    expect(data.vel).toEqual(near([2, 0, 0], 0.01));
  });

  test('resists rolling', () => {
    const rolling = { ...sliding, spin: [0, 0, -6] };
    const rough = kind({ ...BALL, baseMaterial: { rollingResistance: 0.14 } });
    expect(after(60, { static: [FLOOR], ...rough }, 'it', rolling).data.vel[0]).toBeCloseTo(2, 1);
  });

  test('that is one way lets things up and holds them', () => {
    const shelf = { shapes: [{ box: [5, 0.1, 5], oneWay: [0, 1, 0] }] };
    const { data } = after(150, { static: [shelf] }, 'ball', { pos: [0, -1, 0], vel: [0, 8, 0] });
    expect(data.pos[1]).toBeCloseTo(0.6, 2);
  });

  test.each([
    [{}, {}, true],
    [{ categoryBits: 2 }, { maskBits: 1 }, false],
    [{ categoryBits: 2 ** 31 }, { maskBits: 2n ** 64n - 1n }, true],
    [{ categoryBits: 2 }, { maskBits: Number.MAX_SAFE_INTEGER }, true],
    [{ groupIndex: -1 }, { groupIndex: -1 }, false],
    [{ groupIndex: 3, maskBits: 0 }, { groupIndex: 3 }, true],
  ])('with filters %o and %o collides: %s', (ofFloor, filter, collides) => {
    const floor = { ...FLOOR, shapes: [{ ...FLOOR.shapes[0], filter: ofFloor }] };
    const { data } = after(40, { static: [floor], ...kind({ ...BALL, filter }) }, 'it', { pos: [0, 0.5, 0] });
    expect(data.pos[1] > 0).toBe(collides);
  });
});

describe.each(['entry', 'row'])("a body's %s sets", (place) => {
  function outcome(settings, data = {}, box3d = {}) {
    const w = start({ ...box3d, kinds: { it: { shapes: [CUBE], ...(place === 'entry' && settings) } } });
    const row = w.spawn('it');
    w.step();
    Object.assign(row.data, { pos: [0, 0.5, 0], vel: [0, 0, 0] }, data, place === 'row' && settings);
    return run(w, 60).get(row.id).data;
  }

  test('type', () => {
    expect(outcome({ type: 'kinematic' }, { vel: [1, 0, 0] })).toMatchObject({ pos: near([1, 0.5, 0]), awake: true });
    expect(outcome({ type: 'static' })).toMatchObject({ pos: [0, 0.5, 0], awake: false });
  });

  test('damping and gravityScale', () => {
    const { vel, spin } = outcome(
      { linearDamping: 1, angularDamping: 2, gravityScale: 0 },
      { vel: [1, 0, 0], spin: [0, 1, 0] },
    );
    expect([...vel, spin[1]]).toEqual(near([Math.exp(-1), 0, 0, Math.exp(-2)], 0.005));
  });

  test('motionLocks', () => {
    const locked = outcome({ motionLocks: { linearY: true, angularZ: true } }, { vel: [1, 0, 0], torque: [0, 0, 1] });
    expect(locked).toMatchObject({ pos: near([1, 0.5, 0]), spin: [0, 0, 0] });
  });

  test('enableSleep and sleepThreshold', () => {
    const awake = (settings, speed) => outcome(settings, { vel: [speed, 0, 0] }, WEIGHTLESS).awake;
    expect([awake({}, 0.04), awake({ enableSleep: false }, 0.04)]).toEqual([false, true]);
    expect([awake({}, 0.06), awake({ sleepThreshold: 0.1 }, 0.06)]).toEqual([true, false]);
  });

  test('allowFastRotation', () => {
    const spin = (allowFastRotation) => outcome({ allowFastRotation }, { spin: [0, 100, 0] }).spin[1];
    expect([spin(false), spin(true)]).toEqual(near([15 * Math.PI, 100], 0.1));
  });
});

describe('a row', () => {
  const asleep = () => after(60, { static: [FLOOR] }, 'cube', { pos: [0, 0.5, 0] });

  test('does not change while its body sleeps, and wakes it with an edit in place', () => {
    const { w, row, data } = asleep();
    const before = JSON.stringify(row);
    data.pos = [...data.pos];
    expect(JSON.stringify(run(w, 5).get(row.id))).toBe(before);
    data.pos[1] = 5;
    run(w, 6);
    expect(data).toMatchObject({ awake: true, vel: near([0, -1, 0]) });
  });

  test('is put to sleep and woken by awake, even along with an edit', () => {
    const { w, data } = after(5, {}, 'cube');
    Object.assign(data, { pos: [0, 9, 0], awake: false });
    run(w, 5);
    expect(data).toMatchObject({ pos: [0, 9, 0], awake: false });
    data.awake = true;
    expect(run(w, 6).get(2).data.vel).toEqual(near([0, -1, 0]));
    expect(after(5, {}, 'cube', { awake: false }).data).toMatchObject({ pos: [0, 0, 0], awake: false });
  });

  test('never writes into an array that a rule gave it', () => {
    const { w, data } = after(1, {}, 'cube');
    data.vel = data.spin = Object.freeze([1, 0, 0]);
    run(w, 6);
    expect(data).toMatchObject({ vel: near([1, -1, 0]), spin: near([1, 0, 0]) });
  });

  test('is out of the simulation while it is not enabled', () => {
    const { w, data } = after(5, WEIGHTLESS, 'cube', { enabled: false, vel: [0, 0, 6] });
    expect(data.pos).toEqual([0, 0, 0]);
    expect(castRayClosest(w, [0, 5, 0], [0, -9, 0])).toBeUndefined();
    delete data.enabled;
    expect(run(w, 10).get(2).data.pos).toEqual(near([0, 0, 1]));
  });

  test('holds a force and a torque while they are there', () => {
    const { w, data } = after(60, WEIGHTLESS, 'cube', { force: [2, 0, 0], torque: [0, 1, 0] });
    data.force = null;
    delete data.torque;
    run(w, 10);
    expect(data).toMatchObject({ vel: near([2, 0, 0]), spin: near([0, 6, 0]) });
  });

  test('applies pushes once', () => {
    const pushes = [{ impulse: [1, 0, 0] }, { impulse: [1, 0, 0], point: [0, 0.5, 0] }, { angular: [0, 0, 1] }];
    const { data } = after(9, WEIGHTLESS, 'cube', { pushes });
    expect(data).toMatchObject({ vel: near([2, 0, 0]), spin: near([0, 0, 3]) });
    expect(data).not.toHaveProperty('pushes');
  });

  test.each(['kinematic', 'dynamic'])('reaches its target in one step, if it is %s', (type) => {
    const target = { pos: [1, 2, 3], rot: about([0, 1, 0], 0.3) };
    const { w, data } = after(1, WEIGHTLESS, 'cube', { type, target });
    expect(data).toMatchObject({ pos: near(target.pos), rot: near(target.rot) });
    expect(run(w, 3).get(2).data.vel).toEqual(near([0, 0, 0]));
  });

  test('is blown by the wind on its facing area', () => {
    const speed = (wind) => after(1, WEIGHTLESS, 'cube', { wind }).data.vel[0];
    expect(speed({ wind: [10, 0, 0], drag: 2 })).toBeCloseTo((1.225 * 100) / 60, 4);
    expect(speed({ wind: [10, 0, 0], drag: 2, maxSpeed: 5 })).toBeCloseTo((1.225 * 25) / 60, 4);
  });
});

describe('outputs', () => {
  test('touching is sorted, lasts through sleep, and is absent when empty', () => {
    const w = start({ static: [FLOOR], ...kind({ ...CUBE, enableContactEvents: true }) });
    const [top, base, apart] = [
      w.spawn('cube', { pos: [0, 1.5, 0] }),
      w.spawn('it', { pos: [0, 0.5, 0] }),
      w.spawn('cube', { pos: [5, 0.5, 0] }),
    ];
    run(w, 90);
    expect([base.data.awake, base.data.touching, top.data.touching]).toEqual([false, [-1, 2], [3]]);
    expect(apart.data).not.toHaveProperty('touching');
    expect(run(open(w.toJSON()), 3).rows).toEqual(w.rows);
    w.end(top);
    expect(run(w, 1).get(base.id).data.touching).toEqual([-1]);
    base.data.pos = [0, 9, 0];
    expect(run(w, 1).get(base.id).data).not.toHaveProperty('touching');
  });

  function hitsOf(w, row, steps) {
    return Array.from({ length: steps }, () => run(w, 1).get(row.id).data.hits ?? []).flat();
  }

  test.each([1, 1.03, 1.07, 5, 5.1])('a drop from %d m is one hit', (height) => {
    const floor = { ...FLOOR, shapes: [{ ...FLOOR.shapes[0], enableHitEvents: true }] };
    const w = start({ static: [floor] });
    const hits = hitsOf(w, w.spawn('ball', { pos: [2, 0.5 + height, 0] }), 90);
    expect(hits).toMatchObject([{ with: -1, normal: near([0, 1, 0]), point: near([2, 0, 0], 0.1) }]);
    expect(Math.abs(hits[0].speed - Math.sqrt(20 * height))).toBeLessThan(0.2);
  });

  test('both bodies get a hit, each with the normal into itself', () => {
    const w = start(WEIGHTLESS);
    const [left, right] = [
      w.spawn('ball', { vel: [3, 0, 0], enableHitEvents: true }),
      w.spawn('ball', { pos: [1.02, 0, 0] }),
    ];
    w.step();
    expect(left.data.hits).toMatchObject([{ with: 3, normal: near([-1, 0, 0]), speed: expect.closeTo(3, 3) }]);
    expect(right.data.hits).toMatchObject([{ with: 2, normal: near([1, 0, 0]) }]);
  });

  test('a plank that topples on the edge that it stands on hits too', () => {
    const w = start({ static: [FLOOR], kinds: { it: { shapes: [{ box: [0.1, 1, 0.5] }], enableHitEvents: true } } });
    const hits = hitsOf(w, w.spawn('it', { pos: [0, 0.99, 0], rot: about([0, 0, 1], 0.3) }), 120);
    expect(hits[0].speed).toBeGreaterThan(4);
  });

  test('visitors need the switch on both shapes', () => {
    const zone = { type: 'static', shapes: [{ box: [9, 1, 9], isSensor: true, enableSensorEvents: true }] };
    const w = start({ static: [FLOOR], kinds: { zone, it: { shapes: [{ ...CUBE, enableSensorEvents: true }] } } });
    const { data } = w.spawn('zone');
    const rows = ['it', 'cube', 'it'].map((name, index) => w.spawn(name, { pos: [2 * index, 4 - index, 0] }));
    run(w, 120);
    expect(data.visitors).toEqual([3, 5]);
    rows.forEach((row) => w.end(row));
    w.step();
    expect(data).not.toHaveProperty('visitors');
  });
});

test('an explosion comes in the next step, by area, distance, scale and category', () => {
  const kinds = {
    half: { shapes: [{ ...CUBE, explosionScale: 0.5 }] },
    other: { shapes: [{ ...CUBE, filter: { categoryBits: 2 } }] },
  };
  const w = start({ ...WEIGHTLESS, kinds });
  const places = [
    ['cube', [2, 0, 0]],
    ['cube', [-4.5, 0, 0]],
    ['cube', [0, 6, 0]],
    ['half', [0, 0, 2]],
    ['other', [0, 0, -2]],
  ];
  const rows = places.map(([name, pos]) => w.spawn(name, { pos }));
  w.call(w.get(1), 'explode', 0, 0, 0, 3, 2, 4, 1);
  run(w, 2);
  expect(rows.map(({ data }) => Math.hypot(...data.vel))).toEqual(near([4, 2, 0, 2, 0]));
  expect(w.get(1).data).toEqual({});
  expect(() => w.call(w.get(1), 'explode', 0, 0, 0, -1, 0, 1)).toThrow('explode: radius must be a number from 0');
});
