import * as clatter from 'clatter';
import { BoxGeometry, BufferAttribute, Group, InstancedMesh, Quaternion } from 'three';
import { describe, expect, it } from 'vitest';
import { allowWrongOptions } from '../warnings.js';
import { addFloor, ball, boxMesh, DOWN, expectNear, makeWorld, run, vec } from './support.js';

const { Body, MassProperties, PhysicsError, World } = clatter;

allowWrongOptions();

describe('errors', () => {
  it('form one family, with names', () => {
    expect(clatter.EulerError).toBe(PhysicsError);
    for (const name of ['InvalidMassError', 'InvalidMeshError'] as const) {
      expect(new clatter[name]()).toBeInstanceOf(PhysicsError);
      expect(new clatter[name]().name).toBe(name);
    }
  });

  it.each([
    [() => new clatter.SphereCollider({ radius: -1 }), /^SphereCollider: radius .* is -1/],
    [() => new clatter.BoxCollider({ size: vec(1, 0, 1) }), /^BoxCollider: .*size .* is 0/],
    [() => new World({ timestep: 0 }), /^World: timestep .* is 0/],
    [() => (makeWorld().substeps = 257), /^World.substeps .* to 256, but is 257/],
    [() => new clatter.HeightfieldCollider({ heights: Array(4098).fill(Array(4098)), cellSize: 1 }), /16777216/],
    [
      () => makeWorld().addInstances(Object.assign(new InstancedMesh(undefined, undefined, 1), { count: 1_000_001 })),
      /1000000 bodies/,
    ],
    [
      () =>
        new clatter.MeshCollider({
          geometry: new BoxGeometry().setIndex(new BufferAttribute(new Uint8Array(30_000_003), 1)),
        }),
      /10000001 triangles/,
    ],
  ])('name the call, the value and the range (%#)', (call, message) => {
    expect(call).toThrow(RangeError);
    expect(call).toThrow(message);
  });
});

describe('a world that is misused', () => {
  it('still steps after a removed body is pushed and a velocity is refused', () => {
    const world = makeWorld();
    addFloor(world);
    const [removed, kept] = [0, 3].map((x) => world.addBody(ball(0.5, { position: vec(x, 1, 0), mass: 1 })));
    removed.velocity.x = 1;
    world.removeBody(removed);
    const successor = world.addBody(ball(0.5, { position: vec(6, 1, 0) }));
    removed.applyImpulse(vec(5));
    expect([removed.position.y, removed.velocity.x]).toEqual([1, 6]);
    expect(() => kept.velocity.set(NaN, 0, 0)).toThrow(PhysicsError);
    expect(world.castRay(vec(3, 5, 0), DOWN, { filter: () => false })).toBeUndefined();
    run(world, 60);
    expectNear(kept.position.y, 0.5, 0.005);
    expectNear(successor.position.x, 6, 1e-6);
  });

  const NUMBERS = [NaN, Infinity, -Infinity, -1, 0, 1e-300, 1e-30, 1e6, 1e30, 1e300];
  const JUNK = [undefined, null, 'text', true, {}, [], [null], () => 0, Symbol('junk'), 1n, new Group()];
  const VALUES = [
    ...NUMBERS,
    ...JUNK,
    ...NUMBERS.flatMap((x) => [vec(x, x, x), new Quaternion(x, 0, 0, x)]),
  ] as never[];

  function scene() {
    const world = new World();
    addFloor(world);
    const body = world.addBody(boxMesh(vec(1, 1, 1), vec(0, 0.5, 0)), { collider: 'box' });
    const lift = world.addBody(ball(1, { type: 'kinematic', position: vec(5) }));
    return { world, body, lift, collider: body.colliders[0] };
  }

  type Misuse = (parts: ReturnType<typeof scene>, value: never) => unknown;
  const each = (names: string, make: (name: string) => Misuse) =>
    names.split(' ').map((name) => [name, make(name)] as const);
  const invoke = (target: object, name: string, ...values: unknown[]) =>
    Reflect.get(target, name).apply(target, values);
  const bodyProperties =
    'position quaternion velocity angularVelocity linearDamping angularDamping gravityScale canSleep enabled locks';
  const colliderProperties =
    'offset rotation friction restitution rollingResistance collisionGroups collidesWith sensor surfaceVelocity oneWay';
  const worldProperties = 'gravity substeps maxSubsteps maxStepsPerFrame sleepSpeed sleepSpin timeToSleep';
  const dimensions = (value: never) => ({
    radius: value,
    size: value,
    length: value,
    height: value,
    points: value,
    geometry: value,
    heights: value,
    cellSize: value,
  });

  it.each([
    ...each(
      bodyProperties,
      (name) =>
        ({ body }, value) =>
          Reflect.set(body, name, value),
    ),
    ...each(
      colliderProperties,
      (name) =>
        ({ collider }, value) =>
          Reflect.set(collider, name, value),
    ),
    ...each(
      worldProperties,
      (name) =>
        ({ world }, value) =>
          Reflect.set(world, name, value),
    ),
    ...each(`${worldProperties} timestep solver`, (name) => (_, value) => new World({ [name]: value }).dispose()),
    ...each(
      `${bodyProperties} type mass density massProperties object instance voxels colliders`,
      (name) =>
        ({ world }, value) =>
          world.addBody(ball(1, { [name]: value })),
    ),
    ...each(
      'shape cellSize collider mass',
      (name) =>
        ({ world }, value) =>
          world.addBody(boxMesh(), { [name]: value }),
    ),
    ...each(
      'applyForce applyForceAtLocalPoint applyImpulse applyTorque setPose setMass setMassProperties setType addCollider removeCollider addBehavior removeBehavior pointToWorld pointVelocity',
      (name) =>
        ({ body }, value) =>
          invoke(body, name, value),
    ),
    ...each(
      'applyForce applyForceAtLocalPoint applyImpulse setPose',
      (name) =>
        ({ body }, value) =>
          invoke(body, name, vec(1), value),
    ),
    ...each(
      'moveTo',
      (name) =>
        ({ lift }, value) =>
          invoke(lift, name, value, value),
    ),
    ...each(
      'addBody addInstances removeBody bodyOf use removePlugin step update syncObjects castRay castRayAll setCollisionsBetween',
      (name) =>
        ({ world }, value) =>
          invoke(world, name, value, name.startsWith('cast') ? value : undefined),
    ),
    ...each(
      'maxDistance collidesWith includeSensors exclude filter',
      (name) =>
        ({ world }, value) =>
          world.castRay(vec(0, 5, 0), DOWN, { [name]: value }),
    ),
    ...each(
      'SphereCollider BoxCollider CapsuleCollider CylinderCollider ConeCollider ConvexCollider MeshCollider HeightfieldCollider',
      (name) =>
        ({ body }, value) =>
          body.addCollider(new (Reflect.get(clatter, name))(dimensions(value))),
    ),
    ...each(
      'box sphere capsule cylinder cone point fromCells fromMesh',
      (name) =>
        ({ body }, value) =>
          body.setMassProperties(invoke(MassProperties, name, value, value, value)),
    ),
    ['Body', (_, value) => new Body(value)] satisfies [string, Misuse],
  ])('takes or clearly refuses anything for %s (%#), and stays finite', (_, misuse) => {
    VALUES.forEach((value, index) => {
      const parts = scene();
      try {
        misuse(parts, value);
      } catch (error) {
        expect(error instanceof PhysicsError || error instanceof RangeError, `value ${index}: ${error}`).toBe(true);
      }
      parts.world.update(0.06);
      const numbers = parts.world.bodies.flatMap((body) => [...body.position, ...body.quaternion, ...body.velocity]);
      parts.world.dispose();
      expect(numbers.every(Number.isFinite), `value ${index}`).toBe(true);
    });
  });
});
