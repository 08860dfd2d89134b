import { Body, HingeJoint, MeshCollider, PhysicsError, SphereCollider, WorldState } from 'clatter';
import { BoxGeometry, InstancedMesh, Matrix4, PlaneGeometry } from 'three';
import { describe, expect, it } from 'vitest';
import { allowWrongOptions } from '../warnings.js';
import { describeWorld, Sandbox } from './sandbox.js';
import { addFloor, addStatic, ball, boxMesh, cube, expectVector, makeWorld, run, vec } from './support.js';

// The sandbox gives every kind of joint the same options.
allowWrongOptions();

function dropCrates(world) {
  const place = (n) => vec((n % 5) * 0.6 + 0.01 * n, 0.5 + Math.floor(n / 25) * 0.6, (Math.floor(n / 5) % 5) * 0.6);
  return Array.from({ length: 200 }, (_, n) => world.addBody(cube(0.5, { position: place(n) })));
}

describe('a replay', () => {
  it('of 200 falling crates has the same poses and the same events', () => {
    const world = makeWorld();
    addFloor(world);
    const crates = dropCrates(world);
    const { position } = crates[199];
    let log = [];
    for (const name of ['contactBegin', 'contactEnd'] as const) {
      world.on(name, ({ bodyA, bodyB, speed }) =>
        log.push([name, crates.indexOf(bodyA), crates.indexOf(bodyB), speed]),
      );
    }
    const play = () => ((log = []), run(world, 300), [describeWorld(world), log]);
    run(world, 25);
    const [state, height] = [world.saveState(), position.y];
    const first = play();
    expect(log.length).toBeGreaterThan(100);

    log = [];
    world.restoreState(state);
    expect([log, position.y, world.stepCount, state.stepCount]).toEqual([[], height, 25, 25]);
    expect(play()).toEqual(first);
  });

  it('is the same to the bit after any edits, from any of several states', () => {
    for (let seed = 1; seed <= 20; seed++) {
      const sandbox = new Sandbox(seed);
      const { world } = sandbox;
      const moments = [1, 2, 3].map((part) => {
        sandbox.edit();
        const [state, before] = [world.saveState(), describeWorld(world)];
        const script = [100 * seed + part, 30, part === 2 ? 0 : 3];
        return { state, before, script, events: sandbox.play(...script), after: describeWorld(world) };
      });
      for (const index of [0, 2, 1, 1, 0]) {
        const { state, before, script, events, after } = moments[index];
        sandbox.play(seed + index, 5, 10);
        sandbox.edit();
        world.restoreState(state);
        expect(describeWorld(world), `seed ${seed}`).toBe(before);
        expect(sandbox.play(...script), `seed ${seed}`).toEqual(events);
        expect(describeWorld(world), `seed ${seed}`).toBe(after);
      }
    }
  });
});

describe('a history does not depend on', () => {
  it('who listens, queries, draws, saves or reads contacts', () => {
    for (let seed = 1; seed <= 30; seed++) {
      const quiet = new Sandbox(seed, false);
      quiet.play(seed, 60, 8);
      const watched = new Sandbox(seed);
      const { world } = watched;
      const state = world.saveState();
      watched.play(seed, 60, 8, () => {
        world.castRayAll(vec(0, 9, 0), vec(0, -1, 0));
        world.bodies.forEach((body) => body.isSleeping);
        void world.contacts;
        world.syncObjects();
        world.saveState(state);
      });
      expect(describeWorld(world), `seed ${seed}`).toBe(describeWorld(quiet.world));
    }
  });

  it('the frame rate', () => {
    const hashes = [1 / 60, 1 / 144, 1 / 23].map((dt) => {
      const { world } = new Sandbox(7);
      let hash;
      world.use({ name: 'hash', afterStep: () => world.stepCount === 100 && (hash = world.stateHash()) });
      while (!hash) world.update(dt);
      return hash;
    });
    expect(new Set(hashes).size).toBe(1);
  });
});

describe('stateHash', () => {
  it('notices the least change of a pose or a velocity', () => {
    const world = makeWorld();
    const body = world.addBody(ball(1, { position: vec(1, 0, 0) }));
    const hashes = [world.stateHash()];
    for (const edit of [() => (body.position.x += 2 ** -52), () => (body.angularVelocity.z = 1e-30)]) {
      edit();
      hashes.push(world.stateHash());
    }
    expect(new Set(hashes).size).toBe(3);
    expect(hashes[0]).toMatch(/^[0-9a-f]{16}$/);
  });
});

describe('a state', () => {
  it('has a size that static triangles do not add to, and can be reused', () => {
    const sizes = [1, 60].map((cells) => {
      const world = makeWorld();
      addStatic(world, new MeshCollider({ geometry: new PlaneGeometry(60, 60, cells, cells).rotateX(-Math.PI / 2) }));
      dropCrates(world);
      const state = world.saveState();
      expect(state).toBeInstanceOf(WorldState);
      run(world, 25, () => expect(world.saveState(state)).toBe(state));
      return state.byteLength;
    });
    expect(sizes[1] / sizes[0]).toBeCloseTo(1, 1);
  });

  it('mends a joint that broke, and leaves broken one that was mended', () => {
    const world = makeWorld();
    const joint = world.addJoint(new HingeJoint({ bodyA: world.addBody(ball(1)), breakForce: 1 }));
    const whole = world.saveState();
    world.fixedStep();
    const broken = world.saveState();
    world.restoreState(whole);
    expect([joint.broken, joint.world, world.joints]).toEqual([false, world, [joint]]);
    world.restoreState(broken);
    expect([joint.broken, joint.world, world.joints]).toEqual([true, undefined, []]);
  });

  it('brings back a removed mesh, and moves objects and instances back', () => {
    const world = makeWorld();
    const floor = world.addBody(boxMesh(vec(9, 1, 9), vec(0, -0.5, 0)), { type: 'static', collider: 'mesh' });
    const crate = boxMesh(vec(1, 1, 1), vec(2, 0.5, 0));
    const mesh = new InstancedMesh(new BoxGeometry(), undefined, 1);
    mesh.setMatrixAt(0, new Matrix4().setPosition(-2, 0.5, 0));
    world.addBody(crate, { collider: 'box' });
    const [instance] = world.addInstances(mesh, { collider: 'box' });
    for (let frame = 0; frame < 120; frame++) world.update(1 / 60);
    const state = world.saveState();
    world.removeBody(floor);
    for (let frame = 0; frame < 60; frame++) world.update(1 / 60);
    world.removeBody(instance);
    expect(crate.position.y).toBeLessThan(-3);

    world.restoreState(state);
    world.syncObjects();
    expectVector(crate.position, vec(2, 0.5, 0), 0.01);
    expectVector(vec().fromArray(mesh.instanceMatrix.array, 12), vec(-2, 0.5, 0), 0.01);
    expect([world.bodyOf(mesh, 0), instance.isSleeping]).toEqual([instance, true]);
    expect(world.castRay(vec(0, 1, 0), vec(0, -1, 0))?.body).toBe(floor);
  });

  it('tells another world of a shared collider that it rewinds', () => {
    const [world, other, collider] = [makeWorld(), makeWorld(), new SphereCollider({ radius: 1 })];
    for (const each of [world, other]) each.addBody(new Body({ colliders: [collider] }));
    const state = world.saveState();
    collider.offset.x = 5;
    world.restoreState(state);
    for (const each of [world, other]) expect(each.castRay(vec(0, 3, 0), vec(0, -1, 0))?.distance).toBeCloseTo(2);
  });

  it('counts the step whose listener saved it', () => {
    const world = makeWorld();
    addFloor(world);
    world.addBody(ball(0.5, { position: vec(0, 1, 0) }));
    let state;
    world.on('contactBegin', () => (state = world.saveState()));
    while (!state) world.fixedStep();
    const then = describeWorld(world);
    run(world, 5);
    world.restoreState(state);
    expect(describeWorld(world)).toBe(then);
  });

  it('is refused, with nothing changed, where it cannot apply', () => {
    const [world, other] = [makeWorld(), makeWorld()];
    const body = world.addBody(ball(1));
    const state = world.saveState();
    expect(() => other.restoreState(state)).toThrow(/another world/);
    expect(() => world.restoreState({})).toThrow(PhysicsError);
    expect(() => world.saveState(null)).toThrow(PhysicsError);

    const plugin = world.use({ name: 'rewind', afterStep: () => world.restoreState(state) });
    expect(() => world.fixedStep()).toThrow(/middle of a step/);
    world.removePlugin(plugin);

    world.removeBody(body);
    other.addBody(body);
    const before = describeWorld(world);
    expect(() => world.restoreState(state)).toThrow(/joined another world/);
    expect(describeWorld(world)).toBe(before);

    world.dispose();
    expect(() => world.restoreState(state)).toThrow(/disposed/);
  });
});
