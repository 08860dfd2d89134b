import { FixedJoint, HeightfieldCollider, HingeJoint, InvalidBytesError, PhysicsError, SphereCollider } from 'clatter';
import { BoxGeometry, InstancedMesh, Matrix4 } from 'three';
import { describe, expect, it } from 'vitest';
import { expectSameBytes } from '../bytes/file.js';
import { allowWrongOptions } from '../warnings.js';
import { describeWorld, Sandbox } from './sandbox.js';
import { addFloor, addStatic, ball, boxMesh, copyOf, cube, expectVector, makeWorld, run, vec } from './support.js';

// The sandbox gives every kind of joint the same options.
allowWrongOptions();

describe('a world that takes bytes in place', () => {
  it('becomes that world, however far it had gone its own way', () => {
    for (let seed = 1; seed <= Number(process.env.SEEDS ?? 30); seed++) {
      const [server, client] = [new Sandbox(seed), new Sandbox(seed)];
      [server, client].forEach((sandbox) => sandbox.play(seed, 20));
      server.play(seed + 1, seed % 20);
      client.play(seed + 2, 15, 6);
      const before = new Map(client.world.bodies.map((body) => [body.id, body]));
      for (const body of [...server.world.bodies, ...before.values()])
        body.behaviors.forEach((each) => body.removeBehavior(each));
      const { added, removed } = client.world.loadBytes(server.world.toBytes());
      const { bodies } = client.world;
      expect(bodies.filter((body) => body !== before.get(body.id))).toEqual(added);
      expect(added.filter(({ id }) => before.has(id))).toEqual([]);
      expect([...before.values()].filter(({ world }) => !world)).toEqual(removed);
      expect(describeWorld(client.world), `seed ${seed}`).toBe(describeWorld(server.world));
      expect(client.play(0, 40, 0), `seed ${seed}`).toEqual(server.play(0, 40, 0));
      expectSameBytes(client.world.toBytes(), server.world.toBytes(), `seed ${seed}`);
    }
  });

  it('keeps its bodies, colliders and joints, with their live values, behaviours, objects and instances', () => {
    const [world, mesh, instances] = [
      makeWorld(),
      boxMesh(vec(1, 1, 1), vec(0, 3)),
      new InstancedMesh(new BoxGeometry(), undefined, 1),
    ];
    instances.setMatrixAt(0, new Matrix4().setPosition(3, 3, 0));
    const [body, [instance]] = [
      world.addBody(mesh, { collider: 'box' }),
      world.addInstances(instances, { collider: 'box' }),
    ];
    const joint = world.addJoint(new HingeJoint({ bodyA: body, bodyB: instance, motor: { targetVelocity: 1 } }));
    const [
      {
        position,
        colliders: [collider],
      },
      { motor },
      { gravity },
    ] = [body, joint, world];
    let calls = 0;
    body.addBehavior({ fixedUpdate: () => calls++ });
    const bytes = world.toBytes();
    [collider.friction, motor.targetVelocity, gravity.y] = [0.1, 5, -20];
    run(world, 30);
    world.syncObjects();

    expect(world.loadBytes(bytes)).toEqual({ added: [], removed: [] });
    expect(world.bodies[0] === body && body.colliders[0] === collider && world.joints[0] === joint).toBe(true);
    expect([position.y, collider.friction, motor.targetVelocity, gravity.y, world.stepCount]).toEqual([
      3, 0.5, 1, -9.81, 0,
    ]);
    world.syncObjects();
    expect([mesh.position.y, instances.instanceMatrix.array[13]]).toEqual([3, 3]);
    world.update(0.1);
    expect(calls).toBe(36);
    expect(Math.max(mesh.position.y, instances.instanceMatrix.array[13])).toBeLessThan(3);
  });

  it('mends a joint that it alone broke, and loses one that the bytes lack', () => {
    const world = makeWorld();
    const body = world.addBody(ball(0.1));
    const joint = world.addJoint(new FixedJoint({ bodyA: body, breakForce: 1000 }));
    const [whole, other] = [world.toBytes(), copyOf(world)];
    body.applyForce(vec(1e5));
    run(world, 1);
    const broken = world.toBytes();
    world.loadBytes(broken);
    expect(joint.broken).toBe(true);
    world.loadBytes(whole);
    expect([joint.broken, joint.world === world]).toEqual([false, true]);
    const [its] = other.joints;
    other.loadBytes(broken);
    expect([other.joints, its.world]).toEqual([[], undefined]);
  });

  it('gives its terrain the heights of the bytes, and can go on editing it', () => {
    const [world, terrain] = [
      makeWorld(),
      new HeightfieldCollider({
        heights: [
          [0, 0],
          [0, 0],
        ],
        cellSize: 4,
      }),
    ];
    addStatic(world, terrain);
    const flat = world.toBytes();
    const raise = (height: number) =>
      terrain.setHeights(0, 0, [
        [height, height],
        [height, height],
      ]);
    const heights = () => [terrain.heightAt(0, 0), world.castRay(vec(1, 9, 0), vec(0, -1, 0)).point.y];
    raise(2);
    const raised = world.toBytes();
    world.loadBytes(flat);
    expect([world.bodies[0].colliders[0] === terrain, ...heights()]).toEqual([true, 0, 0]);
    const state = world.saveState();
    raise(1);
    expect(heights()).toEqual([1, 1]);
    world.restoreState(state);
    expect(heights()).toEqual([0, 0]);
    world.loadBytes(raised);
    expect(heights()).toEqual([2, 2]);
  });

  it('leaves alone a collider that another world has too', () => {
    const [world, other, collider] = [makeWorld(), makeWorld(), new SphereCollider({ radius: 1 })];
    const [body] = [world, other].map((each) => addStatic(each, collider));
    const bytes = world.toBytes();
    world.loadBytes(bytes);
    expect(body.colliders[0]).toBe(collider);
    collider.friction = 0.9;
    world.loadBytes(bytes);
    expect([body.colliders[0].friction, collider.friction]).toEqual([0.5, 0.9]);
  });

  it('takes the stored userData, and keeps what bytes cannot hold', () => {
    const [world, mesh] = [makeWorld(), boxMesh()];
    const body = world.addBody(ball(1, { userData: { mesh, health: 3 } }));
    const [bytes, { userData }] = [world.toBytes(), body];
    world.loadBytes(bytes);
    expect(body.userData).toBe(userData);
    Object.assign(userData, { health: 0, isDead: true });
    world.loadBytes(bytes);
    expect(body.userData).toEqual({ mesh, health: 3 });
  });

  it('hears of no contact that had begun, though nothing listened where the bytes were made', () => {
    const server = makeWorld();
    addFloor(server);
    server.addBody(cube(1, { position: vec(0, 0.5), canSleep: false }));
    run(server, 10);
    const [client, log] = [makeWorld(), []];
    for (const name of ['contactBegin', 'contactEnd'] as const) client.on(name, () => log.push(name));
    client.loadBytes(server.toBytes());
    run(client, 5);
    client.bodies[1].velocity.y = 5;
    run(client, 5);
    expect(log).toEqual(['contactEnd']);
  });

  it('refuses bad bytes and a call from a step, and still steps', () => {
    const world = makeWorld();
    const body = world.addBody(ball(1));
    const [bytes, state] = [world.toBytes(), world.saveState()];
    expect(() => world.loadBytes(bytes.subarray(0, -1))).toThrow(InvalidBytesError);
    const loader = world.use({ name: 'loader', afterStep: () => void world.loadBytes(bytes) });
    expect(() => world.fixedStep()).toThrow(/middle of a step/);
    expect(body.velocity.y).toBeLessThan(0);
    world.restoreState(state);
    world.loadBytes(bytes);
    expect(world.plugins).toEqual([loader]);
    expectVector(body.velocity, vec(), 0);
    expect(() => world.restoreState(state)).toThrow(PhysicsError);
  });
});
