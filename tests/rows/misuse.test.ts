import { PhysicsError } from 'clatter';
import { box3dvehicle, boundsOf, chunksAround, counters, gravity, page, ragdoll3d } from 'clatter/rows';
import { scatter3d, staticAt, terrain3d } from 'clatter/rows';
import { Object3D } from 'three';
import { describe, expect, test } from 'vitest';
import { CUBE, FLOOR, near, open, run, start, WEIGHTLESS } from './support.js';

const WELD = { joints: { weld: { type: 'weld' } } };
const BLAST = ['explode', -2, 0, 0, 5, 1, 1] as const;

function expectRefusal(call, message) {
  expect(call).toThrow(PhysicsError);
  expect(call).toThrow(message);
}

describe('a refusal names', () => {
  test('a kind that is no string, and a row that is none', () => {
    const w = run(start(), 1);
    expectRefusal(() => w.spawn(Object.create(null)), 'Rows.spawn: kind must be a string');
    expectRefusal(() => boundsOf(w, { id: 2, kind: Symbol() }), 'boundsOf: row must be a row');
  });

  test('what a mod is given in place of the rows or a chunk', () => {
    const w = start({ chunk: { count: 2, cell: 1 } });
    expectRefusal(() => box3dvehicle.spawn({ pos: [0, 1, 0] }), 'box3dvehicle.spawn: w must be what boot returned');
    expectRefusal(() => box3dvehicle.drive(null), 'box3dvehicle.drive: w must be what boot returned');
    expectRefusal(() => ragdoll3d.spawn(), 'ragdoll3d.spawn: w must be what boot returned');
    expectRefusal(() => terrain3d({ height: () => 0 }).ground(w, [NaN, 0]), 'terrain3d: chunk[0] must be a whole');
    expectRefusal(() => scatter3d({ shapes: [CUBE], count: 1 }).props(w, {}), 'scatter3d: chunk must be [i, j]');
  });

  test("the row for which a mod's entry is wrong", () => {
    const kinds = () => ({
      bodies: { sized: ({ data }) => ({ shapes: [data.shape] }) },
      joints: { tie: () => ({ type: 'knot' }) },
    });
    const w = start({ static: [FLOOR], mods: { kinds: 'own' } }, { mods: { own: { kinds } } });
    const { data } = w.spawn('sized', { shape: { box: [1, 1] } });
    expect(() => w.step()).toThrow('own.kinds(w).bodies.sized(row 2).shapes[0].box must be');
    data.shape = { mesh: { asset: 'lost' } };
    expect(() => w.step()).toThrow('own.kinds(w).bodies.sized(row 2).shapes[0].mesh.asset is "lost"');
    data.shape = CUBE;
    w.spawn('tie', { a: -1, b: 2 });
    expect(() => w.step()).toThrow('own.kinds(w).joints.tie(row 3).type must be');
  });

  test('the row whose body is too heavy', () => {
    const w = start({ kinds: { planet: { shapes: [{ sphere: { radius: 1e6 } }] } } });
    w.spawn('planet');
    expectRefusal(() => w.step(), "row 2 (planet): Body: the body's mass must be from");
  });

  test('data that is no object, which a restore replaces', () => {
    const w = start();
    const [world] = w.rows;
    const saved = w.save();
    world.data = null;
    for (const call of [
      () => w.step(),
      () => w.save(),
      () => w.toJSON(),
      () => w.call(world, ...BLAST),
      () => gravity(w),
    ]) {
      expectRefusal(call, 'row 1 (box3d): data must be an object, but is null.');
    }
    w.restore(saved);
    expect(world.data).toStrictEqual({});
    world.data = new Map();
    w.restore(saved);
    expect(world.data).toStrictEqual({});
  });

  test('explosions that are no array', () => {
    const w = start();
    w.rows[0].data.explosions = 'none';
    expectRefusal(() => w.call(w.rows[0], ...BLAST), 'row 1 (box3d): data.explosions must be an array');
  });

  test('a world whose physics has been taken away', () => {
    const w = start();
    w.world.box3d.kinds = null;
    expectRefusal(() => w.spawn('cube'), '"cube", which has no prefab, entry or rules');
    w.world.box3d = undefined;
    for (const call of [
      () => w.spawn('cube'),
      () => gravity(w),
      () => chunksAround(w, [], 1),
      () => staticAt(w.world, [0, 0, 0]),
    ]) {
      expectRefusal(call, 'world.box3d must be an object, but is undefined.');
    }
  });
});

test('controls that are refused for one wheel reach no other', () => {
  const w = start({ mods: { kinds: 'box3dvehicle' } }, { mods: { box3dvehicle } });
  const car = box3dvehicle.spawn(w);
  w.all('wheel')[3].data.radius = -1;
  const before = JSON.stringify(w.rows);
  expect(() => box3dvehicle.drive(w, car, { throttle: 1 })).toThrow('data.radius must be');
  expect(JSON.stringify(w.rows)).toBe(before);
});

test('a row that a mod spawns while it is asked for its kinds has an id of its own', () => {
  const kinds = (w) => (w.spawn('cube'), { bodies: { gadget: () => ({ shapes: [CUBE] }) } });
  const w = start({ mods: { kinds: 'own' } }, { mods: { own: { kinds } } });
  w.spawn('gadget');
  expect(w.rows.map(({ id, kind }) => `${id} ${kind}`)).toEqual(['1 box3d', '2 cube', '3 gadget']);
});

describe.each(['ground', 'kinds', 'body', 'joint'])("a mod's %s function takes the data of", (culprit) => {
  const NAMES = ['box3d', 'cube', 'weld', 'gadget', 'tie', 'ball'];

  function sabotage(kind, harm) {
    let victim;
    const strike = (job, answer) => {
      if (job === culprit && victim) harm(w, victim);
      if (job === culprit) victim = undefined;
      return answer;
    };
    const bodies = { gadget: ({ data }) => strike('body', { shapes: [data.shape] }) };
    const joints = { tie: () => strike('joint', { type: 'weld' }) };
    const own = { ground: () => strike('ground', FLOOR), kinds: () => strike('kinds', { bodies, joints }) };
    const w = start({ static: [FLOOR], mods: { ground: 'own', kinds: 'own' }, ...WELD }, { mods: { own } });
    w.spawn('weld', { a: -1, b: w.spawn('cube', { pos: [5, 2, 0] }).id });
    w.step();
    w.spawn('tie', { a: -1, b: w.spawn('gadget', { pos: [-5, 2, 0], shape: CUBE }).id });
    const ball = w.spawn('ball', { pos: [0, 9, 0] });
    w.rows[0].data.ground = [[0, 0]];
    const [row] = w.all(kind);
    victim = row;
    return { w, row, ball: ball.data };
  }

  test.each(NAMES)('a %s, which is refused before anything moves', (kind) => {
    const { w, row, ball } = sabotage(kind, (_, row) => (row.data = null));
    const { data } = row;
    const refusal = new PhysicsError(`row ${row.id} (${kind}): data must be an object, but is null.`);
    expect(() => w.step()).toThrow(refusal);
    row.data = data;
    w.step();
    expect([ball.vel, counters(w).jointCount]).toEqual([near([0, -10 / 60, 0]), 2]);
  });

  test('a row that it ends, which stops only that step', () => {
    const { w, ball } = sabotage('cube', (w, row) => (w.end(row), (row.data = null)));
    expect(() => w.step()).toThrow(new PhysicsError('row 2 (cube): data must be an object, but is null.'));
    w.step();
    expect([ball.vel, counters(w).jointCount]).toEqual([near([0, -10 / 60, 0]), 1]);
  });
});

test('a joint whose entry has been removed lets go when its ends change', () => {
  const w = start({ static: [FLOOR], ...WELD });
  const [first, second] = [w.spawn('cube', { pos: [0, 2, 0] }), w.spawn('cube', { pos: [5, 2, 0] })];
  const joint = w.spawn('weld', { a: -1, b: first.id });
  w.step();
  delete w.world.box3d.joints.weld;
  expect(counters(run(w, 1)).jointCount).toBe(1);
  joint.data.b = second.id;
  expect(counters(run(w, 1)).jointCount).toBe(0);
  expect(joint.data).toEqual({ a: -1, b: second.id });
});

describe('what a store has frozen is replaced by a copy:', () => {
  test("a body's array", () => {
    const w = start(WEIGHTLESS);
    const { data } = w.spawn('cube', { vel: [60, 0, 0] });
    w.step();
    const kept = Object.freeze(data.pos);
    w.step();
    expect([kept, data.pos]).toEqual([near([1, 0, 0]), near([2, 0, 0])]);
  });

  test('the data of any row', () => {
    const play = (freeze) => {
      const kinds = { cube: { shapes: [{ ...CUBE, enableContactEvents: true, enableHitEvents: true }] } };
      const w = start({ static: [FLOOR], kinds, ...WELD });
      const [world] = w.rows;
      const { id } = w.spawn('cube', { pos: [0, 1, 0], pushes: [{ impulse: [0, -3, 0] }] });
      const other = w.spawn('cube', { pos: [0, 1, 0] });
      w.spawn('weld', { a: id, b: other.id });
      const saved = w.save();
      const frames = [];
      for (let step = 0; step < 60; step++) {
        w.rows.forEach(({ data }) => freeze(data));
        if (step < 2) w.call(world, ...BLAST);
        freeze(world.data);
        if (step === 50) w.end(other);
        frames.push(JSON.stringify(run(w, 1).rows));
      }
      w.rows.forEach(({ data }) => freeze(data));
      w.restore(saved);
      return [...frames, JSON.stringify(w.rows)];
    };
    expect(play(Object.freeze)).toEqual(play(() => {}));
  });
});

test('the page leaves an object where it was while its row has a pose that is not numbers', () => {
  const w = start(WEIGHTLESS);
  const { id, data } = w.spawn('cube', { pos: [1, 2, 3] });
  const object = new Object3D();
  page(w).follow(id, object);
  page(run(w, 1)).draw();
  data.rot = [0, Symbol(), 0, 1];
  expectRefusal(() => w.step(), 'row 2 (cube): data.rot[1] must be');
  data.pos = [NaN, 0, 0];
  page(w).draw(0.5);
  expect([...object.position, ...object.quaternion]).toEqual([1, 2, 3, 0, 0, 0, 1]);
});

test('a restore keeps the type of a bigint and of a typed array', () => {
  const w = open({ prefabs: { note: {} } });
  const { data } = w.spawn('note');
  Object.assign(data, { seed: 2n ** 60n + 1n, bytes: Buffer.from([255]) });
  const saved = w.save();
  data.bytes[0] = 7;
  w.restore(saved);
  data.bytes[0]++;
  expect([data.seed, data.bytes[0]]).toEqual([2n ** 60n + 1n, 0]);
});

test('toJSON keeps the order of fields over a prefab that has an undefined one', () => {
  const w = open({ prefabs: { note: { first: undefined, second: 2 } } });
  w.spawn('note', { first: 1 });
  expect(JSON.stringify(open(JSON.stringify(w)).get(2).data)).toBe('{"first":1,"second":2}');
});
