import { Body, SphereCollider, type BoxCollider } from 'clatter';
import {
  BoxGeometry,
  Group,
  InstancedMesh,
  Matrix4,
  MeshBasicMaterial,
  Raycaster,
  type Object3D,
  type Vector3,
} from 'three';
import { describe, expect, it } from 'vitest';
import { addFloor, ball, boxMesh, DOWN, expectAll, expectNear, expectRotation, expectVector } from './support.js';
import { makeWorld, run, turn, vec, weightless } from './support.js';

const TUMBLING = { velocity: vec(1, 2, 3), angularVelocity: vec(1, -2, 0.5) };
const poseOf = (body: Body) => new Matrix4().compose(body.position, body.quaternion, vec(1, 1, 1));

/** What a world matrix adds to a body's pose. It stays the same for as long as the body is drawn rigid. */
const bakedInto = (body: Body, matrix: Matrix4) => poseOf(body).invert().multiply(matrix).elements;

function worldMatrix(object: Object3D) {
  object.updateWorldMatrix(true, false);
  return object.matrixWorld.clone();
}

function displace(parent: Object3D, scale = vec(2, 2, 2)) {
  parent.position.set(3, -4, 5);
  parent.rotation.set(0.3, 0.7, -1.1);
  parent.scale.copy(scale);
  return parent;
}

describe('objects', () => {
  it('draws between the last two steps', () => {
    const world = weightless();
    const mesh = boxMesh();
    world.addBody(mesh, { velocity: vec(60), angularVelocity: vec(0, 6, 0) });
    expect(world.update(2.25 / 60)).toBeCloseTo(0.25);
    expectVector(mesh.position, vec(1.25), 1e-5);
    expectRotation(mesh.quaternion, turn(vec(0, 1, 0), 0.125), 1e-4);
    world.update(0.5 / 60);
    expectNear(mesh.position.x, 60 * world.renderTime, 1e-5);
    world.fixedStep();
    world.syncObjects();
    expectNear(mesh.position.x, 3, 1e-5);
  });

  it('draws nothing on the way to a teleport, and keeps the velocities', () => {
    const world = weightless();
    const mesh = boxMesh();
    const body = world.addBody(mesh, { velocity: vec(1) });
    world.update(1.5 / 60);
    body.setPose(vec(0, 50, 0), turn(vec(1), 1));
    world.syncObjects();
    expectVector(mesh.position, vec(0, 50, 0));
    expectRotation(mesh.quaternion, turn(vec(1), 1));
    expect(body.velocity).toEqual(vec(1));
  });

  it.each([
    ['scaled', vec(2, 2, 2), vec(1, 2, 3)],
    ['mirrored', vec(2, -2, 2), vec(1, 2, 3)],
    ['scaled, when it is mirrored itself', vec(2, 2, 2), vec(1, -2, 3)],
  ])('stays rigid under a parent that is turned and %s', (_, parentScale, ownScale) => {
    const world = weightless();
    const mesh = displace(boxMesh(), ownScale);
    displace(new Group().add(mesh), parentScale);
    const body = world.addBody(mesh, TUMBLING);
    const baked = bakedInto(body, worldMatrix(mesh));
    run(world, 30);
    world.syncObjects();
    expectAll(bakedInto(body, worldMatrix(mesh)), baked, 1e-5);
    expect(mesh.scale).toEqual(ownScale);
  });

  it('keeps a sleeping child with its body while its bound parent moves', () => {
    const world = weightless();
    const child = boxMesh(vec(1, 1, 1), vec(5));
    const parent = boxMesh().add(new Group().add(child));
    world.addBody(child).sleep();
    world.addBody(parent, TUMBLING);
    for (let frame = 0; frame < 3; frame++) {
      world.update(0.1);
      expectVector(child.getWorldPosition(vec()), vec(5));
    }
  });

  it('follows an object to a new parent, and one whose matrix is set by hand', () => {
    const world = weightless();
    const mesh = boxMesh();
    mesh.matrixAutoUpdate = false;
    mesh.matrix.makeScale(2, 2, 2).setPosition(1, 0, 0);
    const body = world.addBody(mesh, { velocity: vec(1) });
    displace(new Group().add(mesh), vec(1, 1, 1));
    run(world, 60);
    world.syncObjects();
    expectNear(body.mass, 8000, 1e-6);
    expectAll(worldMatrix(mesh).elements, new Matrix4().makeScale(2, 2, 2).setPosition(2, 0, 0).elements, 1e-5);
  });

  it('writes a static object only when its body is put somewhere else', () => {
    const world = makeWorld();
    const [placed, left] = [boxMesh(), boxMesh()];
    const body = world.addBody(placed, { type: 'static', position: vec(1) });
    world.addBody(left, { type: 'static' });
    left.position.y = 7;
    world.update(0.1);
    expect([placed.position.x, left.position.y]).toEqual([1, 7]);
    body.position.x = 2;
    world.syncObjects();
    expect(placed.position.x).toBe(2);
  });
});

describe('instances', () => {
  function grid(count: number, capacity = count, scaleOf: (index: number) => Vector3 = () => vec(1, 1, 1)) {
    const mesh = new InstancedMesh(new BoxGeometry(), new MeshBasicMaterial(), capacity);
    for (let index = 0; index < capacity; index++) {
      const position = vec(4 * (index % 15), 0.5, 4 * Math.floor(index / 15));
      mesh.setMatrixAt(index, new Matrix4().compose(position, turn(vec(0, 1, 0), index), scaleOf(index)));
    }
    mesh.count = count;
    return mesh;
  }

  function drawnMatrix({ instance }: Body) {
    const matrix = new Matrix4();
    instance!.mesh.getMatrixAt(instance!.index, matrix);
    return matrix.premultiply(worldMatrix(instance!.mesh));
  }

  it('bakes the scale of each into its body, and keeps it when drawing', () => {
    const world = weightless();
    const mesh = grid(6, 6, (index) => vec(index % 2 ? -1 : 1, 1 + (index % 3), 1));
    displace(mesh);
    const bodies = world.addInstances(mesh, { collider: 'box', density: 1, ...TUMBLING });
    const baked = bodies.map((body) => bakedInto(body, drawnMatrix(body)));
    run(world, 10);
    world.syncObjects();
    bodies.forEach((body, index) => {
      expect(body.instance).toEqual({ mesh, index });
      expectNear(body.mass, 8 * (1 + (index % 3)), 1e-4);
      expectVector((body.colliders[0] as BoxCollider).size, vec(2, 2 + 2 * (index % 3), 2), 1e-5);
      expectAll(bakedInto(body, drawnMatrix(body)), baked[index], 1e-4);
    });
  });

  it('gives each body the mass, colliders of its own, and userData of its own', () => {
    const world = makeWorld();
    const fitted = world.addInstances(grid(2), { mass: 3, collider: 'convex', userData: { kind: 'rock' } });
    const custom = world.addInstances(grid(2), { collider: (index) => new SphereCollider({ radius: index + 1 }) });
    fitted[0].colliders[0].friction = 0;
    fitted[0].userData.kind = 'ice';
    expect(fitted[1]).toMatchObject({ mass: 3, colliders: [{ friction: 0.5 }], userData: { kind: 'rock' } });
    expect(custom).toMatchObject([{ colliders: [{ radius: 1 }] }, { colliders: [{ radius: 2 }] }]);
  });

  it('rewrites only the instances that are awake, and uploads nothing when none is', () => {
    const world = makeWorld();
    addFloor(world);
    const mesh = grid(3);
    const bodies = world.addInstances(mesh, { collider: 'box' });
    for (let frame = 0; frame < 90; frame++) world.update(1 / 60);
    const { version, array } = mesh.instanceMatrix;
    world.update(1 / 60);
    expect(mesh.instanceMatrix.version).toBe(version);
    array[16 + 13] = 99;
    for (const body of [bodies[0], bodies[2]]) body.velocity.y = 5;
    world.update(0.1);
    expect([array[13] > 0.7, array[16 + 13], array[32 + 13] > 0.7]).toEqual([true, 99, true]);
    expect(mesh.instanceMatrix.version).toBeGreaterThan(version);
  });

  it('keeps sleeping instances with their bodies when the mesh moves', () => {
    const world = makeWorld();
    const mesh = grid(2);
    const bodies = world.addInstances(mesh);
    for (const body of bodies) body.sleep();
    displace(mesh);
    world.update(0.1);
    for (const body of bodies) expectAll(drawnMatrix(body).elements, poseOf(body).elements, 1e-5);
  });

  it('stays right as instances are removed, added and moved far away', () => {
    const world = weightless();
    const mesh = grid(200, 210);
    const bodies = world.addInstances(mesh, { collider: 'box' });
    mesh.computeBoundingSphere();
    world.update(1 / 60);
    world.removeBody(bodies.splice(17, 1)[0]);
    mesh.count = 210;
    for (let index = 200; index < 210; index++) bodies.push(world.addBody(ball(0.5, { instance: { mesh, index } })));
    for (const body of bodies) body.setPose(body.position.clone().add(vec(0, 50, 0)));
    world.update(1 / 60);
    expect(world.bodyOf(mesh, 17)).toBeUndefined();
    for (const body of bodies) {
      expectAll(drawnMatrix(body).elements, poseOf(body).elements, 1e-4);
      const [hit] = new Raycaster(body.position.clone().add(vec(0, 5, 0)), DOWN).intersectObject(mesh);
      expect(world.bodyOf(hit.object, hit.instanceId)).toBe(body);
    }
  });

  it('adds all of the instances or none', () => {
    const world = makeWorld();
    const mesh = grid(3);
    world.addBody(new Body({ type: 'static', instance: { mesh, index: 2 } }));
    expect(() => world.addInstances(mesh)).toThrow(/instance 2 already has a body/);
    expect(() => world.addBody(mesh)).toThrow(/addInstances/);
    expect(() => ball(1, { instance: { mesh, index: 3 } })).toThrow(RangeError);
    expect(world.bodies).toHaveLength(1);
  });
});

describe('an object with a pivot', () => {
  it('starts where it is drawn, and stays rigid as it tumbles', () => {
    const world = weightless();
    const mesh = boxMesh();
    displace(mesh, vec(1, -2, 3));
    mesh.pivot = vec(0.5, 0.2, -0.1);
    const before = worldMatrix(mesh);
    const body = world.addBody(mesh, { collider: 'box', ...TUMBLING });
    expectVector(body.position, vec().setFromMatrixPosition(before));
    const baked = bakedInto(body, before);
    run(world, 30);
    world.syncObjects();
    expectAll(bakedInto(body, worldMatrix(mesh)), baked, 1e-5);
  });
});
