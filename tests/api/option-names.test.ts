import * as clatter from 'clatter';
import { Body, BoxCollider, HingeJoint, MassProperties, Voxels, World } from 'clatter';
import * as game from 'clatter/game';
import { Box3, BoxGeometry, InstancedMesh, Matrix4 } from 'three';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ball, boxMesh, DOWN, expectVector, makeWorld, vec } from './support.js';

/** What `work` warns of. */
function warningsOf(work: () => unknown): string[] {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  try {
    work();
    return warn.mock.calls.map(([message]) => message);
  } finally {
    warn.mockRestore();
  }
}

function twoInstances() {
  const mesh = new InstancedMesh(new BoxGeometry(), undefined, 2);
  for (const index of [0, 1]) mesh.setMatrixAt(index, new Matrix4().makeTranslation(3 * index, 0, 0));
  return mesh;
}

describe("a collider's options beside a shorthand", () => {
  const NUMBERS = { friction: 0.1, restitution: 0.9, rollingResistance: 0.2, explosionScale: 3 };
  const FILTER = { collisionGroups: 2, collidesWith: 4, groupIndex: -1, sensor: true };
  const VECTORS = { surfaceVelocity: vec(1, 0, 0), oneWay: vec(0, 1, 0) };

  test.each(['box', 'sphere', 'capsule', 'cylinder', 'cone', 'convex', 'mesh'] as const)('reach a %s', (collider) => {
    const other = new BoxCollider({ size: vec(1, 1, 1) });
    const [type, userData] = ['kinematic' as const, { own: 1 }];
    const options = { type, collider, colliders: [other], userData, ...NUMBERS, ...FILTER, ...VECTORS };
    const world = makeWorld();
    const bodies = [world.addBody(boxMesh(), options), Body.fromObject(boxMesh(), options)];
    for (const { colliders } of [...bodies, ...world.addInstances(twoInstances(), options)]) {
      expect(colliders[0]).toMatchObject({ ...NUMBERS, ...FILTER });
      expectVector(colliders[0].surfaceVelocity, VECTORS.surfaceVelocity);
      expectVector(colliders[0].oneWay, VECTORS.oneWay);
      expect(colliders[0].userData).toEqual({});
    }
    expect(other.friction).toBe(0.5);
  });

  test('are absent if they are null, as is oneWay: false', () => {
    const options = { collider: 'box', friction: null, sensor: null, oneWay: false, restitution: 0.3 } as never;
    const world = makeWorld();
    expect(warningsOf(() => world.addBody(boxMesh(), options))).toEqual([]);
    expect(world.bodies[0].colliders[0]).toMatchObject({ friction: 0.5, sensor: false, restitution: 0.3 });
    expectVector(world.bodies[0].colliders[0].oneWay, vec());
  });

  test('are ignored if they are bad, with one warning that names the call and the fix', () => {
    const world = makeWorld();
    const add = (restitution: number) =>
      world.addBody(boxMesh(), { collider: 'box', restitution, sensor: 0 as never, friction: 0.1 });
    expect(warningsOf(() => [1.2, 1.3].map(add))).toEqual([
      expect.stringMatching(/World.addBody: restitution must be a number from 0 to 1, but is 1.2. It is ignored/),
      expect.stringMatching(/World.addBody: sensor must be true or false/),
    ]);
    expect(world.bodies[1].colliders[0]).toMatchObject({ restitution: 0, sensor: false, friction: 0.1 });
  });

  test('draw a warning where nothing is fitted', () => {
    const collider = new BoxCollider({ size: vec(1, 1, 1) });
    expect(warningsOf(() => makeWorld().addBody(boxMesh(), { collider, friction: 1 }))).toEqual([
      expect.stringMatching(/World.addBody: "friction" applies only beside a shorthand/),
    ]);
    expect(collider.friction).toBe(0.5);
  });
});

describe('an unknown option', () => {
  const pair = () => ({ bodyA: ball(1), bodyB: ball(1, { position: vec(3, 0, 0) }) });
  const round = () => ({ radius: 1, height: 1 });
  const wheels = [{ position: vec(), radius: 0.3 }];
  /** Each class, and the options that it needs. */
  const CLASSES: Record<string, () => object> = {
    World: () => ({}),
    Body: () => ({ type: 'static' }),
    SphereCollider: () => ({ radius: 1 }),
    BoxCollider: () => ({ size: vec(1, 1, 1) }),
    CapsuleCollider: () => ({ radius: 1, length: 1 }),
    CylinderCollider: round,
    ConeCollider: round,
    PlaneCollider: () => ({}),
    ConvexCollider: () => ({ points: [vec(), vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, 1)] }),
    MeshCollider: () => ({ geometry: new BoxGeometry() }),
    HeightfieldCollider: () => ({ heights: [new Float32Array(2), new Float32Array(2)], cellSize: 1 }),
    SixDofJoint: pair,
    HingeJoint: pair,
    SliderJoint: pair,
    FixedJoint: pair,
    ConeTwistJoint: pair,
    WheelJoint: () => ({ ...pair(), axis: vec(1, 0, 0) }),
    DistanceJoint: pair,
    TargetJoint: () => ({ body: ball(1) }),
    PhysicsHelper: () => ({}),
    Buoyancy: () => ({}),
    CharacterController: () => ({}),
    Ragdoll: () => ({}),
    RaycastVehicle: () => ({ chassis: ball(1), wheels }),
  };

  test.each(Object.keys(CLASSES))('of new %s draws one warning, and none in a subclass', (name) => {
    const Class = { ...clatter, ...game }[name];
    const make = (Kind: typeof Class, more: object) => () => {
      const made = new Kind(...(name === 'PhysicsHelper' ? [makeWorld()] : []), { ...CLASSES[name](), ...more });
      if (made instanceof World) onTestFinished(() => made.dispose());
    };
    expect(warningsOf(make(class extends Class {}, { colour: 1 }))).toEqual([]);
    expect(warningsOf(make(Class, { colour: 1 }))).toEqual([expect.stringContaining(`${name}: there is no option`)]);
    expect(warningsOf(make(Class, { colour: 1 }))).toEqual([]);
  });

  const shape = { points: [vec()], radius: 1 };
  test.each<[string, string, (options: never, world: World) => unknown]>([
    ['timeStep', 'timestep', (options) => new World(options).dispose()],
    ['isSensor', 'sensor', (options, world) => world.addBody(boxMesh(), options)],
    ['restituion', 'restitution', (options) => Body.fromObject(boxMesh(), options)],
    ['angVelocity', 'angularVelocity', (options, world) => world.addInstances(twoInstances(), options)],
    ['isSensor', 'sensor', (options) => new clatter.PlaneCollider(options)],
    ['velocity', 'targetVelocity', (motor) => new HingeJoint({ ...pair(), motor })],
    ['linearVelocity', 'velocity', (options, world) => world.addBody(boxMesh(), options)],
    ['rotation', 'quaternion', (options, world) => world.addBody(boxMesh(), options)],
    ['gravitySacle', 'gravityScale', (options, world) => world.addBody(boxMesh(), options)],
    ['maxDist', 'maxDistance', (options, world) => world.castRay(vec(), DOWN, options)],
    ['excluded', 'exclude', (options, world) => world.castShape(shape, vec(), DOWN, options)],
    ['sensors', 'includeSensors', (options, world) => world.overlap(shape, vec(), options)],
    ['filters', 'filter', (options, world) => world.overlapBounds(new Box3(vec(), vec()), options)],
    ['fallOff', 'falloff', (more: object, world) => world.explode(vec(), { radius: 1, impulsePerArea: 1, ...more })],
    ['Drag', 'drag', (options, world) => world.addBody(ball(1)).applyWind(vec(), options)],
    ['densty', 'density', (options) => MassProperties.fromMesh(new BoxGeometry(), options)],
    ['size', 'cellSize', (options) => Voxels.fromGeometry(new BoxGeometry(), options)],
    ['maxTravel', 'travel', (suspension) => new game.RaycastVehicle({ chassis: ball(1), wheels, suspension })],
  ])('%s is answered with %s', (wrong, right, call) => {
    expect(warningsOf(() => call({ [wrong]: 1 } as never, makeWorld()))).toEqual([
      expect.stringContaining(`there is no option "${wrong}". Did you mean "${right}"?`),
    ]);
  });

  test("is not another query's", () => {
    const world = makeWorld();
    const options = { exclude: ball(1), maxDistance: 5, quaternion: ball(1).quaternion };
    const body = world.addBody(ball(1));
    const ask = () => {
      expect(world.castRay(vec(0, 3, 0), DOWN, options)?.body).toBe(body);
      expect(world.overlap(shape, vec(), options)).toHaveLength(1);
      expect(world.overlapBounds(new Box3(vec(), vec()), options)).toHaveLength(1);
      expect(
        clatter.shapeCast({ shape, position: vec(0, 3, 0) }, { shape, position: vec() }, DOWN, options),
      ).toBeDefined();
    };
    expect(warningsOf(ask)).toEqual([]);
  });

  test('is not looked for in an object that stands for a pose', () => {
    expect(warningsOf(() => new HingeJoint({ ...pair(), frameA: boxMesh(), frameB: boxMesh() }))).toEqual([]);
  });
});
