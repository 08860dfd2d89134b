import { quantize } from '@gltf-transform/functions';
import type { HingeJoint } from 'clatter';
import { BoxGeometry, Raycaster, type Vector3Tuple } from 'three';
import { expect, test } from 'vitest';
import { expectNear, expectVector, geometryOf, turn, vec } from '../api/support.js';
import { Level, PROP, SCENERY } from './level.js';
import { castDown, heightAt, play } from './support.js';

/** 1 deep, and rising from y = 0 at x = 0 to y = 1 at x = 2. */
const wedge = () =>
  geometryOf(
    [0, 0, -0.5, 2, 0, -0.5, 2, 1, -0.5, 0, 0, 0.5, 2, 0, 0.5, 2, 1, 0.5],
    [0, 2, 1, 3, 4, 5, 0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4, 0, 3, 5, 0, 5, 2],
  );

test.each([
  { collision: { type: 'cylinder', radius: 1, axis: 0, linearOffset: [0, 2, 0] }, rigidbody: { mass: 5 } },
  { collision: '{"type": "cylinder", "radius": 1, "axis": 0, "linearOffset": [0, 2, 0]}', rigidbody: ' {"mass": 5} ' },
  { Collision: { Type: 'CYLINDER', RADIUS: '1', Axis: 'X', linear_offset: '[0, 2, 0]' }, RigidBody: { Mass: '5.0' } },
  {
    COLLISION: '{"TYPE": "Cylinder", "Radius": 1, "axis": "x", "LinearOffset": {"X": 0, "Y": 2, "Z": 0}}',
    rigid_body: { type: 'Dynamic', mass: 5 },
    joint: '',
    author: 'a model',
  },
])('the extras %j all mean the same', async (extras) => {
  const level = new Level();
  level.node('Drum', { mesh: level.cube(), extras });
  const drum = (await level.start()).bodyNamed('Drum');
  expect([drum.type, drum.mass, drum.colliders[0].shape]).toEqual(['dynamic', 5, 'cylinder']);
  expectVector(drum.getBounds().min, vec(-1, 1, -1), 1e-4);
  expectVector(drum.worldCenterOfMass, vec(0, 2, 0));
});

test('booleans may be 0 and 1, and a type may stand alone', async () => {
  const level = new Level();
  const mesh = level.cube();
  level.node('Hull', { mesh, extras: { collision: { type: 'Mesh', convexHull: 1 }, rigidbody: 'STATIC' } });
  level.node('Shell', { mesh, extras: { collision: { type: 'Mesh', convexHull: 0 }, rigidbody: 'kinematic' } });
  level.node('Zone', { extras: { collision: 'Sphere', rigidbody: 0 } });
  level.node('Decoration', { mesh, extras: { collision: 0 } });
  const { world } = await level.start();
  expect(world.bodies.map(({ type, colliders: [{ shape, sensor }] }) => [type, shape, sensor])).toEqual([
    ['static', 'convex', false],
    ['kinematic', 'mesh', false],
    ['static', 'sphere', true],
  ]);
});

test('a mistake names the object as Blender does, even inside a compound', async () => {
  const level = new Level();
  const parent = level.node('Chair', { extras: { collision: 'compound', rigidbody: 'dynamic' } });
  level.node('Leg.003', { parent, extras: { collision: '{"halfExtents": [1, 0, 1]}' } });
  await expect(level.start()).rejects.toThrow(
    /^ScenePhysics.addScene: on "Leg.003" \(Leg003\), collision.halfExtents.y/,
  );
});

test.each(['node', 'mesh data'])(
  'a crate of three materials, marked on its %s, is one body in each use',
  async (on) => {
    const level = new Level();
    level.floor();
    const mesh = level.cube(3).setExtras(on === 'node' ? {} : PROP);
    const sizes = [0.25, 0.5, 1];
    for (const [index, size] of sizes.entries()) {
      const extras = on === 'node' ? PROP : {};
      level.node(`Crate${index}`, { mesh, at: [5 * index, 2, 0], scale: [size, size, size], extras });
    }
    const { world, named, bodyNamed } = await level.start();
    expect(world.bodies).toHaveLength(4);
    play(world, 120);
    for (const [index, size] of sizes.entries()) {
      expectNear(bodyNamed(`Crate${index}`).mass / (8000 * size ** 3), 1, 1e-6);
      expectVector(named(`Crate${index}`).position, vec(5 * index, size, 0), 0.005);
    }
  },
);

/** Two ways to write one mirror. Blender's exporter takes the second. */
const MIRRORS: Pick<NodeOptions, 'scale' | 'rotation'>[] = [
  { scale: [-1, 1, 1] },
  { scale: [-1, -1, -1], rotation: [1, 0, 0, 0] },
];

test.each(MIRRORS.flatMap((mirror) => [[mirror, 'node'] as const, [mirror, 'parent'] as const]))(
  'what is mirrored by %j on its %s collides as it is drawn',
  async (mirror, on) => {
    const level = new Level();
    const add = (name: string, z: number, options: NodeOptions) => {
      const placed = { ...mirror, at: [0, 0, z] as Vector3Tuple };
      level.node(
        name,
        on === 'node' ? { ...options, ...placed } : { ...options, parent: level.node('Mirror', placed) },
      );
    };
    const mesh = level.mesh(wedge(), 2);
    add('Ramp', 0, { mesh, extras: SCENERY });
    add('Wedge', 5, { mesh, extras: PROP });
    const cone = { type: 'cone', height: 4, angularOffset: [0, 0, -90], linearOffset: [3, 1, 0] };
    add('Spike', 10, { extras: { collision: cone, rigidbody: 'dynamic' } });
    const leaf = { halfExtents: [0.5, 1, 0.02], linearOffset: [0.5, 1, 0] };
    const joint = { limits: [0, Math.PI / 2], motor: { targetVelocity: 3, maxForce: 100 } };
    add('Door', 15, { extras: { collision: leaf, rigidbody: { mass: 20 }, joint } });

    const { world, bodyNamed } = await level.start();
    for (const z of [0, 5]) {
      expectNear(heightAt(world, -1, z), 0.5, 1e-3);
      expectVector(castDown(world, -1, z)!.normal, vec(0.447, 0.894, 0), 1e-3);
      expect(castDown(world, 1, z)).toBeUndefined();
    }
    expectNear(bodyNamed('Wedge').mass, 1000, 1e-3);
    expectVector(bodyNamed('Spike').worldCenterOfMass, vec(-2, 1, 10));
    play(world, 60);
    expectVector(bodyNamed('Door').worldCenterOfMass, vec(0, 1, 14.5), 0.01);
  },
);

test('under a stretched parent, scenery is stretched and a dynamic body is refused with the fix', async () => {
  const make = (extras: Record<string, unknown>) => {
    const level = new Level();
    level.node('Beam', { mesh: level.cube(), parent: level.node('Empty', { scale: [2, 0.2, 0.2] }), extras });
    return level.start();
  };
  expectVector((await make(SCENERY)).bodyNamed('Beam').getBounds().getSize(vec()), vec(4, 0.4, 0.4), 1e-4);
  await expect(make(PROP)).rejects.toThrow(/on "Beam".*non-uniform scale.*scene\.attach/);
});

test('nested, turned and stretched scenery is hit where it is drawn', async () => {
  const level = new Level();
  const tilt = (angle: number) => turn(vec(1, 2, 3), angle).toArray();
  const outer = level.node('Outer', { at: [1, 2, 3], rotation: tilt(0.4), scale: [2, 1, -3] });
  const inner = level.node('Inner', { parent: outer, at: [0.2, 0, 0.1], rotation: tilt(2), scale: [1, 0.5, 1] });
  level.node('Rock', { parent: inner, mesh: level.cube(2), rotation: tilt(-1), scale: [1, -2, 1], extras: SCENERY });
  const { world, scene } = await level.start();
  scene.updateMatrixWorld();
  let hits = 0;
  for (let ray = 0; ray < 400; ray++) {
    const [x, z] = [0.41 * (ray % 20) - 3, 0.43 * Math.floor(ray / 20) - 1];
    const [seen] = new Raycaster(vec(x, 100, z), vec(0, -1, 0)).intersectObject(scene);
    if (seen) expectNear(heightAt(world, x, z), seen.point.y, 1e-3);
    else expect(heightAt(world, x, z)).toBeUndefined();
    hits += Number(Boolean(seen));
  }
  expect(hits).toBeGreaterThan(50);
});

test('quantized and interleaved vertices weigh what they look', async () => {
  const level = new Level();
  level.node('Block', { mesh: level.mesh(new BoxGeometry(4, 4, 4).translate(1, 0, 0)), extras: PROP });
  await level.document.transform(quantize());
  const { world, bodyNamed } = await level.start();
  expectNear(bodyNamed('Block').mass, 64_000, 64);
  expectNear(heightAt(world, 2.9, 0), 2, 1e-3);
});

test('a table in centimetres stands on its legs, with a simpler mesh for its top', async () => {
  const level = new Level();
  level.floor();
  const parent = level.node('Table', {
    parent: level.node('Import', { scale: [0.01, 0.01, 0.01] }),
    at: [0, 20, 0],
    extras: { collision: 'compound', rigidbody: { mass: 30 } },
  });
  const top = { type: 'mesh', convexHull: 1, renderAsset: { name: 'Top.proxy', type: 'Object' } };
  const detailed = level.node('Top', { parent, mesh: level.cube(), at: [0, 75, 0], extras: { collision: top } });
  level.node('Top.proxy', { parent: detailed, mesh: level.cube(), at: [0, -2, 0], scale: [60, 3, 40] });
  for (const [x, z] of [
    [-50, -30],
    [50, -30],
    [-50, 30],
    [50, 30],
  ]) {
    level.node('Leg', { parent, at: [x, 35, z], extras: { collision: { halfExtents: [0.03, 0.35, 0.03] } } });
  }
  const { world, bodyNamed } = await level.start();
  play(world, 120);
  expect(bodyNamed('Table').isSleeping).toBe(true);
  expectNear(heightAt(world, 0.59, 0.39), 0.76, 0.005);
});

test('a ball rolls through a trigger and opens a door that hangs in its frame', async () => {
  const level = new Level();
  level.floor();
  level.node('Frame.001', { mesh: level.cube(), at: [-0.55, 1, 0], scale: [0.1, 1, 0.1], extras: SCENERY });
  const joint = '{"type": "Hinge", "connectedTo": "Frame.001", "anchor": [-0.5, 0, 0], "limits": [0, 1.5]}';
  const door = { collision: PROP.collision, rigidbody: '{"mass": 10}', joint };
  level.node('Door', { mesh: level.cube(2), at: [0, 1.02, 0], scale: [0.5, 1, 0.03], extras: door });
  level.node('Mat', { at: [0, 0, 1.5], extras: { collision: 'box' } });
  level.node('Ball', { at: [0.2, 0.5, 3], extras: { collision: 'sphere', rigidbody: { mass: 100 } } });
  const { world, physics, named, bodyNamed } = await level.start();
  const visitors: unknown[] = [];
  physics.onTrigger(named('Mat'), { enter: ({ object }) => visitors.push(object!.name) });
  bodyNamed('Ball').velocity.z = -4;
  play(world, 120);
  expect(visitors).toEqual(['Ball']);
  expect((physics.jointOf(named('Door')) as HingeJoint).angle).toBeGreaterThan(1.2);
  expect(named('Ball').position.z).toBeLessThan(-1);
});

test("three's own convention works on a mesh of several materials", async () => {
  const level = new Level();
  level.node('Crate', { mesh: level.cube(3), extras: { physics: '{"mass": 4}' } });
  const crate = (await level.start()).bodyNamed('Crate');
  expect([crate.mass, crate.colliders[0].shape]).toEqual([4, 'convex']);
});
