import * as clatter from 'clatter';
import { Body, HeightfieldCollider, InvalidBytesError, MeshCollider, PhysicsError, World } from 'clatter';
import { BoxGeometry, Group, InstancedMesh, Matrix4, PlaneGeometry } from 'three';
import { describe, expect, it } from 'vitest';
import { describeEverything, makeEverything } from '../bytes/everything.js';
import { expectSameBytes } from '../bytes/file.js';
import { allowWrongOptions } from '../warnings.js';
import { describeWorld, Sandbox } from './sandbox.js';
import {
  addFloor,
  addStatic,
  ball,
  boxMesh,
  copyOf,
  cube,
  expectVector,
  makeWorld,
  run,
  SOLVER,
  vec,
} from './support.js';

// The sandbox gives every kind of joint the same options.
allowWrongOptions();

function logEvents(world: World) {
  const log = [];
  for (const name of ['contactBegin', 'contactEnd', 'sensorEnter', 'sensorExit', 'jointBreak'] as const) {
    world.on(name, ({ bodyA, bodyB, body, joint, speed }) =>
      log.push([name, world.stepCount, bodyA?.id, bodyB?.id, body?.id, joint?.bodyA.id, speed]),
    );
  }
  return log;
}

function expectSameFuture(world: World, loaded: World, steps: number) {
  const logs = [world, loaded].map(logEvents);
  [world, loaded].forEach((each) => run(each, steps));
  expect(logs[1]).toEqual(logs[0]);
  expect(loaded.stateHash()).toBe(world.stateHash());
  expectSameBytes(loaded.toBytes(), world.toBytes());
  return logs[0];
}

function dropCrates(count: number) {
  const world = makeWorld();
  addFloor(world);
  const place = (n) => vec((n % 5) * 0.6 + 0.01 * n, 0.5 + Math.floor(n / 25) * 0.6, (Math.floor(n / 5) % 5) * 0.6);
  for (let n = 0; n < count; n++) world.addBody(cube(0.5, { position: place(n) }));
  return world;
}

describe('a loaded world goes on to the same bits and the same events', () => {
  it.each([0, 25, 60])('from step %i of 200 falling crates, whether or not anything listened', (step) => {
    for (const listened of [false, true]) {
      const world = dropCrates(200);
      if (listened) logEvents(world);
      run(world, step);
      expect(expectSameFuture(world, copyOf(world), 120).length).toBeGreaterThan(100);
    }
  });

  it('when it is asleep, and is then struck', () => {
    const world = dropCrates(25);
    run(world, 240);
    const loaded = copyOf(world);
    expect(loaded.stats.awakeBodies).toBe(0);
    for (const each of [world, loaded]) each.addBody(ball(0.3, { position: vec(-2, 0.4, 0.5), velocity: vec(30) }));
    expectSameFuture(world, loaded, 90);
  });

  it('with one of everything: broken joints, edited terrain, a character and a vehicle', () => {
    const world = makeEverything(SOLVER);
    const loaded = copyOf(world);
    expect(describeEverything(loaded)).toEqual(describeEverything(world));
    expect(expectSameFuture(world, loaded, 240).length).toBeGreaterThan(20);
    world.dispose();
  });

  it('in the middle of an explosion of bodies that start in one place', () => {
    const world = makeWorld();
    addFloor(world);
    for (let n = 0; n < 60; n++) world.addBody(cube(0.5, { position: vec(0, 1, 0) }));
    run(world, 3);
    expectSameFuture(world, copyOf(world), 60);
  });

  it('after any edits, and through any later ones', () => {
    for (let seed = 1; seed <= Number(process.env.SEEDS ?? 40); seed++) {
      const [original, twin] = [new Sandbox(seed), new Sandbox(seed, false)];
      original.play(seed, 10 + (seed % 50));
      for (let left = seed % 4; left > 0; left--) original.edit();
      // Code is not stored, and nor is a collider that no body has.
      for (const body of original.world.bodies) body.behaviors.forEach((behavior) => body.removeBehavior(behavior));
      twin.shared.friction = original.shared.friction;
      twin.shared.offset = original.shared.offset;
      twin.moveTo(copyOf(original.world));
      expect(describeWorld(twin.world), `seed ${seed}`).toBe(describeWorld(original.world));
      expect(twin.play(-seed, 60), `seed ${seed}`).toEqual(original.play(-seed, 60));
      expect(describeWorld(twin.world), `seed ${seed}`).toBe(describeWorld(original.world));
      expectSameBytes(twin.world.toBytes(), original.world.toBytes(), `seed ${seed}`);
    }
  });

  it('and can be rolled back past many saves, whatever was removed before it was stored', () => {
    for (let seed = 1; seed <= 10; seed++) {
      const [original, twin] = [new Sandbox(seed), new Sandbox(seed, false)];
      original.play(seed, 30, 6);
      for (const body of original.world.bodies.slice(-8)) original.world.removeBody(body);
      twin.moveTo(copyOf(original.world));
      const [{ world }, recent] = [twin, twin.world.saveState()];
      const [state, bytes] = [world.saveState(), world.toBytes()];
      twin.play(seed, 150, 1, () => world.saveState(recent));
      world.restoreState(state);
      expectSameBytes(world.toBytes(), bytes, `seed ${seed}`);
      twin.play(seed, 10);
    }
  });

  it('after a rollback', () => {
    const world = dropCrates(50);
    run(world, 30);
    const loaded = copyOf(world);
    logEvents(loaded);
    const state = loaded.saveState();
    loaded.removeBody(loaded.bodies[3]);
    run(loaded, 20);
    loaded.restoreState(state);
    expectSameFuture(world, loaded, 40);
  });
});

describe('the bytes', () => {
  it('keep the cache of a world with a spinning kinematic body, or with a joint whose step has overflowed', () => {
    const world = makeWorld();
    const spinner = world.addBody(cube(1, { type: 'kinematic', angularVelocity: vec(5, 9, 3) }));
    const body = world.addBody(cube(1, { position: vec(3), mass: 1e-12 }));
    world.addJoint(
      new clatter.DistanceJoint({ bodyA: spinner, bodyB: body, anchorB: vec(1e9), length: 1, compliance: -0 }),
    );
    world.addBody(cube(1, { type: 'kinematic', position: vec(-5), angularVelocity: vec(5, 9, 3) }));
    body.angularVelocity.set(1e9, 1e9, 0);
    for (let step = 0; step < 5; step++) {
      world.fixedStep();
      expect(world.toBytes().length).toBeGreaterThan(world.toBytes({ exact: false }).length);
    }
    expectSameFuture(world, copyOf(world), 5);
  });

  it('do not depend on queries, drawing, reading or a rollback on the way', () => {
    for (let seed = 1; seed <= 10; seed++) {
      const [quiet, watched] = [new Sandbox(seed), new Sandbox(seed)];
      const { world } = watched;
      const state = world.saveState();
      watched.play(seed + 100, 20, 8);
      world.restoreState(state);
      [watched.shared.friction, watched.shared.offset] = [quiet.shared.friction, quiet.shared.offset];
      const meddle = () => {
        world.castRayAll(vec(0, 9, 0), vec(0, -1, 0));
        world.bodies.forEach((body) => body.colliders[0].userData);
        world.syncObjects();
        world.toBytes();
      };
      quiet.play(seed, 30, 5);
      watched.play(seed, 30, 5, meddle);
      for (const sandbox of [quiet, watched]) {
        sandbox.play(-seed, 0);
        sandbox.edit();
      }
      meddle();
      expectSameBytes(world.toBytes(), quiet.world.toBytes(), `seed ${seed}`);
    }
  });

  it('without the cache are far fewer, and give the same world, in which a sleeping stack stays asleep', () => {
    const world = dropCrates(50);
    run(world, 400);
    const bytes = world.toBytes({ exact: false });
    expect(bytes.length).toBeLessThan(world.toBytes().length / 3);
    const loaded = copyOf(world, { exact: false });
    expect(describeEverything(loaded)).toEqual(describeEverything(world));
    run(loaded, 10);
    expect(loaded.stats.awakeBodies).toBe(0);
    loaded.removeBody(loaded.bodies[0]);
    run(loaded, 10);
    expect(loaded.stats.awakeBodies).toBe(50);
  });

  it('are read from any view of them, or from their buffer, which is then free to change', () => {
    const world = makeEverything(SOLVER);
    const bytes = world.toBytes();
    const padded = Buffer.concat([Buffer.alloc(3), bytes, Buffer.alloc(2)]);
    const view = new DataView(padded.buffer, padded.byteOffset + 3, bytes.length);
    const loaded = [padded.subarray(3, -2), view, bytes.slice().buffer].map((each) => World.fromBytes(each));
    padded.fill(0);
    for (const each of loaded) expectSameBytes(each.toBytes(), bytes);
    [world, ...loaded].forEach((each) => each.dispose());
  });

  it.each([undefined, 'text', [67, 76], {}, new Uint8Array(), new TextEncoder().encode('{"bodies":[]}')])(
    'cannot be %s',
    (given) => expect(() => World.fromBytes(given as never)).toThrow(InvalidBytesError),
  );

  it('of an empty world give one, whose ids go on from where they were', () => {
    const world = makeWorld({ timestep: 0.01 });
    world.removeBody(world.addBody(ball(1)));
    const loaded = copyOf(world);
    expect([loaded.bodies.length, loaded.timestep, loaded.addBody(ball(1)).id]).toEqual([0, 0.01, 2]);
  });
});

describe('shapes that both sides have', () => {
  const level = (height = 0) =>
    new MeshCollider({ geometry: new PlaneGeometry(20, 20, 60, 60).rotateX(-Math.PI / 2).translate(0, height, 0) });
  const field = () =>
    new HeightfieldCollider({ heights: Array.from({ length: 50 }, () => new Float32Array(50)), cellSize: 1 });

  it.each([level, field])('are left out, and found by their content', (make) => {
    const [world, collider] = [makeWorld(), make()];
    addStatic(world, collider);
    world.addBody(cube(1, { position: vec(0, 0.6, 0) }));
    run(world, 10);
    const bytes = world.toBytes({ shared: [collider] });
    expect(bytes.length).toBeLessThan(1500);
    expect(world.toBytes().length).toBeGreaterThan(20_000);
    expect(() => World.fromBytes(bytes)).toThrow(/leave out a shape.*"shared"/);
    expect(() => World.fromBytes(bytes, { shared: [level(1e-3)] })).toThrow(InvalidBytesError);
    const loaded = World.fromBytes(bytes, { shared: [make()] });
    expectSameFuture(world, loaded, 30);
    loaded.dispose();
  });

  it('do not include terrain that has been edited, and an edit to either copy stays there', () => {
    const [world, terrain, theirs] = [makeWorld(), field(), field()];
    addStatic(world, terrain);
    const loaded = World.fromBytes(world.toBytes({ shared: [terrain] }), { shared: [terrain] });
    terrain.setHeights(1, 1, [[3]]);
    loaded.bodies[0].colliders[0].setHeights(2, 2, [[4]]);
    const heightsIn = (each: World) =>
      [1, 2].map((at) => each.castRay(vec(at - 24.5, 9, at - 24.5), vec(0, -1, 0)).point.y);
    expect([heightsIn(world), heightsIn(loaded)]).toEqual([
      [3, 0],
      [0, 4],
    ]);
    loaded.loadBytes(world.toBytes({ shared: [terrain] }), { shared: [theirs] });
    expect([heightsIn(loaded), theirs.heightAt(1, 1)]).toEqual([[3, 0], 0]);
    loaded.dispose();
  });

  it('are otherwise written once, however many colliders have them', () => {
    const world = makeWorld();
    addStatic(world, level());
    const { length } = world.toBytes();
    addStatic(world, level(), vec(30));
    expect(world.toBytes().length - length).toBeLessThan(200);
  });
});

describe('userData', () => {
  it('is stored as JSON, without functions and the objects of three.js and clatter', () => {
    const [world, mesh] = [makeWorld(), boxMesh()];
    const body = world.addBody(mesh, { collider: 'box' });
    mesh.userData.body = body;
    const plain = { name: 'Zoë "\u{1f4e6}"', ['__proto__']: 1, list: [1, { deep: true }] };
    body.userData = {
      ...plain,
      home: vec(1, 2, 3),
      mesh,
      self: body,
      hit() {},
      parts: { skin: mesh.material, all: [mesh, 2] },
    };
    const { userData } = copyOf(world).getBody(body.id);
    expect(userData).toEqual({ ...plain, home: { x: 1, y: 2, z: 3 }, parts: { all: [null, 2] } });
  });

  it('that has no JSON is refused, with its owner', () => {
    const world = dropCrates(3);
    const { userData } = world.bodies[2];
    for (const value of [userData, 1n]) {
      userData.bad = value;
      expect(() => world.toBytes()).toThrow(/userData of world.bodies\[2\].*cycle or BigInt/);
    }
    delete userData.bad;
    expectSameFuture(world, copyOf(world), 5);
  });
});

describe('a loaded body', () => {
  it('is bound to an object again, even while it sleeps', () => {
    const world = dropCrates(2);
    run(world, 120);
    const [loaded, mesh, parent] = [copyOf(world), boxMesh(), new Group()];
    parent.add(mesh).position.set(5, 0, 0);
    const body = loaded.getBody(3).bind(mesh);
    loaded.update(1 / 60);
    expectVector(mesh.getWorldPosition(vec()), body.position, 1e-9);
    expect([body.isSleeping, body.object, loaded.bodyOf(mesh)]).toEqual([true, mesh, body]);
    expect(() => loaded.getBody(2).bind(mesh)).toThrow(/already has a body/);
    expect(() => body.bind({} as never)).toThrow(PhysicsError);
    body.bind(undefined).position.y = 9;
    loaded.update(1 / 60);
    expect([mesh.position.y < 1, loaded.bodyOf(mesh)]).toEqual([true, undefined]);
  });

  it('is bound to an instance again, which keeps its scale', () => {
    const [loaded, mesh] = [copyOf(dropCrates(3)), new InstancedMesh(new BoxGeometry(), undefined, 3)];
    mesh.setMatrixAt(2, new Matrix4().makeScale(0.5, 0.5, 0.5));
    loaded.bodies.slice(1).forEach((body, index) => body.bind(mesh, index));
    run(loaded, 5);
    loaded.syncObjects();
    const [body, matrix] = [loaded.bodies[3], new Matrix4()];
    mesh.getMatrixAt(2, matrix);
    expectVector(vec().setFromMatrixPosition(matrix), body.position, 1e-6);
    expectVector(vec().setFromMatrixScale(matrix), vec(0.5, 0.5, 0.5), 1e-6);
    expect([body.instance, loaded.bodyOf(mesh, 2)]).toEqual([{ mesh, index: 2 }, body]);
    expect(() => body.bind(mesh, 3)).toThrow(RangeError);
    expect(() => body.bind(mesh)).toThrow(/InstancedMesh/);
  });

  it('that was never weighed is weighed from its meshes once it has them again, and else from its colliders', () => {
    const [world, mesh] = [makeWorld(), boxMesh()];
    const body = world.addBody(mesh, {
      type: 'static',
      collider: new clatter.SphereCollider({ radius: 1 }),
      density: 10,
    });
    const copies = [copyOf(world).bodies[0].bind(mesh), copyOf(world).bodies[0]];
    [body, ...copies].forEach((each) => each.setType('dynamic'));
    expect(copies[0].mass).toBe(body.mass);
    expect(copies[1].mass).toBeCloseTo((40 * Math.PI) / 3, 9);
  });

  it('shares a collider with those that it did', () => {
    const [world, colliders] = [makeWorld(), [new clatter.SphereCollider({ radius: 1 })]];
    [0, 3].forEach((x) => world.addBody(new Body({ colliders, position: vec(x) })));
    const [first, second] = copyOf(world).bodies;
    expect(first.colliders[0]).toBe(second.colliders[0]);
  });
});
