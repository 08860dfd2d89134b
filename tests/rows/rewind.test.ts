import { box3dvehicle, castRay, chunksAround, contacts, counters, ragdoll3d, scatter3d, terrain3d } from 'clatter/rows';
import { expect, test } from 'vitest';
import { fixture, open, run, start } from './support.js';

const height = (x, z) => ((x * x + 3 * z) % 7) / 20 - 1;
const mods = {
  terrain3d: terrain3d({ height }),
  scatter3d: scatter3d({ shapes: [{ rock: { radius: 1.5 } }], count: 3, height }),
  box3dvehicle,
  ragdoll3d,
};

function game() {
  const scene = JSON.parse(fixture('version-1.json'));
  scene.world.box3d.mods.kinds = ['box3dvehicle', 'ragdoll3d'];
  const w = open(scene, {}, { mods });
  box3dvehicle.spawn(w, { pos: [24, 1, 8] });
  ragdoll3d.spawn(w, { pos: [0, 1, 5] });
  return w;
}

/** One step, with presses that depend only on the seed, the tick and the rows. */
function play(w, seed, tick) {
  let state = 7919 * seed + 104729 * tick + 1;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const pick = (list) => list[Math.floor(random() * list.length)];
  const spot = () => [10 * random() - 5, 1 + 3 * random(), 4 * random() - 2];
  const [[world], [car]] = [w.all('box3d'), w.all('chassis')];
  const body = pick(w.rows.filter((row) => row.data.pos && !['chassis', 'zone'].includes(row.kind)));
  const joint = pick(w.rows.filter((row) => row.kind.endsWith('Joint')));
  world.data.ground = chunksAround(w, [car.data.pos], 6);
  pick([
    () => w.spawn(pick(['box', 'rock', 'compound', 'sphere']), { pos: spot() }),
    () => w.spawn('distanceJoint', { a: -1, b: body.id, maxLength: 50, length: 8 }),
    () => w.end(pick([body, joint])),
    () => w.call(world, 'explode', ...spot(), 1, 2, 200),
    () => box3dvehicle.drive(w, car, { throttle: 1, steer: random() - 0.5 }),
    () => (body.data.pushes = [{ impulse: spot() }]),
    () => (body.data.awake = !body.data.awake),
    () => (body.data.enabled = random() < 0.7),
    () => (body.data.friction = random()),
    () => (body.data.type = pick(['dynamic', 'dynamic', 'kinematic', 'static'])),
    () => (body.data.pos[1] += 1),
    () =>
      Object.assign(joint.data, {
        hertz: 5 * random(),
        constraintHertz: 100 * random(),
        collideConnected: random() < 0.5,
      }),
    () =>
      Object.assign(world.data, {
        subStepCount: pick([3, 4]),
        contactHertz: pick([20, 30]),
        gravity: [0, -9 - random(), 0],
      }),
    ...Array(12).fill(() => {}),
  ])();
  w.step(pick([1 / 60, 1 / 60, 1 / 50]));
  return JSON.stringify(w.rows);
}

const playFrom = (w, seed, first, count) => Array.from({ length: count }, (_, index) => play(w, seed, first + index));
const firstDifference = (one, other) => one.findIndex((text, index) => text !== other[index]);

test('two runs of the same presses give the same JSON, whether or not one is queried and saved', () => {
  const [quiet, busy] = [game(), game()];
  for (let tick = 0; tick < 300; tick++) {
    play(quiet, 1, tick);
    play(busy, 1, tick);
    castRay(busy, [0, 5, 0], [1, -9, 0]);
    contacts(busy, busy.all('chassis')[0]);
    if (tick % 50 === 0) busy.save();
  }
  expect(JSON.stringify(busy)).toBe(JSON.stringify(quiet));
  expect(JSON.stringify(open(JSON.stringify(quiet), {}, { mods }))).toBe(JSON.stringify(quiet));
});

test.each([0, 1, 33, 90, 150])(
  'a save at step %d replays to the byte, after another future and more than once',
  (when) => {
    const w = game();
    playFrom(w, when, 0, when);
    const [saved, text] = [w.save(), JSON.stringify(w)];
    const future = playFrom(w, when, when, 100);
    for (const detour of [0, 60]) {
      w.restore(saved);
      playFrom(w, when + 1, when, detour);
      w.restore(saved);
      expect(JSON.stringify(w)).toBe(text);
      expect(firstDifference(playFrom(w, when, when, 100), future)).toBe(-1);
    }
  },
);

test('a restore brings back the same row objects, the next id, and a world whose row had ended', () => {
  const w = start();
  const ball = w.spawn('ball');
  const { data } = ball;
  const saved = run(w, 6).save();
  w.end(ball);
  w.end(w.get(1));
  w.spawn('cube');
  run(w, 6).restore(saved);
  expect(w.get(2)).toBe(ball);
  expect(ball.data).toBe(data);
  expect([counters(w).bodyCount, w.spawn('cube', { pos: [5, 0, 0] }).id]).toEqual([1, 3]);
  expect(run(w, 6).get(2).data.vel[1]).toBeCloseTo(-2, 4);
});

test('a save can be overwritten, and belongs to its own rows', () => {
  const w = start();
  const ball = w.spawn('ball');
  const saved = w.save();
  expect(run(w, 6).save(saved)).toBe(saved);
  run(w, 6).restore(saved);
  expect(ball.data.vel[1]).toBeCloseTo(-1, 4);
  expect(() => start().restore(saved)).toThrow('for these same rows');
});
