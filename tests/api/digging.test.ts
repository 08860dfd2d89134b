// Heightfields that change, and their holes.
import { CapsuleCollider, HeightfieldCollider, SphereCollider } from 'clatter';
import { CharacterController } from 'clatter/game';
import { describe, expect, it } from 'vitest';
import { times } from '../../bench/scenes/math.js';
import { chairParts } from './compounds.js';
import { add, anyTurn, box, random } from './props.js';
import { addStatic, ball, cube, DOWN, expectNear, makeWorld, run, SOLVER, turn, vec } from './support.js';

const level = (size: number, height: number | null) => times(size, () => times(size, () => height));

/** Level ground 40 m across, whose sample (20, 20) is the origin. */
function field(options = {}) {
  const world = makeWorld();
  const ground = new HeightfieldCollider({ heights: level(41, 0), cellSize: 1, ...options });
  addStatic(world, ground);
  return { world, ground };
}

const heightUnder = (world, x: number, z: number) => world.castRay(vec(x, 50, z), DOWN)?.point.y;

describe('setHeights', () => {
  it('gives the ground that the constructor would', () => {
    const next = random(1);
    const { world, ground } = field();
    const heights = level(41, 0);
    for (let round = 0; round < 30; round++) {
      const [row, column] = times(2, () => Math.floor(41 * next()));
      const [rows, columns] = [row, column].map((start) => 1 + Math.floor(Math.min(41 - start, 9) * next()));
      const rectangle = times(rows, () => times(columns, () => (next() < 0.1 ? null : 6 * next() - 3)));
      ground.setHeights(row, column, rectangle);
      rectangle.forEach((samples, index) => heights[row + index].splice(column, columns, ...samples));
    }
    const fresh = field({ heights });
    expect(ground.toGeometry().index.array).toEqual(fresh.ground.toGeometry().index.array);
    for (let n = 0; n < 500; n++) {
      const [origin, direction] = [
        vec(40 * next() - 20, 4 * next() - 1, 40 * next() - 20),
        vec(1).applyQuaternion(anyTurn(next)),
      ];
      const [found, expected] = [world, fresh.world].map((asked) => [
        asked.castRay(origin, direction)?.distance,
        asked.closestPoint(origin)?.distance,
        heightUnder(asked, origin.x, origin.z),
      ]);
      found.forEach((value, index) => expectNear(value ?? -99, expected[index] ?? -99, 1e-4));
      expectNear(found[2] ?? -99, ground.surfaceHeight(origin.x, origin.z) ?? -99, 1e-4);
    }
  });

  it('wakes only what is over the edit, and sends no events for ground that hardly moves', () => {
    const { world, ground } = field();
    const [near, far] = [0, 4].map((x) => world.addBody(cube(1, { position: vec(x, 0.5) })));
    const above = world.addBody(cube(1, { position: vec(0, 5), gravityScale: 0 }));
    let events = 0;
    for (const name of ['contactBegin', 'contactEnd'] as const) world.on(name, () => events++);
    run(world, 60);
    ground.setHeights(0, 0, level(41, 0));
    expect(near.isSleeping).toBe(true);
    for (const height of [0.001, 0, 0.05, 0.3]) {
      ground.setHeights(19, 19, level(3, height));
      expect([near, far, above].map((body) => body.isSleeping)).toEqual([false, true, true]);
      run(world, 90);
      expectNear(near.position.y, 0.5 + height, 0.002);
    }
    expect(events).toBe(2);
    ground.setHeights(18, 18, level(5, -2));
    run(world, 120);
    expectNear(near.position.y, -1.5, 0.002);
  });

  const PROPS = {
    ball: () => [new SphereCollider({ radius: 0.2 })],
    crate: () => [box(0.6, 0.6, 0.6)],
    plank: () => [box(2, 0.04, 0.3)],
    pole: () => [new CapsuleCollider({ radius: 0.05, length: 1.5 })],
    chair: () => chairParts(),
  };

  it.each(Object.keys(PROPS))('lifts a buried %s to the surface from any depth, and does not throw it', (name) => {
    for (let seed = 1; seed <= 12; seed++) {
      const next = random(seed);
      const { world, ground } = field({ thickness: 0.05 * 20 ** next() });
      const body = add(world, PROPS[name](), { position: vec(next(), 1, next()), quaternion: anyTurn(next) });
      run(world, 200);
      const [rise, before] = [0.02 * 250 ** next(), body.position.clone()];
      ground.setHeights(0, 0, level(41, rise));
      let last = body.position.y;
      run(world, 240, () => {
        expect(body.position.y - last, `seed ${seed}`).toBeLessThan(3.3 * world.timestep);
        expect((last = body.position.y), `seed ${seed}`).toBeLessThan(before.y + rise + 0.1);
      });
      expectNear(body.position.y, before.y + rise, 0.01);
    }
  });

  /** Returns the steps in which the stack parts, from itself or from the ground. */
  function liftStack(rise: number) {
    const { world, ground } = field();
    const stack = times(5, (n) => world.addBody(cube(0.5, { position: vec(0, 0.25 + 0.5 * n) })));
    run(world, 60);
    // The upper crates that are buried do touch the ground for a time.
    const ends = [];
    world.on('contactEnd', ({ bodyA, bodyB }) => {
      if ((bodyA.isDynamic && bodyB.isDynamic) || [bodyA, bodyB].includes(stack[0])) ends.push(world.stepCount);
    });
    run(world, 1);
    ground.setHeights(17, 17, level(7, rise));
    run(world, 240, () => expect(stack[4].position.y).toBeLessThan(2.26 + rise));
    stack.forEach((crate, n) => expectNear(crate.position.y, 0.25 + rise + 0.5 * n, 0.01));
    return ends;
  }

  it.each([0.02, 0.3, 1.6])('lifts a stack by %d m, and does not throw its top', (rise) => void liftStack(rise));

  it.each([0.02, 0.3])('keeps a stack in contact while it lifts it by %d m', (rise) =>
    expect(liftStack(rise)).toEqual([]),
  );

  // The buried crates sink into each other on the way, and the top two hop by 3 mm when they are pushed apart.
  (SOLVER === 'soft-step' ? it.fails : it)('keeps a stack in contact while it lifts three buried crates', () => {
    expect(liftStack(1.6)).toEqual([]);
  });

  // The crates sink into each other as they are lifted, and being pushed apart adds to the lift.
  it.fails('lifts a stack out of very rough ground, and tosses none of it', () => {
    for (let seed = 1; seed <= 40; seed++) {
      const next = random(seed);
      const { world, ground } = field({ cellSize: 0.5 });
      const [x, z] = times(2, () => next() - 0.5);
      const stack = times(4, (n) => world.addBody(cube(0.6, { position: vec(x, 0.3 + 0.6 * n, z) })));
      run(world, 60);
      ground.setHeights(
        0,
        0,
        times(41, () => times(41, () => 2 + 0.9 * next())),
      );
      run(world, 130, () => expect(Math.max(...stack.map(({ velocity }) => velocity.y))).toBeLessThan(4));
    }
  });

  it.each(Object.keys(PROPS))('lifts a %s straight up from the seam of two fields', (name) => {
    for (let seed = 1; seed <= 8; seed++) {
      const next = random(seed);
      const { world, ground } = field();
      addStatic(world, ground, vec(40));
      const body = add(world, PROPS[name](), {
        position: vec(19.8 + 0.4 * next(), 1),
        quaternion: turn(vec(0, 1), 6 * next()),
      });
      run(world, 90);
      const [rise, before] = [0.1 + 2 * next(), body.position.clone()];
      ground.setHeights(0, 0, level(41, rise));
      run(world, 120);
      expect(body.position.distanceTo(before.add(vec(0, rise))), `seed ${seed}`).toBeLessThan(0.05);
    }
  });

  it('keeps the legs of a chair in contact while it lifts it', () => {
    const { world, ground } = field();
    const chair = add(world, chairParts(), { position: vec(0, 0.45) });
    const ended = new Set();
    world.on('contactEnd', ({ colliderA, colliderB }) => ended.add(colliderA).add(colliderB));
    run(world, 60);
    ground.setHeights(17, 17, level(7, 1.5));
    run(world, 180);
    expectNear(chair.position.y, 1.95, 0.002);
    expect(chair.colliders.slice(2).filter((leg) => ended.has(leg))).toEqual([]);
  });

  it('goes on lifting a body that is nudged and turned on its way', () => {
    const { world, ground } = field();
    const crate = world.addBody(cube(0.5, { position: vec(0, 0.25) }));
    ground.setHeights(0, 0, level(41, 3));
    run(world, 150, () => crate.setPose(crate.position.clone().add(vec(0.001)), turn(vec(0, 1), world.time)));
    expectNear(crate.position.y, 3.25, 0.01);
  });

  it('wakes nothing beside an edit to a field that is turned', () => {
    const { world, ground } = field({ rotation: turn(vec(0, 1), Math.PI / 4) });
    const crate = world.addBody(cube(0.5, { position: vec(3, 0.25, 3) }));
    run(world, 60);
    ground.setHeights(18, 18, level(5, 0.1));
    expect(crate.isSleeping).toBe(true);
  });

  it('leaves alone what lies in a cave below', () => {
    const { world, ground } = field();
    addStatic(world, box(9, 1, 9), vec(0, -3));
    const crate = world.addBody(cube(1, { position: vec(0, -2) }));
    run(world, 10);
    ground.setHeights(19, 19, level(3, 0.5));
    run(world, 60);
    expectNear(crate.position.y, -2, 0.01);
  });

  it('reaches every world that has the collider, and no equal collider', () => {
    const { world, ground } = field();
    const twin = new HeightfieldCollider({ heights: level(41, 0), cellSize: 1 });
    addStatic(world, twin, vec(100));
    const other = makeWorld();
    addStatic(other, twin, vec(100));
    addStatic(other, ground);
    ground.setHeights(20, 20, [[2]]);
    addStatic(world, new HeightfieldCollider({ heights: level(41, 0), cellSize: 1 }), vec(200));
    expect([world, other].flatMap((asked) => [0, 100].map((x) => heightUnder(asked, x, 0)))).toEqual([2, 0, 2, 0]);
    expect(heightUnder(world, 200, 0)).toBe(0);
  });

  it('refuses a bad rectangle whole', () => {
    const { world, ground } = field();
    expect(() => ground.setHeights(40, 0, level(2, 1))).toThrow(/reach past the grid/);
    expect(() => ground.setHeights(-1, 0, [[1]])).toThrow(/row/);
    expect(() => ground.setHeights(20, 20, [[1, NaN]])).toThrow(/heights\[0\]\[1\].*null for a hole/);
    expect(() => ground.setHeights(20, 20, [[1, 1], [1]])).toThrow(/same length/);
    expect(() => ground.setHeights(20, 20, [1] as never)).toThrow(RangeError);
    expect([ground.heightAt(20, 20), heightUnder(world, 0, 0)]).toEqual([0, 0]);
  });

  it('shows in debug drawing', () => {
    const { world, ground } = field();
    const top = () => Math.max(...world.debugRender().vertices.filter((_, index) => index % 3 === 1));
    expect(top()).toBe(0);
    ground.setHeights(20, 20, [[2]]);
    expect(top()).toBe(2);
  });
});

describe('a saved state', () => {
  function play(world, ground, seed: number) {
    const next = random(seed);
    run(world, 60, () => {
      const [row, column] = times(2, () => 16 + Math.floor(7 * next()));
      ground.setHeights(row, column, level(2, next() < 0.05 ? null : 3 * next() - 2));
    });
    return {
      hash: world.stateHash(),
      heights: times(81, (n) => ground.heightAt(16 + (n % 9), 16 + Math.floor(n / 9))),
    };
  }

  it('rewinds the heights, back and forward and along branches, to the bit', () => {
    const { world, ground } = field();
    times(16, (n) =>
      add(world, n % 2 ? chairParts() : [box(0.5, 0.5, 0.5)], { position: vec((n % 4) - 2, 0.5, (n >> 2) - 2) }),
    );
    const start = world.saveState();
    const first = play(world, ground, 1);
    const middle = world.saveState();
    const second = play(world, ground, 2);
    world.restoreState(start);
    expect(heightUnder(world, 3.5, 3.5)).toBe(0);
    play(world, ground, 3);
    world.restoreState(middle);
    expect(play(world, ground, 2)).toEqual(second);
    world.restoreState(start);
    expect(play(world, ground, 1)).toEqual(first);
  });

  it('wakes nothing, and brings back ground that was removed and then edited', () => {
    const { world, ground } = field();
    const crate = world.addBody(cube(1, { position: vec(0, 0.5) }));
    run(world, 60);
    const saved = world.saveState();
    world.removeBody(world.bodies[0]);
    ground.setHeights(18, 18, level(5, null));
    world.restoreState(saved);
    run(world, 1);
    expect([crate.isSleeping, ground.heightAt(20, 20), heightUnder(world, 1.2, 1.2)]).toEqual([true, 0, 0]);
  });
});

describe('a hole', () => {
  it('takes away the triangles that meet at its sample, for every query', () => {
    const { world, ground } = field();
    ground.setHeights(20, 20, [[null]]);
    const probe = new SphereCollider({ radius: 0.1 });
    expect([ground.heightAt(20, 20), ground.surfaceHeight(0.2, 0.3), heightUnder(world, 0.2, 0.3)]).toEqual([
      NaN,
      undefined,
      undefined,
    ]);
    expect([0, -0.5, -9].flatMap((y) => world.overlap(probe, vec(0, y)))).toEqual([]);
    expect(world.castShape(probe, vec(0, 1), DOWN)).toBeUndefined();
    expectNear(world.closestPoint(vec()).distance, Math.SQRT1_2, 1e-5);
    ground.setHeights(5, 5, level(31, null));
    expectNear(world.closestPoint(vec(0.5)).distance, 15.5, 1e-4);
    ground.setHeights(0, 0, level(41, null));
    expect(world.closestPoint(vec())).toBeUndefined();
  });

  it('drops what slept on it', () => {
    const { world, ground } = field();
    const crate = world.addBody(cube(0.5, { position: vec(0, 0.25) }));
    run(world, 60);
    ground.setHeights(19, 19, level(3, null));
    run(world, 60);
    expect(crate.position.y).toBeLessThan(-4);
  });

  it('keeps what rolls into it, and passes under its far side', () => {
    for (const speed of times(20, (n) => 0.5 + 0.25 * n)) {
      const { world, ground } = field();
      ground.setHeights(19, 19, level(2, null));
      const body = world.addBody(
        ball(0.1, { position: vec(-2.5, 0.1, -0.5), velocity: vec(speed), angularVelocity: vec(0, 0, -10 * speed) }),
      );
      run(world, 240);
      expect(body.position.y, `at ${speed} m/s`).toBeLessThan(-3);
    }
  });

  it.each([1, 5, 14])('gives back what has fallen for %i steps, if it is filled', (steps) => {
    const { world, ground } = field();
    const crate = world.addBody(cube(0.5, { position: vec(0, 0.25) }));
    ground.setHeights(19, 19, level(3, null));
    run(world, steps);
    ground.setHeights(18, 18, level(5, 0.3));
    run(world, 90);
    expectNear(crate.position.y, 0.55, 0.01);
  });

  it.each([0.8, 2, 5])('gives a cave %d m deep a ceiling, for a ball that is nudged and thrown at it', (depth) => {
    const { world, ground } = field();
    ground.setHeights(19, 19, level(3, null));
    addStatic(world, box(40, 1, 40), vec(0, -depth - 0.5));
    const body = world.addBody(ball(0.2, { position: vec(0, 0.2) }));
    run(world, 90);
    body.velocity.x = 5;
    run(world, 60);
    body.position.z += 0.001;
    body.velocity.y = 15;
    run(world, 60, () => expect(body.position.y).toBeLessThan(-0.15));
  });

  it('gives the ground an underside, which a character cannot jump through', () => {
    const { world, ground } = field();
    ground.setHeights(0, 0, [[null]]);
    addStatic(world, box(40, 1, 40), vec(0, -3));
    const hero = world.use(new CharacterController({ position: vec(0, -2.5) }));
    run(world, 5);
    expect(hero.jump(8)).toBe(true);
    run(world, 90, () => expect(hero.position.y).toBeLessThan(-1.7));
  });

  it('is bridged by a plank', () => {
    const { world, ground } = field();
    ground.setHeights(20, 20, [[null]]);
    const plank = add(world, [box(3, 0.05, 0.3)], { position: vec(0, 0.2) });
    run(world, 120);
    expectNear(plank.position.y, 0.025, 0.002);
    expect(plank.isSleeping).toBe(true);
  });
});
