import { boot, castRayClosest, counters, gravity, massOf, page } from 'clatter/rows';
import * as THREE from 'three';
import { describe, expect, test } from 'vitest';
import { about, BALL, CUBE, FLOOR, near, open, run, start, WEIGHTLESS } from './support.js';

describe('rows', () => {
  test('are deep copies of their prefab under their overrides, with ids that are never used again', () => {
    const scene = { prefabs: { note: { tags: ['a'], size: 1 } } };
    const w = open(scene);
    const overrides = { size: { big: true } };
    const [first, second] = [w.spawn('note'), w.spawn('note', overrides)];
    first.data.tags.push('b');
    overrides.size.big = false;
    expect(second).toEqual({ id: 3, kind: 'note', data: { tags: ['a'], size: { big: true } } });
    expect(scene.prefabs.note.tags).toEqual(['a']);
    w.end(second);
    w.end(second);
    expect(w.get(3)).toBeUndefined();
    expect(w.spawn('note').id).toBe(4);
    expect(w.all('note').map((row) => row.id)).toEqual([2, 4]);
  });

  test('an actor without an id takes the next that is free', () => {
    const actors = [{ is: 'box3d' }, { is: 'note', id: 1 }, { is: 'note', id: 7 }, { is: 'note' }];
    const { rows } = open({ prefabs: { note: {} }, actors });
    expect(rows.map(({ id, kind }) => `${id} ${kind}`)).toEqual(['1 note', '2 box3d', '7 note', '8 note']);
  });

  test('toJSON boots to the same rows, even those that have lost or reordered fields of their prefab', () => {
    const prefabs = { cube: { pushes: [{ impulse: [1, 0, 0] }] }, note: { first: 1, second: 2 } };
    const w = open({ world: { title: 'Yard', box3d: { kinds: { cube: { shapes: [CUBE] } } } }, prefabs });
    w.spawn('cube');
    w.spawn('note', { is: 'mine', id: 'mine too' });
    const { data } = w.spawn('note');
    delete data.first;
    data.first = 3;
    w.end(w.spawn('note'));
    run(w, 5);
    const again = open(JSON.stringify(w));
    expect(again.rows).toEqual(w.rows);
    expect(JSON.stringify(again.rows)).toBe(JSON.stringify(w.rows));
    expect(JSON.stringify(again)).toBe(JSON.stringify(w));
    expect(again.spawn('note').id).toBe(6);
  });
});

describe('a step', () => {
  test('runs the physics between the rules, for as long as it is told', () => {
    const log = [];
    const note = (phase) => (row, dt, rows) => log.push([phase, row.id, dt, row.data.vel[1], rows === w]);
    const w = start({}, {}, { ball: { before: note('before'), after: note('after') } });
    w.spawn('ball', { vel: [0, 0, 0] });
    w.step(0.1);
    w.step(0);
    expect(log).toEqual([
      ['before', 2, 0.1, 0, true],
      ['after', 2, 0.1, expect.closeTo(-1, 5), true],
    ]);
  });

  test('lets rules spawn and end rows', () => {
    const seen = [];
    const before = (row, _, w) => {
      seen.push(row.id);
      w.end(w.get(3));
      w.spawn('ball');
    };
    const w = start({}, {}, { gun: { before } });
    w.spawn('gun');
    w.spawn('gun');
    w.step();
    expect(seen).toEqual([2]);
    expect(w.get(4).data.vel[1]).toBeLessThan(0);
  });

  test('completes when a rule throws, and cannot be nested', () => {
    const w = start({}, {}, { ball: { before: (row, dt, w) => w.step() } });
    const ball = w.spawn('ball');
    expect(() => w.step()).toThrow('in the middle of a step');
    expect(ball.data.vel[1]).toBeLessThan(0);
  });

  test.each([
    ['pos', [0, NaN, 0], 'row 3 (cube): data.pos[1] must be a number'],
    ['force', [1, 2], 'data.force must be [x, y, z]'],
    ['pushes', [{ impluse: [1, 0, 0] }], 'data.pushes[0].impluse is not a known key. Did you mean "impulse"?'],
    ['gravityScale', 'none', 'data.gravityScale must be a number'],
  ])(
    'with a bad %s moves nothing, and goes on as if nothing had happened once that is mended',
    (name, value, message) => {
      const [w, twin] = [start(), start()];
      for (const each of [w, twin]) {
        each.spawn('ball', { force: [1, 0, 0] });
        each.spawn('cube', { pos: [5, 0, 0] });
        each.step();
        each.get(2).data.pushes = [{ impulse: [0, 0, 1] }];
      }
      const { data } = w.get(3);
      const before = data[name];
      data[name] = value;
      expect(() => w.step()).toThrow(message);
      data[name] = before;
      expect(JSON.stringify(run(w, 3))).toBe(JSON.stringify(run(twin, 3)));
    },
  );

  test('drops a push that is far too hard, and says so', () => {
    const w = start(WEIGHTLESS);
    const cube = w.spawn('cube', { pushes: [{ impulse: [1e30, 0, 0] }] });
    expect(() => w.step()).toThrow(/row 2 \(cube\).*far too much/);
    expect(run(w, 1).get(cube.id).data.vel).toEqual([0, 0, 0]);
  });

  test('is refused after dispose', () => {
    const w = boot({});
    w.dispose();
    expect(() => w.step()).toThrow('disposed');
  });
});

describe('the world', () => {
  test('takes its gravity from its row, else from the scene, else the default', () => {
    expect(gravity(start())).toEqual([0, -10, 0]);
    const w = start({ gravity: [0, -6, 0] });
    const [{ data }, ball] = [w.get(1), w.spawn('ball')];
    run(w, 10);
    data.gravity = [12, 0, 0];
    expect(gravity(w)).toEqual([12, 0, 0]);
    run(w, 10);
    data.gravity[0] = 6;
    run(w, 10);
    delete data.gravity;
    expect(gravity(run(w, 10))).toEqual([0, -6, 0]);
    expect(ball.data.vel).toEqual(near([3, -2, 0]));
  });

  /** What a row does in a second, with some settings on the scene or on the world row. */
  function outcome(place, settings, data, shape = BALL) {
    const wall = { pos: [20, 5, 0], shapes: [{ box: [0.01, 5, 5] }] };
    const w = start({ static: [FLOOR, wall], kinds: { it: { shapes: [shape] } }, ...(place === 'scene' && settings) });
    w.step();
    if (place === 'row') Object.assign(w.get(1).data, settings);
    const row = w.spawn('it', data);
    return Array.from({ length: 60 }, () => structuredClone(run(w, 1).get(row.id).data));
  }

  describe.each(['scene', 'row'])('heeds, on its %s,', (place) => {
    const drop = { pos: [0, 1.5, 0] };
    const rest = { pos: [0, 0.5, 0] };
    const sunk = { pos: [0, 0.2, 0] };

    test('subStepCount', () => {
      const fall = (subStepCount) => outcome(place, { subStepCount }, { pos: [0, 20, 0] })[0].pos[1] - 20;
      expect(fall(1)).toBeCloseTo(-10 / 3600, 6);
      expect(fall(10)).toBeCloseTo((-10 / 3600) * 0.55, 6);
    });

    test('maximumLinearSpeed', () => {
      expect(outcome(place, { maximumLinearSpeed: 2 }, { pos: [0, 20, 0] })[59].vel).toEqual(near([0, -2, 0]));
    });

    test('restitutionThreshold', () => {
      const bouncy = { ...BALL, baseMaterial: { restitution: 0.5 } };
      const rebound = (settings) => Math.max(...outcome(place, settings, drop, bouncy).map(({ vel }) => vel[1]));
      expect(rebound({})).toBeGreaterThan(2);
      expect(rebound({ restitutionThreshold: 5 })).toBeLessThan(0.1);
    });

    test('hitEventThreshold', () => {
      const hits = (settings) => outcome(place, settings, { ...drop, enableHitEvents: true }).filter((it) => it.hits);
      expect([hits({ hitEventThreshold: 4 }).length, hits({ hitEventThreshold: 5 }).length]).toEqual([1, 0]);
    });

    test('enableSleep', () => {
      expect([true, false].map((enableSleep) => outcome(place, { enableSleep }, rest)[59].awake)).toEqual([
        false,
        true,
      ]);
    });

    test('enableContinuous', () => {
      const reach = (enableContinuous) => outcome(place, { enableContinuous }, { pos: [0, 5, 0], vel: [350, 0, 0] });
      expect([true, false].map((each) => reach(each)[20].pos[0] > 20)).toEqual([false, true]);
    });

    test('contactSpeed, contactHertz and contactDampingRatio', () => {
      const rise = (settings) => outcome(place, settings, sunk)[5].pos[1] - 0.2;
      expect(rise({ contactSpeed: 0.1 })).toBeLessThan(0.0101);
      expect(rise({ contactHertz: 3 })).toBeLessThan(rise({}) / 2);
      expect(rise({ contactDampingRatio: 100 })).toBeLessThan(rise({}) / 2);
    });

    test.each([{ enableWarmStarting: false }, { enableSpeculative: false }, { contactRecycleDistance: 0 }])(
      '%o',
      (settings) => {
        const tumble = { ...drop, rot: about([0.6, 0, 0.8], 0.3), vel: [1, 0, 0] };
        const changed = outcome(place, settings, tumble, CUBE);
        expect(changed).not.toEqual(outcome(place, {}, tumble, CUBE));
        expect(changed[59].pos[1]).toBeCloseTo(0.5, 1);
      },
    );
  });

  test('lasts as long as its row', () => {
    const w = start({ static: [FLOOR] });
    expect(() => counters(w)).toThrow('stepped once');
    const ball = w.spawn('ball', { pos: [0, 5, 0] });
    run(w, 6).end(w.get(1));
    const frozen = JSON.stringify(ball);
    expect(JSON.stringify(run(w, 6).get(ball.id))).toBe(frozen);
    expect(() => counters(w)).toThrow('stepped once');
    w.spawn('box3d');
    expect(counters(run(w, 6)).bodyCount).toBe(2);
    expect(ball.data.vel).toEqual(near([0, -2, 0]));
  });

  test('reads an entry when each body is made', () => {
    const w = start();
    const light = w.spawn('cube');
    run(w, 1).world.box3d.kinds.cube.shapes[0].density = 3;
    const heavy = w.spawn('cube', { pos: [5, 0, 0] });
    w.step();
    expect([massOf(w, light).mass, massOf(w, heavy).mass]).toEqual(near([1, 3]));
  });

  test("is inherited from a parent, under the child's own", () => {
    const parent = JSON.stringify({
      world: { box3d: { ...WEIGHTLESS, static: [FLOOR], kinds: { slab: { shapes: [CUBE] } } } },
    });
    const w = start({ gravity: [0, -1, 0] }, { parent });
    const rows = [w.spawn('slab', { pos: [0, 9, 0] }), w.spawn('ball', { pos: [5, 9, 0] })];
    run(w, 60);
    expect(rows.map(({ data }) => data.vel[1])).toEqual(near([-1, -1]));
    expect(castRayClosest(run(open(JSON.stringify(w)), 1), [20, 1, 0], [0, -2, 0]).id).toBe(-1);
  });
});

describe('the page', () => {
  test('moves what follows a row, part of the way if it is asked, until it is dropped', () => {
    const w = start(WEIGHTLESS);
    const { follow, drop, draw } = page(w);
    const ball = w.spawn('ball', { pos: [1, 0, 0], vel: [60, 0, 0], spin: [0, 12, 0] });
    const mesh = new THREE.Object3D();
    follow(ball.id, mesh);
    draw(0.5);
    expect([mesh.userData.row, mesh.position.x]).toEqual([ball.id, 1]);
    w.step();
    draw(0.25);
    expect([mesh.position.x, mesh.rotation.y]).toEqual(near([1.25, 0.05]));
    draw();
    expect(mesh.position.toArray()).toEqual(ball.data.pos);
    drop(ball.id);
    page(run(w, 1)).draw();
    expect(mesh.position.x).toBeCloseTo(2, 5);
  });

  test('draws a unit turn, and nothing from before a rewind', () => {
    const w = open(
      { prefabs: { sign: { pos: [0, 0, 0], rot: [0, 3, 0, 4] } } },
      { sign: { after: (row) => row.data.pos[0]++ } },
    );
    const mesh = new THREE.Object3D();
    page(w).follow(w.spawn('sign').id, mesh);
    const saved = w.save();
    run(w, 5).restore(saved);
    page(w).draw(0.5);
    expect([...mesh.position, ...mesh.quaternion]).toEqual(near([0, 0, 0, 0, 0.6, 0, 0.8], 1e-9));
  });
});
