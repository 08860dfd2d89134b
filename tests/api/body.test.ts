import { Body, BoxCollider, DEFAULT_DENSITY, InvalidMassError, MassProperties, PhysicsError } from 'clatter';
import { Euler, Group, Quaternion, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { addFloor, ball, boxMesh, cube, DOWN, expectAll, expectNear, expectRotation } from './support.js';
import { expectVector, GRAVITY, makeWorld, run, turn, vec, weightless } from './support.js';

describe('making a body', () => {
  it('weighs an object, and rests it on its collider', () => {
    const world = makeWorld();
    addFloor(world);
    const crate = boxMesh(vec(1, 0.6, 1.6), vec(0, 3, 0));
    const body = world.addBody(crate, { density: 500, collider: 'box' });
    expectNear(body.mass, 480, 1e-3);
    expect(body.object).toBe(crate);
    for (let frame = 0; frame < 180; frame++) world.update(1 / 60);
    expectNear(crate.position.y, 0.3, 0.005);
  });

  it('collides with nothing unless it is given a collider', () => {
    const world = makeWorld();
    addFloor(world);
    const body = world.addBody(boxMesh(vec(1, 1, 1), vec(0, 1, 0)));
    run(world, 60);
    expectNear(body.mass, DEFAULT_DENSITY, 1e-9);
    expect(body.position.y).toBeLessThan(-3);
  });

  it('starts where its object is in the world, unless told otherwise', () => {
    const crate = boxMesh(vec(1, 1, 1), vec(1, 0, 0));
    const parent = new Group().add(crate);
    parent.position.y = 5;
    parent.rotation.y = Math.PI / 2;
    parent.scale.setScalar(2);
    const body = Body.fromObject(crate);
    expectVector(body.position, vec(0, 5, -2));
    expectRotation(body.quaternion, parent.quaternion);
    expectNear(body.mass, 8000, 1e-6);
    expect(Body.fromObject(crate, { position: vec(7) }).position).toEqual(vec(7));
  });

  it('has the documented defaults', () => {
    const body = ball(1);
    expect(body).toMatchObject({ type: 'dynamic', isDynamic: true, linearDamping: 0, angularDamping: 0 });
    expect(body).toMatchObject({ gravityScale: 1, canSleep: true, enabled: true, isSleeping: false, userData: {} });
    expect(Object.values(body.locks)).toEqual(Array(6).fill(false));
  });

  it.each(['static', 'kinematic'] as const)('gives a %s body infinite mass', (type) => {
    const world = makeWorld();
    const body = world.addBody(new Body({ type }));
    body.applyForce(vec(1));
    body.applyTorque(vec(1));
    body.applyImpulse(vec(1), vec(0, 1));
    body.sleep();
    run(world, 5);
    expect(body).toMatchObject({ mass: Infinity, inverseMass: 0, isSleeping: false, position: vec(), velocity: vec() });
  });
});

describe('live vectors', () => {
  it('are real three.js objects that behave as plain data', () => {
    const body = makeWorld().addBody(ball(1, { position: vec(1, 2, 3) }));
    expect(body.position).toBeInstanceOf(Vector3);
    expect(body.position).toStrictEqual(vec(1, 2, 3));
    expect(body.quaternion).toStrictEqual(new Quaternion());
    expect(JSON.stringify([body.position, body.quaternion])).toBe('[{"x":1,"y":2,"z":3},[0,0,0,1]]');
    expect([{ ...body.position }, structuredClone(body.position)]).toEqual(Array(2).fill({ x: 1, y: 2, z: 3 }));
    body.position.clone().x = 9;
    expect(body.position.x).toBe(1);
  });

  it('stay the same objects in and out of a world, and as its memory grows', () => {
    const world = weightless();
    const body = ball(1);
    const { position, velocity } = body;
    velocity.x = 60;
    world.addBody(body);
    for (let index = 0; index < 20_000; index++) world.addBody(new Body({ type: 'static' }));
    world.fixedStep();
    expectNear(position.x, 1, 1e-6);
    world.removeBody(body);
    position.y = 4;
    expect(body.position).toBe(position);
    expectVector(position, vec(1, 4, 0));
  });

  it('read back exactly, and are seen by queries at once', () => {
    const world = makeWorld();
    const body = world.addBody(ball(1));
    body.position.set(10.1, 0.1, 0);
    body.velocity.x = 0.1;
    body.quaternion.setFromEuler(new Euler(0.1, 0.2, 0.3));
    expect(world.castRay(vec(10.1, 5, 0), DOWN)?.body).toBe(body);
    expect([body.position.x, body.velocity.x]).toEqual([10.1, 0.1]);
    expect(body.quaternion).toEqual(new Quaternion().setFromEuler(new Euler(0.1, 0.2, 0.3)));
  });

  it('refuse a value that is not finite, and write none of it', () => {
    const body = makeWorld().addBody(ball(1));
    const edits = [
      () => (body.velocity.y = NaN),
      () => body.position.set(1, 2, Infinity),
      () => body.angularVelocity.copy(vec(1, NaN, 0)),
      () => body.position.fromArray([1, 2]),
      () => body.quaternion.set(1, 0, 0, NaN),
      () => body.quaternion.fromArray([1, 0, 0]),
    ];
    for (const edit of edits) expect(edit).toThrow(/^Body\.\w+ must be finite/);
    expect([...body.position, ...body.velocity, ...body.angularVelocity]).toEqual(Array(9).fill(0));
    expect(body.quaternion).toEqual(new Quaternion());
  });

  it('convert between the body and the world', () => {
    const body = ball(1, { position: vec(1, 2, 3), quaternion: turn(vec(0, 0, 1), Math.PI / 2) });
    body.velocity.set(1, 0, 0);
    body.angularVelocity.set(0, 0, 2);
    const local = vec(1, 0, 0);
    expectVector(body.pointToWorld(local), vec(1, 3, 3));
    expectVector(body.pointVelocity(vec(1, 3, 3)), vec(-1, 0, 0));
    expect(local).toEqual(vec(1, 0, 0));
    expect(body.worldToLocal(body.localToWorld(local))).toBe(local);
    expectVector(local, vec(1, 0, 0));
    expectVector(body.directionToWorld(vec(2, 0, 0)), vec(0, 2, 0));
  });

  it.each([0, 1e4, 1e5])('move slowly and precisely %i m from the origin', (start) => {
    const world = weightless();
    const body = world.addBody(ball(0.5, { position: vec(start), velocity: vec(0.1), canSleep: false }));
    run(world, 600);
    expectNear(body.position.x - start, 1, 0.001);
  });
});

describe('forces and impulses', () => {
  const spinner = () => new Body({ massProperties: MassProperties.sphere(1, 5, vec(0, 1, 0)) });

  it('adds forces up, applies them through one step, and clears them', () => {
    const world = weightless();
    const body = world.addBody(spinner());
    body.applyForce(vec(100));
    body.applyForce(vec(200));
    body.applyTorque(vec(0, 120, 0));
    run(world, 3);
    expectVector(body.velocity, vec(1), 1e-5);
    expectVector(body.angularVelocity, vec(0, 1, 0), 1e-5);
  });

  it('turns a body with a force off its centre of mass, given in either frame', () => {
    const world = weightless();
    const [first, second] = [spinner(), spinner()].map((body) => world.addBody(body));
    second.setPose(vec(10), turn(vec(0, 1, 0), Math.PI / 2));
    first.applyForce(vec(0, 120, 0), vec(0, 1, -1));
    second.applyForceAtLocalPoint(vec(0, 120, 0), vec(1, 1, 0));
    world.fixedStep();
    for (const body of [first, second]) expectVector(body.angularVelocity, vec(1), 1e-5);
  });

  it('applies an impulse at once, in a world or not', () => {
    for (const body of [spinner(), weightless().addBody(spinner())]) {
      body.applyImpulse(vec(10), vec());
      expectVector(body.worldCenterOfMass, vec(0, 1, 0));
      expectVector(body.velocity, vec(2));
      expectVector(body.angularVelocity, vec(0, 0, 5));
    }
  });

  it('takes a pending force along from one world to the next', () => {
    const [first, second] = [weightless(), weightless()];
    const body = first.addBody(spinner());
    body.applyForce(vec(300));
    first.removeBody(body);
    const successor = first.addBody(spinner());
    second.addBody(body);
    for (const world of [first, second]) world.fixedStep();
    expectVector(body.velocity, vec(1), 1e-5);
    expect(successor.velocity).toEqual(vec());
  });

  it('turns its inverse inertia with it', () => {
    const body = new Body({ massProperties: MassProperties.box(vec(1, 2, 3), 12) });
    body.quaternion.copy(turn(vec(0, 0, 1), Math.PI / 2));
    expectAll(body.worldInverseInertia.elements, [1 / 10, 0, 0, 0, 1 / 13, 0, 0, 0, 1 / 5], 1e-12);
  });

  it('scales gravity and damps exponentially', () => {
    const world = makeWorld();
    const balloon = world.addBody(ball(1, { gravityScale: -0.5 }));
    const puck = world.addBody(ball(1, { position: vec(9), velocity: vec(3), angularVelocity: vec(3) }));
    Object.assign(puck, { gravityScale: 0, linearDamping: 1, angularDamping: 2 });
    run(world, 60);
    expectNear(balloon.velocity.y, GRAVITY / 2, 1e-3);
    expectVector(puck.velocity, vec(3 / Math.E), 1e-3);
    expectVector(puck.angularVelocity, vec(3 / Math.E ** 2), 1e-3);
  });

  it('holds locked axes against gravity and impulses, until they are freed', () => {
    const world = makeWorld();
    const body = world.addBody(cube(1, { mass: 6, locks: { linearY: true, angularZ: true } }));
    body.applyImpulse(vec(6, 6, 0), vec(0, 0.5, 0));
    expect([...body.velocity, ...body.angularVelocity].map(Math.abs)).toEqual([1, 0, 0, 0, 0, 0]);
    run(world, 60);
    expectVector(body.position, vec(1), 1e-5);
    body.locks.linearY = false;
    run(world, 60);
    expectNear(body.velocity.y, -GRAVITY, 1e-3);
  });

  it('responds to a new mass', () => {
    const world = weightless();
    const body = world.addBody(spinner());
    body.setMass(10);
    expectNear(body.massProperties!.inertia.elements[0], 4, 1e-12);
    const heavy = MassProperties.sphere(1, 20);
    body.setMassProperties(heavy);
    body.applyForce(vec(1200));
    world.fixedStep();
    expect(body.massProperties).toBe(heavy);
    expectVector(body.velocity, vec(1), 1e-5);
  });
});

describe('kinematic bodies and changes of type', () => {
  it('carries what rests on a moving platform', () => {
    const world = makeWorld();
    const platform = world.addBody(boxMesh(vec(6, 1, 6), vec(0, -0.5, 0)), { type: 'kinematic', collider: 'box' });
    const rider = world.addBody(cube(1, { position: vec(0, 0.5, 0) }));
    run(world, 60);
    platform.velocity.set(1.5, 0, 0);
    run(world, 120);
    expectNear(platform.position.x, 3, 1e-4);
    expectNear(rider.velocity.x, 1.5, 0.01);
    expect(rider.isSleeping).toBe(false);
  });

  it('reaches a pose in one step with moveTo, wherever its centre of mass is', () => {
    const world = makeWorld();
    const massProperties = MassProperties.sphere(1, 1, vec(1, 0, 0));
    const body = world.addBody(new Body({ type: 'kinematic', massProperties }));
    const target = turn(vec(1, 2, 3), 0.8);
    body.moveTo(vec(1, 2, 3), new Quaternion(-target.x, -target.y, -target.z, -target.w));
    world.fixedStep();
    expectVector(body.position, vec(1, 2, 3), 1e-4);
    expectRotation(body.quaternion, target, 1e-4);
    expect(() => world.addBody(ball(1)).moveTo(vec())).toThrow(/must be kinematic/);
  });

  it('falls once it is made dynamic, with the mass that it was given', () => {
    const world = makeWorld();
    const body = world.addBody(ball(0.5, { position: vec(0, 10, 0), mass: 3 }));
    const born = world.addBody(boxMesh(vec(1, 1, 1), vec(5, 10, 0)), { type: 'kinematic', density: 3 });
    body.setType('kinematic');
    run(world, 30);
    for (const each of [body, born]) each.setType('dynamic');
    run(world, 30);
    for (const each of [body, born]) {
      expectNear(10 - each.position.y, 1.23, 0.05);
      expectNear(each.mass, 3, 1e-9);
    }
  });

  it('stops dead when it is made static, and stays as it was if it cannot be made dynamic', () => {
    const world = makeWorld();
    const body = world.addBody(ball(1, { velocity: vec(1) }));
    body.setType('static');
    run(world, 5);
    expect([body.position, body.velocity]).toEqual([vec(), vec()]);
    const empty = world.addBody(new Body({ type: 'static' }));
    expect(() => empty.setType('dynamic')).toThrow(InvalidMassError);
    expect(() => empty.setType('floating' as never)).toThrow(PhysicsError);
    expect(empty.type).toBe('static');
  });

  it('is out of the simulation and of queries while disabled', () => {
    const world = weightless();
    const body = world.addBody(ball(1, { velocity: vec(1) }));
    body.enabled = false;
    body.applyForce(vec(1e6));
    run(world, 60);
    expect([body.position.x, world.castRay(vec(0, 5, 0), DOWN)]).toEqual([0, undefined]);
    body.enabled = true;
    run(world, 60);
    expectNear(body.position.x, 1, 1e-5);
  });
});

describe('sleeping', () => {
  function sleepingStack() {
    const world = makeWorld();
    const floor = addFloor(world);
    const [lower, upper] = [0.5, 1.5].map((y) => world.addBody(cube(1, { position: vec(0, y, 0) })));
    run(world, 120);
    expect([lower.isSleeping, upper.isSleeping]).toEqual([true, true]);
    return { world, floor, lower, upper };
  }
  type Stack = ReturnType<typeof sleepingStack>;

  it.each<[string, (stack: Stack) => unknown]>([
    ['a force', ({ lower }) => lower.applyForce(vec(1))],
    ['a torque', ({ lower }) => lower.applyTorque(vec(1))],
    ['an impulse', ({ lower }) => lower.applyImpulse(vec(1))],
    ['a new position', ({ lower }) => (lower.position.x += 0.01)],
    ['a new velocity', ({ lower }) => (lower.velocity.x = 1)],
    ['a new mass', ({ lower }) => lower.setMass(5)],
    ['a new collider', ({ lower }) => lower.addCollider(new BoxCollider({ size: vec(0.1, 0.1, 0.1) }))],
    ['the loss of a collider', ({ lower }) => lower.removeCollider(lower.colliders[0])],
    ['wakeUp', ({ lower }) => lower.wakeUp()],
    ['canSleep being turned off', ({ lower }) => (lower.canSleep = false)],
    ['the removal of the floor', ({ world, floor }) => world.removeBody(floor)],
    ['the floor being moved', ({ floor }) => floor.setPose(vec(0, -5, 0))],
    ['the floor being disabled', ({ floor }) => (floor.enabled = false)],
    ['a change of filter', ({ floor }) => (floor.colliders[0].collidesWith = 0)],
  ])('wakes a whole stack for %s', (_, disturb) => {
    const stack = sleepingStack();
    disturb(stack);
    stack.world.fixedStep();
    expect(stack.upper.isSleeping).toBe(false);
  });

  it('sleeps through zero forces and writes of equal values', () => {
    const { world, lower } = sleepingStack();
    lower.applyForce(vec());
    lower.applyImpulse(vec(), vec(1));
    lower.position.copy(lower.position.clone());
    lower.velocity.x = 0;
    lower.colliders[0].friction = 0.5;
    world.fixedStep();
    expect(lower.isSleeping).toBe(true);
  });

  it('can start asleep, before or after it is added, until something runs into it', () => {
    const world = makeWorld();
    const early = ball(0.5, { velocity: vec(1) });
    early.sleep();
    world.addBody(early);
    const late = world.addBody(ball(0.5, { position: vec(5), velocity: vec(1) }));
    late.sleep();
    expect([early.velocity, late.velocity]).toEqual([vec(), vec()]);
    world.addBody(ball(0.5, { position: vec(5, 3, 0) }));
    run(world, 60);
    expect([early.isSleeping, early.position.y, late.isSleeping]).toEqual([true, 0, false]);
  });

  it('stays awake on a body that cannot sleep', () => {
    const world = makeWorld();
    addFloor(world);
    world.addBody(cube(1, { position: vec(0, 0.5, 0), canSleep: false }));
    const rider = world.addBody(cube(1, { position: vec(0, 1.5, 0) }));
    run(world, 120);
    expect(rider.isSleeping).toBe(false);
  });
});
