import { PhysicsError, type Body, type Plugin, type World } from 'clatter';
import { Group } from 'three';
import { describe, expect, it } from 'vitest';
import { addFloor, ball, boxMesh, cube, expectNear, expectVector, GRAVITY, makeWorld, run, vec } from './support.js';
import { weightless } from './support.js';

describe('settings', () => {
  it('works straight after the import, with the documented defaults', () => {
    const world = makeWorld({ solver: undefined });
    expect(world).toMatchObject({ timestep: 1 / 60, substeps: 4, maxStepsPerFrame: 8, solver: 'soft-step' });
    expect(world).toMatchObject({ sleepSpeed: 0.05, sleepSpin: 0.035, timeToSleep: 0.5, time: 0, stepCount: 0 });
    expect(world.gravity).toEqual(vec(0, -9.81, 0));
    addFloor(world);
    const dropped = world.addBody(ball(0.5, { position: vec(0, 2, 0) }));
    run(world, 180);
    expectNear(dropped.position.y, 0.5, 0.005);
  });

  it('never has fewer maxSubsteps than substeps, in whichever order they are set', () => {
    expect([makeWorld().maxSubsteps, makeWorld({ substeps: 100 }).maxSubsteps]).toEqual([64, 100]);
    const world = makeWorld({ substeps: 8, maxSubsteps: 6 });
    expect(world.maxSubsteps).toBe(8);
    world.substeps = 2;
    expect(world.maxSubsteps).toBe(6);
    expect(() => (world.maxSubsteps = 4.5)).toThrow(RangeError);
    expect(() => makeWorld({ maxSubsteps: 0 })).toThrow('World: maxSubsteps');
  });

  it('has no restitutionThreshold until it is given one, and rolls that and maxSubsteps back', () => {
    const world = makeWorld();
    const state = world.saveState();
    Object.assign(world, { restitutionThreshold: 0, maxSubsteps: 8 });
    expect(world).toMatchObject({ restitutionThreshold: 0, maxSubsteps: 8 });
    world.restoreState(state);
    expect(world).toMatchObject({ restitutionThreshold: undefined, maxSubsteps: 64, stats: { limitedIslands: 0 } });
    expect(() => (world.restitutionThreshold = -1)).toThrow(RangeError);
    expect(() => makeWorld({ restitutionThreshold: NaN })).toThrow('World: restitutionThreshold');
  });

  it('keeps the solver that it was given, and names both when given another', () => {
    const world = makeWorld({ solver: 'xpbd' });
    expect(() => Object.assign(world, { solver: 'soft-step' })).toThrow(TypeError);
    expect(world.solver).toBe('xpbd');
    expect(() => makeWorld({ solver: 'pgs' as never })).toThrow('solver must be one of "soft-step", "xpbd"');
  });

  it('simulates with that solver, after an edit to its settings and after dispose too', () => {
    function settledHeight(world: World) {
      addFloor(world);
      const crate = world.addBody(cube(1, { position: vec(0, 0.5, 0) }));
      run(world, 20);
      return crate.position.y;
    }
    const world = makeWorld({ solver: 'xpbd' });
    const height = settledHeight(world);
    expect(settledHeight(makeWorld({ solver: 'soft-step' }))).not.toBe(height);
    world.dispose();
    world.timeToSleep = 1;
    expect(settledHeight(world)).toBe(height);
  });

  it('copies gravity, and follows edits to its own', () => {
    const gravity = vec(0, -1, 0);
    const world = makeWorld({ gravity });
    const body = world.addBody(ball(1));
    gravity.y = -100;
    run(world, 60);
    world.gravity.set(2, 0, 0);
    run(world, 60);
    expectVector(body.velocity, vec(2, -1, 0), 1e-4);
  });

  it('wakes bodies when gravity changes, but not when it is set to what it was', () => {
    const world = makeWorld();
    const body = world.addBody(ball(1));
    body.sleep();
    world.gravity.set(0, -GRAVITY, 0);
    expect(body.isSleeping).toBe(true);
    world.gravity.y = 1;
    expect(body.isSleeping).toBe(false);
  });

  it('sleeps by thresholds that can be changed', () => {
    const world = weightless();
    const body = world.addBody(ball(1, { velocity: vec(0.2, 0, 0), angularVelocity: vec(0, 0.2, 0) }));
    run(world, 60);
    expect(body.isSleeping).toBe(false);
    Object.assign(world, { sleepSpeed: 0.3, sleepSpin: 0.3, timeToSleep: 0.1 });
    run(world, 8);
    expect(body.isSleeping).toBe(true);
  });
});

describe('the clock', () => {
  it('runs the steps that fit and returns what is left over', () => {
    const world = makeWorld({ timestep: 0.1 });
    expect(world.step(0.25)).toBeCloseTo(0.5);
    expect(world.stepCount).toBe(2);
    expect(world.step(0.06)).toBeCloseTo(0.1);
    expectNear(world.time, 0.3, 1e-12);
    expectNear(world.renderTime, 0.21, 1e-12);
  });

  it.each([30, 60, 144, 240])('keeps time at %i frames a second', (rate) => {
    const world = makeWorld();
    for (let frame = 0; frame < 10 * rate; frame++) world.step(1 / rate);
    expect(world.stepCount).toBe(600);
  });

  it('drops time beyond maxStepsPerFrame', () => {
    const world = makeWorld();
    world.step(10);
    world.maxStepsPerFrame = 2;
    world.step(Infinity);
    world.step(1e-9);
    expect(world.stepCount).toBe(10);
  });

  it.each([0, -1, NaN])('adds no time for a dt of %d', (dt) => {
    const world = makeWorld();
    const alpha = world.update(0.01);
    expect(world.update(dt)).toBe(alpha);
    expect(world.stepCount).toBe(0);
  });
});

describe('membership', () => {
  it('ignores a second add and the removal of a stranger', () => {
    const [world, other] = [makeWorld(), makeWorld()];
    const body = world.addBody(ball(1));
    expect(world.addBody(body)).toBe(body);
    other.removeBody(body);
    world.removeBody(ball(1));
    expect(world.bodies).toHaveLength(1);
    expect(body.world).toBe(world);
  });

  it('keeps a body in one world at a time, and lets it move on', () => {
    const [first, second] = [weightless(), weightless()];
    const body = first.addBody(ball(1, { velocity: vec(1, 0, 0) }));
    expect(() => second.addBody(body)).toThrow(/another world/);
    run(first, 60);
    first.removeBody(body);
    expect(body.world).toBeUndefined();
    second.addBody(body);
    run(second, 60);
    expectNear(body.position.x, 2, 1e-5);
  });

  it('removes every body from a loop over its own list', () => {
    const world = makeWorld();
    for (let index = 0; index < 10; index++) world.addBody(ball(1, { position: vec(3 * index) }));
    for (const body of world.bodies) world.removeBody(body);
    expect(world.bodies).toHaveLength(0);
    expect(world.stats).toMatchObject({ bodies: 0, colliders: 0 });
  });

  it('leaves a removed object in the scene, and free for another body', () => {
    const world = makeWorld();
    const crate = boxMesh();
    const scene = new Group().add(crate);
    const body = world.addBody(crate);
    expect(() => world.addBody(crate)).toThrow(/already has a body/);
    world.removeBody(body);
    expect(crate.parent).toBe(scene);
    expect(world.bodyOf(crate)).toBeUndefined();
    expect(world.addBody(crate)).toBe(world.bodyOf(crate));
  });

  it('finds the body of a nested mesh', () => {
    const world = makeWorld();
    const part = boxMesh();
    const body = world.addBody(new Group().add(new Group().add(part)));
    expect(world.bodyOf(part)).toBe(body);
  });

  it('lets two bodies pass through each other, and collide again', () => {
    const world = makeWorld();
    const floor = addFloor(world);
    const [ghost, solid] = [0, 3].map((x) => world.addBody(cube(1, { position: vec(x, 0.5, 0) })));
    run(world, 60);
    for (const body of [ghost, solid]) world.setCollisionsBetween(floor, body, false);
    world.setCollisionsBetween(solid, floor, true);
    run(world, 60);
    expect(ghost.position.y).toBeLessThan(-3);
    expectNear(solid.position.y, 0.5, 0.005);
    expect(() => world.setCollisionsBetween(floor, ball(1), false)).toThrow(/not in this world/);
  });

  it('counts what it holds, and times its stages', () => {
    const world = makeWorld();
    addFloor(world);
    world.addBody(cube(1, { position: vec(0, 0.5, 0) }));
    run(world, 2);
    expect(world.stats).toMatchObject({ bodies: 2, awakeBodies: 1, colliders: 2, pairs: 1, manifolds: 1 });
    const { total, ...stages } = world.stats.time;
    expect(total).toBeCloseTo(Object.values(stages).reduce((sum, time) => sum + time));
  });
});

describe('plugins and behaviours', () => {
  function recorder(log: string[], name = 'recorder'): Plugin {
    const hooks = ['install', 'beforeStep', 'applyForces', 'afterStep', 'dispose'];
    const entries = hooks.map((hook) => [
      hook,
      (world: { stepCount: number }) => log.push(`${hook} ${world.stepCount}`),
    ]);
    return { name, ...Object.fromEntries(entries) };
  }

  it('runs them in the documented order', () => {
    const world = makeWorld();
    const log: string[] = [];
    const plugin = recorder(log);
    expect(world.use(plugin)).toBe(world.use(plugin));
    world.addBody(ball(1)).addBehavior({ fixedUpdate: () => log.push('behaviour') });
    world.fixedStep();
    expect(world.plugins).toEqual([plugin]);
    world.removePlugin(plugin);
    world.removePlugin(plugin);
    expect(log).toEqual(['install 0', 'beforeStep 0', 'behaviour', 'applyForces 0', 'afterStep 1', 'dispose 1']);
  });

  it('holds a body up with a spring behaviour', () => {
    const world = makeWorld();
    const drone = world.addBody(ball(0.2, { mass: 2 }));
    const spring = drone.addBehavior({
      fixedUpdate: (body: Body) => body.applyForce(vec(0, 400 * (2 - body.position.y) - 20 * body.velocity.y, 0)),
    });
    run(world, 300);
    expectNear(drone.position.y, 2 - (2 * GRAVITY) / 400, 1e-3);
    drone.removeBehavior(spring);
    run(world, 60);
    expect(drone.position.y).toBeLessThan(-2);
  });

  it('runs a behaviour only in a world, asleep or not, between its attach and its detach', () => {
    const world = makeWorld();
    const body = ball(1);
    const calls: unknown[][] = [];
    const behavior = {
      attach: (owner: Body) => calls.push(['attach', owner === body]),
      fixedUpdate: (owner: Body, timestep: number, host: unknown) =>
        calls.push([owner.isSleeping, timestep, host === world]),
      detach: (owner: Body) => calls.push(['detach', owner === body]),
    };
    body.addBehavior(body.addBehavior(behavior));
    expect(body.behaviors).toEqual([behavior]);
    world.addBody(body).sleep();
    world.fixedStep();
    world.removeBody(body);
    world.fixedStep();
    body.removeBehavior(behavior);
    expect(calls).toEqual([
      ['attach', true],
      [true, 1 / 60, true],
      ['detach', true],
    ]);
  });

  it('lets a behaviour remove and add bodies', () => {
    const world = weightless();
    const [first, second] = [0, 5].map((x) => world.addBody(ball(1, { position: vec(x) })));
    first.addBehavior({
      fixedUpdate() {
        world.removeBody(first);
        world.removeBody(second);
        world.addBody(ball(1, { velocity: vec(60, 0, 0) }));
      },
    });
    for (const body of [first, second]) body.addBehavior({ fixedUpdate: () => expect.unreachable() });
    run(world, 2);
    expect(world.bodies).toHaveLength(1);
    expectNear(world.bodies[0].position.x, 2, 1e-5);
  });

  it('completes a step in which user code throws, then passes on the first exception', () => {
    const world = makeWorld();
    const log: string[] = [];
    const body = world.addBody(ball(1));
    for (const message of ['first', 'second']) {
      body.addBehavior({
        fixedUpdate() {
          throw new Error(message);
        },
      });
    }
    world.use(recorder(log));
    expect(() => world.fixedStep()).toThrow('first');
    expect(log.at(-1)).toBe('afterStep 1');
    expect(body.velocity.y).toBeLessThan(0);
  });

  it.each(['fixedStep', 'step', 'update'] as const)('refuses %s from inside a step', (method) => {
    const world = makeWorld();
    const plugin = world.use({ name: 'nested', afterStep: () => void world[method](1) });
    expect(() => world.fixedStep()).toThrow(PhysicsError);
    world.removePlugin(plugin);
    world.fixedStep();
    expect(world.stepCount).toBe(2);
  });

  it('disposes of plugins and bodies at once, even from inside a step', () => {
    const world = makeWorld();
    const log: string[] = [];
    const body = world.addBody(ball(1, { position: vec(1, 2, 3) }));
    world.use(recorder(log));
    body.addBehavior({ fixedUpdate: () => world.dispose() });
    world.update(1);
    expect(log).toEqual(['install 0', 'beforeStep 0', 'dispose 0']);
    expect([world.bodies.length, world.plugins.length, body.world]).toEqual([0, 0, undefined]);
    expect(body.position).toEqual(vec(1, 2, 3));
    expect(world.castRay(vec(), vec(1, 2, 3))).toBeUndefined();
  });
});
