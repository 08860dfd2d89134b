import { Body, BoxCollider, InvalidMeshError, PhysicsError } from 'clatter';
import { addComponent, ScenePhysics } from 'clatter/scene';
import {
  Bone,
  BoxGeometry,
  Euler,
  Float32BufferAttribute,
  Group,
  InstancedMesh,
  Matrix4,
  Mesh,
  ObjectLoader,
  Quaternion,
  Skeleton,
  SkinnedMesh,
  Uint16BufferAttribute,
} from 'three';
import { describe, expect, test } from 'vitest';
import { boxMesh, expectNear, expectRotation, expectVector, turn, vec } from '../api/support.js';
import { entity, ground, heightAt, play, setUp } from './support.js';

const STATIC = { type: 'static' } as const;
const sizeOf = (body: Body) => body.getBounds().getSize(vec());

describe('addComponent', () => {
  test('stores plain data that survives JSON, and is its own copy', () => {
    const halfExtents = vec(1, 2, 3);
    const object = entity(vec());
    const stored = addComponent(object, 'collision', { halfExtents, angularOffset: new Quaternion(), axis: 'z' });
    halfExtents.x = 9;
    expect(stored).toBe(object.userData.collision);
    expect(stored).toEqual({ halfExtents: [1, 2, 3], angularOffset: [0, 0, 0, 1], axis: 2 });
    expect(object.clone().userData).toStrictEqual(object.userData);
  });

  test.each(['XYZ', 'YXZ', 'ZYX'] as const)('reads an Euler in order %s as three does', (order) => {
    const euler = new Euler(0.3, -5.9, 8, order);
    const { angularOffset } = addComponent(entity(vec()), 'collision', { angularOffset: euler });
    expectRotation(new Quaternion().fromArray(angularOffset as number[]), new Quaternion().setFromEuler(euler), 1e-14);
  });

  test.each([
    ['collision', { type: 'cube' }, PhysicsError, /collision\.type must be one of "box".*"cube"/],
    ['collision', { radius: -1 }, RangeError, /collision\.radius.*-1/],
    ['collision', { radious: 1 }, PhysicsError, /collision\.radious is not a field.*radius/],
    ['collision', { halfExtents: [1, 1] }, PhysicsError, /collision\.halfExtents must be three numbers/],
    ['collision', { linearOffset: vec(0, NaN, 0) }, RangeError, /collision\.linearOffset\.y/],
    ['collision', { angularOffset: [0, 0, 0, 0] }, PhysicsError, /collision\.angularOffset/],
    ['collision', { axis: 3 }, PhysicsError, /collision\.axis/],
    ['collision', { convexHull: 2 }, PhysicsError, /collision\.convexHull/],
    ['collision', { renderAsset: 4 }, PhysicsError, /collision\.renderAsset/],
    ['rigidbody', { mass: 'heavy' }, PhysicsError, /rigidbody\.mass/],
    ['rigidbody', { restitution: 2 }, RangeError, /rigidbody\.restitution/],
    ['joint', { motor: { speed: 1 } }, PhysicsError, /joint\.motor\.speed/],
    ['collider', {}, PhysicsError, /kind of component.*"collider"/],
  ])('refuses %s %j, and names the object and the field', (kind, data, Kind, message) => {
    const object = Object.assign(entity(vec()), { name: 'Crate' });
    const add = () => addComponent(object, kind as 'collision', data as object);
    expect(add).toThrow(Kind);
    expect(add).toThrow(message);
    expect(add).toThrow(/^addComponent: on "Crate"/);
    expect(object.userData).toEqual({});
  });
});

describe('shapes', () => {
  test.each([
    [{}, vec(1, 1, 1), 1],
    [{ halfExtents: vec(1, 2, 3) }, vec(2, 4, 6), 48],
    [{ type: 'sphere', radius: 2 }, vec(4, 4, 4), (32 / 3) * Math.PI],
    [{ type: 'capsule', radius: 0.5, height: 2 }, vec(1, 2, 1), (5 / 12) * Math.PI],
    [{ type: 'capsule', radius: 0.5, height: 3, axis: 0 }, vec(3, 1, 1), (2 / 3) * Math.PI],
    [{ type: 'capsule', radius: 1, height: 1 }, vec(2, 2, 2), (4 / 3) * Math.PI],
    [{ type: 'cylinder', radius: 1, height: 3, axis: 2 }, vec(2, 2, 3), 3 * Math.PI],
    [{ type: 'cone', radius: 1, height: 3, axis: 0 }, vec(3, 2, 2), Math.PI],
  ] as const)('%j has its size and volume, whatever the scale', (collision, size, volume) => {
    const { physics } = setUp();
    for (const scale of [vec(1, 1, 1), vec(3, 0.5, -7), vec(0, 0, 0)]) {
      const object = entity(vec(), collision, { density: 1 });
      object.scale.copy(scale);
      const body = physics.addObject(object)!;
      expectVector(sizeOf(body), size, 1e-4);
      expectNear(body.mass, volume, 1e-9);
    }
  });

  test.each([0, 1, 2] as const)('a cone points up axis %i', (axis) => {
    const body = setUp().physics.addObject(entity(vec(), { type: 'cone', height: 4, axis }, { mass: 1 }))!;
    expectVector(body.worldCenterOfMass, vec().setComponent(axis, -1));
  });

  test('an offset capsule stands with its origin at its feet', () => {
    const { world, physics } = setUp();
    const player = entity(vec(0, 1, 0), { type: 'capsule', linearOffset: vec(0, 1, 0) }, { mass: 70 });
    physics.addScene(new Group().add(ground(), player));
    play(world, 60);
    expectNear(player.position.y, 0, 0.005);
  });

  test('an angular offset may be a quaternion or degrees, and may be set later', () => {
    const { physics } = setUp();
    const crate = entity(vec(), {}, STATIC);
    crate.userData.collision.angularOffset = turn(vec(0, 1, 0), Math.PI / 4);
    const body = physics.addObject(crate)!;
    expectVector(sizeOf(body), vec(Math.SQRT2, 1, Math.SQRT2), 1e-4);
    crate.userData.collision.angularOffset = [45, 0, 0];
    physics.updateObject(crate);
    expectVector(sizeOf(body), vec(1, Math.SQRT2, Math.SQRT2), 1e-4);
    expect(body.colliders).toHaveLength(1);
  });

  test('a mesh follows the world scale, and takes in only the children without shapes of their own', () => {
    const { world, physics } = setUp();
    const rock = boxMesh();
    addComponent(rock, 'collision', { type: 'mesh' });
    addComponent(rock, 'rigidbody', STATIC);
    const zone = boxMesh(vec(1, 1, 1), vec(-2, 0, 0));
    addComponent(zone, 'collision');
    rock.add(boxMesh(vec(1, 1, 1), vec(2, 0, 0)), zone).scale.set(1, 3, 1);
    const parent = new Group().add(rock);
    parent.scale.set(2, 2, 0.5);
    physics.addScene(parent);
    expectVector(sizeOf(physics.bodyOf(rock)!), vec(6, 6, 0.5), 1e-4);
    expectNear(heightAt(world, 4, 0), 3, 1e-5);
    expect(heightAt(world, 2, 0)).toBeUndefined();
    rock.scale.y = 1;
    physics.updateObject(rock);
    expectNear(heightAt(world, 4, 0), 1, 1e-5);
  });

  test('a mesh may come from a geometry or another object, in a clone too', () => {
    const { physics } = setUp();
    const model = new Group().add(boxMesh(vec(1, 2, 3)));
    model.position.set(40, 0, 0);
    for (const renderAsset of [new BoxGeometry(1, 2, 3), model]) {
      const crate = entity(vec(0, 5, 0), { type: 'mesh', convexHull: true, renderAsset }, { type: 'dynamic' });
      crate.scale.setScalar(2);
      for (const body of physics.addScene(new Group().add(crate, crate.clone()))) {
        expectNear(body.mass, 48_000, 0.1);
        expectVector(body.worldCenterOfMass, vec(0, 5, 0));
      }
    }
  });

  test('an object that is its own asset can be saved and loaded', () => {
    const rock = boxMesh(vec(1, 2, 3));
    addComponent(rock, 'collision', { type: 'mesh', renderAsset: rock });
    rock.scale.setScalar(2);
    const { physics } = setUp();
    const loaded = new ObjectLoader().parse(JSON.parse(JSON.stringify(rock)));
    loaded.scale.setScalar(3);
    expectVector(sizeOf(physics.addObject(rock)!), vec(2, 4, 6), 1e-4);
    expectVector(sizeOf(physics.addObject(loaded)!), vec(3, 6, 9), 1e-4);
  });

  test('each instance gets a body, whose mesh follows its scale', () => {
    const { world, physics } = setUp();
    const mesh = new InstancedMesh(new BoxGeometry(), undefined, 3);
    for (const index of [0, 1, 2]) {
      mesh.setMatrixAt(index, new Matrix4().makeScale(1, index + 1, 1).setPosition(3 * index, 4, 0));
    }
    addComponent(mesh, 'collision', { type: 'mesh', convexHull: true });
    addComponent(mesh, 'rigidbody', { mass: 2 });
    physics.addScene(new Group().add(ground(), mesh));
    play(world, 120);
    for (const index of [0, 1, 2]) {
      expect(physics.bodyOf(mesh, index)!.mass).toBe(2);
      expectNear(mesh.instanceMatrix.array[16 * index + 13], (index + 1) / 2, 0.005);
    }
  });
});

test('adding a mesh again binds only its new instances', () => {
  const { world, physics } = setUp();
  const mesh = new InstancedMesh(new BoxGeometry(), undefined, 5);
  mesh.userData.physics = { mass: 1 };
  mesh.count = 3;
  world.removeBody(physics.addScene(mesh)[1]);
  mesh.count = 5;
  expect(physics.addScene(mesh).map(({ instance }) => instance!.index)).toEqual([3, 4]);
  physics.removeObject(mesh);
  expect(world.bodies).toEqual([]);
});

test('a skinned mesh under a scaled armature is wrapped in its pose', () => {
  const geometry = new BoxGeometry(20, 180, 20).translate(0, 90, 0);
  const { position } = geometry.attributes;
  const each = (at: (vertex: number) => number) =>
    Array.from({ length: position.count }, (_, vertex) => [at(vertex), 0, 0, 0]).flat();
  geometry.setAttribute(
    'skinIndex',
    new Uint16BufferAttribute(
      each((vertex) => Number(position.getY(vertex) > 90)),
      4,
    ),
  );
  geometry.setAttribute(
    'skinWeight',
    new Float32BufferAttribute(
      each(() => 1),
      4,
    ),
  );
  const [hips, head, column] = [new Bone(), new Bone(), new SkinnedMesh(geometry)];
  const armature = new Group().add(column, hips.add(head));
  armature.updateMatrixWorld();
  column.bind(new Skeleton([hips, head]));
  armature.scale.setScalar(0.01);
  head.position.y = 20;
  addComponent(column, 'collision', { type: 'mesh', convexHull: true });
  expectVector(sizeOf(setUp().physics.addScene(armature)[0]), vec(0.2, 2, 0.2), 1e-4);
});

describe('rigid bodies', () => {
  test('every field reaches the body', () => {
    const material = { friction: 0.1, restitution: 0.2, rollingResistance: 0.3 };
    const filter = { collisionGroups: 4, collidesWith: 6 };
    const object = entity(vec(), filter, { ...material, mass: 7, damping: 0.4, angularDamping: 0.5, gravityScale: 2 });
    const body = setUp().physics.addObject(object)!;
    expect([body.type, body.mass, body.linearDamping, body.angularDamping]).toEqual(['dynamic', 7, 0.4, 0.5]);
    expect(body.gravityScale).toBe(2);
    for (const [name, value] of Object.entries({ ...material, ...filter })) {
      expect(body.colliders[0]).toHaveProperty(name, value);
    }
  });

  test('updateObject keeps the body, its motion and colliders that the program added', () => {
    const { world, physics } = setUp();
    const object = entity(vec(), {}, { mass: 1 });
    const body = physics.addObject(object)!;
    const extra = body.addCollider(new BoxCollider({ size: vec(1, 1, 1) }));
    play(world, 30);
    const [position, velocity] = [body.position.clone(), body.velocity.clone()];
    addComponent(object, 'collision', { type: 'sphere' });
    addComponent(object, 'rigidbody', { mass: 3 });
    physics.updateObject(object);
    expect(physics.bodyOf(object)).toBe(body);
    expect(body.colliders.map(({ shape }) => shape)).toEqual([extra.shape, 'sphere']);
    expect(body.mass).toBe(3);
    expectVector(body.position, position, 0);
    expectVector(body.velocity, velocity, 0);
    addComponent(object, 'rigidbody', { type: 'kinematic' });
    expect(() => physics.updateObject(object)).toThrow(/add it again/);
    expect(body.type).toBe('dynamic');
  });

  test('adding twice and removing a stranger do nothing, and a removed object can come back', () => {
    const { world, physics } = setUp();
    const crate = entity(vec(), {}, { mass: 1 });
    const scene = new Group().add(ground(), crate);
    expect(physics.addScene(scene)).toHaveLength(2);
    expect(physics.addScene(scene)).toEqual([]);
    expect(physics.addObject(crate)).toBe(world.bodyOf(crate));
    expect(physics.addObject(new Mesh())).toBeUndefined();
    physics.removeObject(new Mesh());
    physics.removeObject(crate);
    expect(world.bodies).toHaveLength(1);
    expect(physics.bodyOf(crate)).toBeUndefined();
    expect(physics.addObject(crate)!.world).toBe(world);
    physics.removeScene(scene);
    expect(world.bodies).toEqual([]);
  });

  test('removing the plugin removes its bodies and no others', () => {
    const { world, physics } = setUp();
    const other = world.addBody(new Body({ type: 'static' }));
    physics.addScene(new Group().add(ground(), entity(vec(), {})));
    world.removePlugin(physics);
    expect(world.bodies).toEqual([other]);
    expect(() => physics.addScene(new Group())).toThrow(/world\.use/);
    expect(() => setUp().world.use(world.use(new ScenePhysics()))).toThrow(/another world/);
  });

  test.each([
    [{ collision: { type: 'mesh' }, rigidbody: { mass: 1 } }, PhysicsError, /collision\.convexHull/],
    [{ collision: { type: 'mesh' } }, InvalidMeshError, /no mesh/],
    [{ collision: { type: 'mesh', renderAsset: 'Lost' } }, PhysicsError, /renderAsset is "Lost"/],
    [{ collision: { type: 'compound' }, rigidbody: { mass: 1 } }, PhysicsError, /no child has a collision/],
    [{ collision: {}, rigidbody: { type: 'dynamic', mass: 0 } }, RangeError, /rigidbody\.mass/],
    [{ collision: { radius: 1e9, type: 'sphere' } }, RangeError, /radius/],
    [{ collision: "{'type': 'box'}" }, PhysicsError, /collision must be valid JSON/],
    [{ rigidbody: { mass: 1 } }, PhysicsError, /no collision/],
    [{ collision: {}, rigidbody: { mass: 1 }, joint: { type: 'ball', motor: {} } }, PhysicsError, /joint\.motor/],
    [{ joint: {} }, PhysicsError, /no body/],
    [{ collision: {}, rigidbody: { mass: 1 }, joint: { limits: [0, 90] } }, RangeError, /joint\.limits.*radians/],
  ])('a scene with %j adds nothing, and says where the mistake is', (userData, Kind, message) => {
    const { world, physics } = setUp();
    const scene = new Group().add(ground(), Object.assign(entity(vec()), { name: 'Odd', userData }));
    expect(() => physics.addScene(scene)).toThrow(Kind);
    expect(() => physics.addScene(scene)).toThrow(message);
    expect(() => physics.addScene(scene)).toThrow(/^ScenePhysics\.addScene: on "Odd"/);
    expect(world.bodies).toEqual([]);
    scene.children[1].removeFromParent();
    expect(physics.addScene(scene)).toHaveLength(1);
  });
});

describe('compounds', () => {
  function dumbbell() {
    const left = entity(vec(-1, 0, 0), {});
    const right = entity(vec(1, 0, 0), { halfExtents: [0.5, 0.5, 1.5] });
    const root = entity(vec(0, 0.5, 0), { type: 'compound' }, { mass: 8, friction: 0.9 });
    return { root: root.add(left, new Group().add(right)), left, right };
  }

  test('takes in its descendants, but not those with a rigidbody, and finds its centre of mass', () => {
    const { world, physics } = setUp();
    const { root, right } = dumbbell();
    const zone = entity(vec(), {});
    const lid = entity(vec(0, 5, 0), {}, { mass: 1 }).add(zone);
    physics.addScene(root.add(lid));
    const body = world.bodyOf(right)!;
    expect(world.bodies.map(({ object }) => object)).toEqual([root, lid, zone]);
    expect(body.colliders.map(({ friction }) => friction)).toEqual([0.9, 0.9]);
    expect(body.mass).toBe(8);
    expectVector(body.worldCenterOfMass, vec(0.5, 0.5, 0));
  });

  test('a child that moves takes its shape along, wakes the body and shifts the centre of mass', () => {
    const { world, physics } = setUp();
    const { root, right } = dumbbell();
    physics.addScene(new Group().add(ground(), root));
    const body = physics.bodyOf(root)!;
    play(world, 90);
    expect(body.isSleeping).toBe(true);
    right.parent!.position.x = 2;
    right.rotation.y = Math.PI / 2;
    play(world, 1);
    expect(body.isSleeping).toBe(false);
    expectVector(body.massProperties!.centerOfMass, vec(2, 0, 0));
    expectNear(body.mass, 8, 1e-12);
    expectNear(heightAt(world, 4.4, 0), 1, 0.005);
    expectNear(heightAt(world, 1, 0), 0, 0.005);
    play(world, 90);
    expect(body.isSleeping).toBe(true);
  });

  test('children can be added, removed and detached', () => {
    const { world, physics } = setUp({ gravity: vec() });
    const { root, left, right } = dumbbell();
    const body = physics.addObject(root)!;
    const top = entity(vec(0, 4, 0), { type: 'sphere' });
    root.add(top);
    expect(physics.addObject(top)).toBe(body);
    physics.removeObject(left);
    expect(body.colliders.map(({ shape }) => shape)).toEqual(['box', 'sphere']);
    right.removeFromParent();
    play(world, 1);
    expect(body.colliders.map(({ shape }) => shape)).toEqual(['sphere']);
    expectVector(body.massProperties!.centerOfMass, vec(0, 4, 0));
    physics.addObject(left);
    expect(body.colliders).toHaveLength(2);
    expect(world.bodies).toEqual([body]);
  });

  test('its own offsets move all its shapes', () => {
    const { root } = dumbbell();
    addComponent(root, 'collision', { type: 'compound', linearOffset: [0, 2, 0], angularOffset: [0, 0, 90] });
    expectVector(setUp().physics.addObject(root)!.worldCenterOfMass, vec(0, 3, 0));
  });
});
