// Whatever `toJSON` writes, `boot` reads.
import { PhysicsError } from 'clatter';
import { boot } from 'clatter/rows';
import { describe, expect, test } from 'vitest';
import { CUBE, open, run, start, WEIGHTLESS } from './support.js';

const reopen = (w) => open(JSON.stringify(w));
const nested = (levels) => (levels === 0 ? 1 : [nested(levels - 1)]);
const ROPE = { type: 'distance', length: 1 };

describe('ids', () => {
  const world = { box3d: { kinds: { cube: { shapes: [CUBE] } }, joints: { rope: ROPE } } };

  test('past 2^53 stay distinct, in joints and files too', () => {
    const w = open({ world, nextId: 2 ** 53 - 1 });
    const cubes = [0, 2, 4].map((x) => w.spawn('cube', { pos: [x, 0, 0] }));
    expect(cubes.map(({ id }) => id)).toEqual([2 ** 53 - 1, 2 ** 53, 2 ** 53 + 2]);
    w.spawn('rope', { a: cubes[1].id, b: cubes[2].id });
    const again = run(reopen(w), 60);
    const [, left, right] = again.all('cube').map(({ data }) => data.pos[0]);
    expect(right - left).toBeCloseTo(1, 2);
    expect(again.spawn('cube').id).toBe(2 ** 53 + 6);
  });

  test('that actors are given stay distinct too', () => {
    const actors = [{ is: 'box3d', id: 2 ** 53 - 1 }, { is: 'cube' }, { is: 'cube' }];
    expect(open({ world, actors }).rows.map(({ id }) => id)).toEqual([2 ** 53 - 1, 2 ** 53, 2 ** 53 + 2]);
  });

  test('are refused once they run out, and the file still boots', () => {
    const w = open({ world, nextId: 2 ** 54 - 2 });
    w.spawn('cube');
    expect(() => w.spawn('cube')).toThrow(RangeError);
    expect(() => w.spawn('cube')).toThrow(/^Rows.spawn: the ids have run out.*lower ids/);
    expect(reopen(w).rows).toEqual(w.rows);
    expect(() => boot({ actors: [{ is: 'box3d', id: 2 ** 54 }] })).toThrow(/ids have run out/);
  });
});

describe('nesting', () => {
  test('as deep as a row, a prefab or the world may have boots', () => {
    const w = open({ prefabs: { note: { first: 1 }, deep: { list: nested(62) } } });
    w.spawn('note', { list: nested(63) });
    delete w.spawn('note', { list: nested(63) }).data.first;
    w.world.list = nested(63);
    expect(reopen(w).toJSON()).toEqual(w.toJSON());
  });

  test.each([
    ['a row', { actors: [{ is: 'box3d', list: nested(64) }] }],
    ['a prefab', { prefabs: { deep: { list: nested(63) } } }],
    ['the world', { world: { list: nested(64) } }],
  ])('one level deeper in %s is refused', (_, scene) => {
    expect(() => boot(scene)).toThrow(/beyond 64 levels/);
  });
});

test('an infinite setting is as good as infinite in the file, and the game’s own is left alone', () => {
  const joints = { rope: { ...ROPE, maxLength: Infinity }, weld: { type: 'weld', forceThreshold: 0 } };
  const w = open({
    world: { box3d: { ...WEIGHTLESS, hitEventThreshold: Infinity, kinds: { cube: { shapes: [CUBE] } }, joints } },
    prefabs: { cube: { wind: { wind: [3, 0, 0], maxSpeed: Infinity } } },
  });
  const [a, b, c] = [0, 2, 4].map((x) => w.spawn('cube', { pos: [x, 0, 0], best: Infinity }).id);
  w.spawn('rope', { a, b });
  w.spawn('weld', { a: b, b: c, forceThreshold: Infinity });
  expect(w.toJSON().actors[1].best).toBe(Infinity);
  const again = reopen(w);
  const outcome = ({ rows }) => rows.map(({ data }) => [data.pos, data.strained]);
  expect(outcome(run(again, 30))).toEqual(outcome(run(w, 30)));
});

test('a key that a rule set, and that an actor may not have, boots', () => {
  const w = start();
  w.spawn('cube').data.Target = 'the flag';
  expect(reopen(run(w, 1)).rows).toEqual(w.rows);
});

test('a value that stops the step boots, and stops that step too', () => {
  const w = start();
  w.spawn('cube').data.friction = -1;
  w.dispose();
  expect(() => reopen(w).step()).toThrow('row 2 (cube): data.friction must be');
});

test('a body that has flown farther than an actor may start boots', () => {
  const w = start(WEIGHTLESS);
  w.spawn('cube', { pos: [1e9, 0, 0], vel: [60, 0, 0] });
  expect(reopen(run(w, 2)).rows).toEqual(w.rows);
});

describe('after an edit to the world', () => {
  test('the file has it', () => {
    const w = start();
    w.world.box3d.kinds.slab = { shapes: [{ box: [2, 0.1, 2] }] };
    w.spawn('slab');
    expect(reopen(w).toJSON()).toEqual(w.toJSON());
  });

  test.each([
    ['a kind that rows still have', ({ kinds }) => delete kinds.cube, 'actors[1].is is "cube"'],
    ['a misspelt key', ({ kinds }) => (kinds.ball.shape = []), 'kinds.ball.shape is not a known key'],
  ])('that spoils %s, no file is written', (_, edit, message) => {
    const w = start();
    w.spawn('cube');
    edit(w.world.box3d);
    expect(() => w.toJSON()).toThrow(PhysicsError);
    expect(() => w.toJSON()).toThrow(/^Rows.toJSON: w.world has been edited, and would not boot/);
    expect(() => w.toJSON()).toThrow(message);
  });
});

test('the overrides beside $data are checked, and win', () => {
  const world = { box3d: { kinds: { cube: { shapes: [CUBE] } } } };
  const beside = (overrides) => ({
    world,
    actors: [{ is: 'box3d' }, { is: 'cube', $data: { pos: 'x' }, ...overrides }],
  });
  expect(() => boot(beside({ vel: 'x' }))).toThrow(/actors\[1\]\.vel/);
  expect(() => boot(beside({ Vel: [1, 0, 0] }))).toThrow('Did you mean "vel"?');
  expect(open(beside({ pos: [1, 2, 3] })).all('cube')[0].data.pos).toEqual([1, 2, 3]);
});
