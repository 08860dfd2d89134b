// What is pending for the next step, the pose before the last, and drawing on request.
import { Body, BoxCollider, CapsuleCollider, ConvexCollider, MeshCollider, SphereCollider } from 'clatter';
import { Box3, BoxGeometry, Group, InstancedMesh, Matrix4, TorusGeometry } from 'three';
import { describe, expect, test } from 'vitest';
import { addStatic, ball, boxMesh, expectAll, expectNear, expectRotation, expectVector } from './support.js';
import { makeWorld, run, turn, vec, weightless } from './support.js';

describe('force and torque', () => {
  test('add up until the step, which spends them', () => {
    const world = weightless();
    const body = ball(1, { mass: 2 });
    const { force, torque } = body;
    body.applyForce(vec(0, 60, 0), vec(1, 0, 0));
    world.addBody(body).applyForce(vec(0, 60, 0));
    expect([...force, ...torque]).toEqual([0, 120, 0, 0, 0, 60]);
    world.fixedStep();
    expectVector(body.velocity, vec(0, 1, 0));
    expect([...force, ...torque]).toEqual([0, 0, 0, 0, 0, 0]);
  });

  test('are dropped by clearForces', () => {
    const world = weightless();
    const body = world.addBody(ball(1, { velocity: vec(1, 0, 0) }));
    body.applyForce(vec(0, 1e4, 0), vec(1, 0, 0));
    body.clearForces();
    world.fixedStep();
    expect([...body.velocity, ...body.angularVelocity]).toEqual([1, 0, 0, 0, 0, 0]);
  });

  test.each<[string, boolean, (body: Body) => void]>([
    ['clearForces', true, (body) => body.clearForces()],
    ['sleep', true, (body) => body.sleep()],
    ['sleep on a disabled body', false, (body) => body.sleep()],
  ])('that %s has dropped are saved and restored', (_name, enabled, drop) => {
    const world = weightless();
    const body = world.addBody(ball(1, { mass: 1 }));
    body.applyForce(vec(60, 0, 0));
    body.enabled = enabled;
    const pushed = world.saveState();
    drop(body);
    world.restoreState(pushed);
    expect(body.force.x).toBe(60);
    drop(body);
    const dropped = world.saveState(pushed);
    body.force.x = 5;
    world.restoreState(dropped);
    expect(body.force.x).toBe(0);
  });

  test('are cleared without waking a body that has none', () => {
    const body = weightless().addBody(ball(1));
    body.sleep();
    body.clearForces();
    expect(body.isSleeping).toBe(true);
  });

  test('may be edited in place, within bounds, on a dynamic body', () => {
    const world = weightless();
    const [body, wall] = [
      world.addBody(ball(1, { mass: 2 })),
      addStatic(world, new SphereCollider({ radius: 1 }), vec(9)),
    ];
    body.sleep();
    body.force.x = wall.force.x = 120;
    expect(() => body.force.set(1e30, 0, 0)).toThrow(RangeError);
    expect(() => (body.torque.y = NaN)).toThrow(/Body.torque/);
    expect(wall.force.x).toBe(0);
    world.fixedStep();
    expectVector(body.velocity, vec(1, 0, 0));
  });
});

test('the previous pose is the one before the last step', () => {
  const world = makeWorld();
  const body = ball(1, { position: vec(1e6, 2, 3), velocity: vec(1, 0, 0), angularVelocity: vec(0, 5, 0) });
  expectVector(body.previousPosition, vec(1e6, 2, 3), 0);
  expectVector(world.addBody(body).previousPosition, vec(1e6, 2, 3), 0);
  run(world, 3);
  const [position, quaternion] = [body.position.clone(), body.quaternion.clone()];
  world.fixedStep();
  const state = world.saveState();
  run(world, 3);
  world.restoreState(state);
  expectVector(body.previousPosition, position, 1e-9);
  expectRotation(body.previousQuaternion, quaternion);
  body.setPose(vec(5, 5, 5), turn(vec(1, 0, 0), 1));
  expectVector(body.previousPosition, vec(5, 5, 5), 0);
  expectRotation(body.previousQuaternion, turn(vec(1, 0, 0), 1));
});

describe('syncObject', () => {
  test.each([0, 0.3, 1])('draws one object or instance as syncObjects(%d) does', (alpha) => {
    const world = makeWorld();
    const [mesh, other, instances] = [boxMesh(), boxMesh(), new InstancedMesh(new BoxGeometry(), undefined, 1)];
    instances.setMatrixAt(0, new Matrix4().makeScale(1, 2, 3));
    new Group().add(mesh, instances).translateX(4).rotateY(1).scale.setScalar(2);
    const motion = { velocity: vec(6, 0, 0), angularVelocity: vec(1, 2, 3) };
    const bodies = [world.addBody(mesh, motion), ...world.addInstances(instances, motion)];
    world.addBody(other, motion);
    run(world, 5);
    const drawn = () => [...mesh.position, ...mesh.quaternion, ...instances.instanceMatrix.array];
    for (const body of bodies) body.syncObject(alpha);
    const alone = drawn();
    expect(other.position.x).toBe(0);
    world.syncObjects(alpha);
    expectAll(alone, drawn(), 1e-5);
  });

  test('draws the present pose by default, in no world too', () => {
    const mesh = boxMesh();
    const body = Body.fromObject(mesh);
    body.position.set(1, 2, 3);
    body.syncObject();
    expectVector(mesh.position, vec(1, 2, 3));
    expect(() => body.syncObject(2)).toThrow(RangeError);
    ball(1).syncObject();
  });
});

test("a program's own values under these names read back, and change nothing", () => {
  const world = weightless();
  const own = { force: vec(5, 0, 0), torque: 3, previousPosition: null, previousQuaternion: 'none', syncObject: 1 };
  const body = Object.assign(world.addBody(ball(1)), own);
  world.fixedStep();
  expect({ ...body }).toMatchObject(own);
  expect(body.velocity.x).toBe(0);
  for (const value of [null, undefined, 'wood']) {
    expect(Object.assign(body.colliders[0], { userData: value }).userData).toBe(value);
  }
});

test("a collider's assigned userData shows in JSON and in spreads", () => {
  const collider = Object.assign(new SphereCollider({ radius: 1 }), { userData: { sound: 'wood' } });
  const shown = { shape: 'sphere', userData: { sound: 'wood' } };
  expect([{ ...collider }, JSON.parse(JSON.stringify(collider))]).toEqual([shown, shown]);
});

test('each collider has its own userData', () => {
  const userData = { sound: 'wood' };
  const [plain, other, given] = [{}, {}, { userData }].map((more) => new SphereCollider({ radius: 1, ...more }));
  plain.userData.sound = 'steel';
  expect([plain.userData, other.userData]).toEqual([{ sound: 'steel' }, {}]);
  expect(given.userData).toBe(userData);
});

test.each([
  new BoxCollider({ size: vec(1, 2, 3), offset: vec(1, 0, 0), rotation: turn(vec(1, 1, 0), 1) }),
  new CapsuleCollider({ radius: 0.5, length: 2 }),
  ConvexCollider.fromGeometry(new TorusGeometry(1, 0.3, 4, 5)),
  new MeshCollider({ geometry: new TorusGeometry(1, 0.3, 4, 5) }),
])('debugRender outlines a $shape where it is', (collider) => {
  const world = makeWorld();
  expect(world.debugRender()).toEqual({ vertices: new Float32Array(), colors: new Float32Array() });
  const body = addStatic(world, collider, vec(10, 20, 30));
  const { vertices, colors } = world.debugRender();
  expect([vertices.length % 6, colors.length, colors[3]]).toEqual([0, (vertices.length / 3) * 4, 1]);
  const drawn = new Box3().setFromArray(vertices);
  expectNear(drawn.min.distanceTo(body.getBounds().min) + drawn.max.distanceTo(body.getBounds().max), 0, 1e-4);
});
