import {
  Body,
  BoxCollider,
  CapsuleCollider,
  ConeCollider,
  ConvexCollider,
  CylinderCollider,
  DistanceJoint,
  HeightfieldCollider,
  HingeJoint,
  MeshCollider,
  PhysicsError,
  PhysicsHelper,
  PlaneCollider,
  SphereCollider,
  type ColliderOptions,
} from 'clatter';
import { fileURLToPath } from 'node:url';
import { Box3, Color, ConeGeometry, Group, Matrix4, Raycaster, TorusGeometry } from 'three';
import type { InstancedMesh, Object3D, Vector3 } from 'three';
import { build } from 'vite';
import { describe, expect, test } from 'vitest';
import {
  addFloor,
  addStatic,
  ball,
  cube,
  DOWN,
  expectVector,
  makeWorld,
  run,
  turn,
  vec,
  weightless,
} from './support.js';

/** What a renderer would make one call for each of. */
function partsOf(helper: Object3D) {
  const parts: InstancedMesh[] = [];
  helper.updateMatrixWorld();
  helper.traverseVisible((object) => 'geometry' in object && parts.push(object as InstancedMesh));
  return parts;
}

/** Every vertex that is drawn, in the world, or only those of one colour. */
function drawn(helper: Object3D, only?: Color) {
  const points: Vector3[] = [];
  for (const part of partsOf(helper)) {
    const { index, attributes, drawRange } = part.geometry;
    for (let copy = 0; copy < (part.isInstancedMesh ? part.count : 1); copy++) {
      const matrix = part.isInstancedMesh ? new Matrix4().fromArray(part.instanceMatrix.array, 16 * copy) : undefined;
      for (let corner = 0; corner < (index?.count ?? drawRange.count); corner++) {
        const vertex = index?.getX(corner) ?? corner;
        const tint = new Color().fromBufferAttribute(part.instanceColor ?? attributes.color, matrix ? copy : vertex);
        if (only && tint.getHex() !== only.getHex()) continue;
        const point = vec().fromBufferAttribute(attributes.position, vertex);
        points.push((matrix ? point.applyMatrix4(matrix) : point).applyMatrix4(part.matrixWorld));
      }
    }
  }
  return points;
}

const boundsOf = (points: Vector3[]) => new Box3().setFromPoints(points);
const middleOf = (points: Vector3[]) => boundsOf(points).getCenter(vec());
const uploads = (helper: Object3D) =>
  partsOf(helper).reduce((sum, part) => sum + (part.instanceMatrix ?? part.geometry.attributes.position).version, 0);

const HEIGHTS = [
  [0, 1, 0],
  [0.5, 0, 0.2],
];
const SHAPES = {
  sphere: (options: ColliderOptions) => new SphereCollider({ radius: 0.7, ...options }),
  box: (options: ColliderOptions) => new BoxCollider({ size: vec(1, 2, 3), ...options }),
  capsule: (options: ColliderOptions) => new CapsuleCollider({ radius: 0.4, length: 1.5, ...options }),
  cylinder: (options: ColliderOptions) => new CylinderCollider({ radius: 0.4, height: 1.5, ...options }),
  cone: (options: ColliderOptions) => new ConeCollider({ radius: 0.4, height: 1.5, ...options }),
  convex: (options: ColliderOptions) => ConvexCollider.fromGeometry(new ConeGeometry(1, 2, 5), options),
  mesh: (options: ColliderOptions) => new MeshCollider({ geometry: new TorusGeometry(1, 0.3, 4, 5), ...options }),
  heightfield: (options: ColliderOptions) => new HeightfieldCollider({ heights: HEIGHTS, cellSize: 1, ...options }),
};

describe.each(['outline', 'solid'] as const)('as %s', (mode) => {
  test.each(Object.entries(SHAPES))('each %s is drawn on its own surface, and whole', (name, make) => {
    const world = weightless();
    const place = { offset: vec(0.3, 0.2, 0.1), rotation: turn(vec(1, 2, 3), 1) };
    // Enough of them that the later ones are instanced.
    const bodies = Array.from({ length: 130 }, (_, index) => {
      const pose = { position: vec(10 * index, 0, 0), quaternion: turn(vec(3, 1, 2), index) };
      return world.addBody(new Body({ type: 'static', ...pose, colliders: [make(place)] }));
    });
    const all = drawn(new PhysicsHelper(world, { mode }));
    for (const body of [bodies[0], bodies.at(-1)!]) {
      const own = all.filter((point) => point.distanceTo(body.position) < 5);
      expect(own).toHaveLength(all.length / bodies.length);
      for (const point of own) expect(world.closestPoint(point)!.distance).toBeLessThan(1e-3);
      const toShape = (point: Vector3) =>
        body.worldToLocal(point).sub(place.offset).applyQuaternion(place.rotation.clone().conjugate());
      const expected = addStatic(weightless(), make({})).getBounds();
      // A heightfield is solid for some way below the surface that is drawn.
      if (name === 'heightfield') expected.min.y = 0;
      const { min, max } = boundsOf(own.map(toShape));
      expectVector(min, expected.min, 1e-3);
      expectVector(max, expected.max, 1e-3);
    }
  });

  test('a plane is drawn where it lies', () => {
    const world = weightless();
    addStatic(world, new PlaneCollider(), vec(0, 2, 0));
    const { min, max } = boundsOf(drawn(new PhysicsHelper(world, { mode, bounds: true })));
    expectVector(min, vec(-50, 2, -50));
    expectVector(max, vec(50, 2, 50));
  });
});

test('colours tell the states apart, and follow them', () => {
  const world = weightless();
  const helper = new PhysicsHelper(world, { colors: { awake: 'white' } });
  const bodies = {
    awake: cube(1, { canSleep: false }),
    sleeping: cube(1),
    kinematic: cube(1, { type: 'kinematic' }),
    static: cube(1, { type: 'static' }),
    sensor: cube(1, { type: 'static' }, { sensor: true }),
    disabled: cube(1, { enabled: false }),
  };
  Object.values(bodies).forEach((body, index) => (world.addBody(body).position.x = 3 * index));
  expect(drawn(helper, helper.colors.sleeping)).toEqual([]);
  run(world, 60);
  expect(helper.colors.awake.getHex()).toBe(0xffffff);
  for (const [state, body] of Object.entries(bodies)) {
    const points = drawn(helper, helper.colors[state as keyof typeof bodies]);
    expect(points).toHaveLength(24);
    expectVector(middleOf(points), body.position);
  }
});

test('it follows edits, removals, rewinds and disposal, under any parent', () => {
  const world = weightless();
  const helper = new PhysicsHelper(world);
  const parent = new Group().add(helper).translateX(50);
  const [first, second] = [0, 5].map((x) => world.addBody(cube(1, { position: vec(x, 0, 0) })));
  const state = world.saveState();
  expectVector(middleOf(drawn(parent)), vec(2.5, 0, 0));
  world.removeBody(first);
  second.colliders[0].offset.y = 1;
  expectVector(middleOf(drawn(parent)), vec(5, 1, 0));
  world.restoreState(state);
  expectVector(middleOf(drawn(parent)), vec(2.5, 0, 0));
  expect(new Raycaster(vec(0.5, 5, 0.5), DOWN).intersectObject(parent)).toEqual([]);
  expect(drawn(parent.clone())).toEqual(drawn(parent));
  world.dispose();
  expect(drawn(parent)).toEqual([]);
});

test('contacts, centres of mass, bounds and joints are drawn on request', () => {
  const world = makeWorld();
  addFloor(world);
  const weight = world.addBody(ball(0.5, { position: vec(2, 0.5, 0) }, { offset: vec(1, 0, 0) }));
  run(world, 5);
  const helper = new PhysicsHelper(world, { mode: 'none' });
  const { colors } = helper;
  expect(drawn(helper)).toEqual([]);
  Object.assign(helper, { contacts: true, centersOfMass: true, bounds: true, joints: true });
  expectVector(middleOf(drawn(helper, colors.centerOfMass)), vec(3, 0.5, 0), 0.005);
  expectVector(boundsOf(drawn(helper, colors.contact)).getSize(vec()), vec(0.1, 0.25, 0.1), 0.005);
  expectVector(drawn(helper, colors.contact).at(-2), vec(3, 0, 0), 0.005);
  expectVector(boundsOf(drawn(helper, colors.bounds)).max, vec(100, 1, 100), 0.005);

  const other = world.addBody(cube(1, { position: vec(0, 5, 0), quaternion: turn(vec(1, 1, 0), 1) }));
  world.addJoint(new HingeJoint({ bodyA: other, bodyB: weight, anchor: vec(1, 3, 0), axis: vec(0, 0, 1) }));
  world.addJoint(new DistanceJoint({ bodyA: other, anchorB: vec(0, 9, 0) }));
  const points = drawn(helper, colors.joint);
  for (const expected of [vec(1, 3, 0), vec(1, 3, 0.2), vec(0, 9, 0), other.position, weight.position]) {
    expect(Math.min(...points.map((point) => point.distanceTo(expected)))).toBeLessThan(1e-5);
  }
});

test('10,000 bodies of unlike sizes and hulls take a few draw calls, and no upload while they sleep', () => {
  const world = weightless();
  const corners = [vec(), vec(1, 0, 0), vec(0, 1, 0)];
  const bodies = Array.from({ length: 10_000 }, (_, index) => {
    const size = 0.2 + index / 20_000;
    const collider = [
      () => new BoxCollider({ size: vec(size, 1, 1) }),
      () => new CapsuleCollider({ radius: size, length: 0.3 }),
      () => new ConvexCollider({ points: [...corners, vec(0, 0, size)] }),
      () => new ConvexCollider({ points: [...corners, vec(0, 0, 1)] }),
    ][index % 4]();
    const position = vec(3 * (index % 100), 0, 3 * Math.floor(index / 100));
    return world.addBody(new Body({ position, colliders: [collider] }));
  });
  for (const body of bodies) body.sleep();
  const helper = new PhysicsHelper(world);
  expect(partsOf(helper).length).toBeLessThanOrEqual(5);
  const before = uploads(helper);
  run(world, 1);
  expect(uploads(helper)).toBe(before);
  bodies[9000].position.y = 1;
  expect(uploads(helper)).toBe(before + 1);
});

test('dispose frees every geometry and material', () => {
  const world = weightless();
  for (let index = 0; index < 200; index++) world.addBody(cube(1));
  const helper = new PhysicsHelper(world, { mode: 'solid', bounds: true });
  const held = new Set(partsOf(helper).flatMap(({ geometry, material }) => [geometry, material as never]));
  expect(held.size).toBe(6);
  for (const each of held) each.addEventListener('dispose', () => held.delete(each));
  helper.dispose();
  expect(held.size).toBe(0);
});

test('bad options are refused by name', () => {
  const world = weightless();
  expect(() => new PhysicsHelper({} as never)).toThrow(PhysicsError);
  expect(() => new PhysicsHelper(world, { mode: 'wire' as never })).toThrow(/mode must be one of "outline"/);
  expect(() => new PhysicsHelper(world, { opacity: 2 })).toThrow(RangeError);
  expect(() => new PhysicsHelper(world, { colors: { asleep: 0 } as never })).toThrow(/"sleeping".*"asleep"/);
});

test('a bundle has the helper only if it uses it', async () => {
  async function modulesFor(name: string) {
    const index = fileURLToPath(new URL('../../ts/index.ts', import.meta.url));
    const program = `import { ${name} } from ${JSON.stringify(index)}; console.log(${name});`;
    const result = await build({
      configFile: false,
      logLevel: 'silent',
      plugins: [
        {
          name: 'program',
          resolveId: (id) => (id === 'program' ? id : null),
          load: (id) => (id === 'program' ? program : null),
        },
      ],
      build: { write: false, minify: false, rollupOptions: { input: 'program', external: ['three'] } },
    });
    const [{ modules }] = (result as { output: [{ modules: object }] }).output;
    return Object.keys(modules).filter((id) => id.includes('/ts/debug/'));
  }
  expect(await modulesFor('World')).toEqual([]);
  expect(await modulesFor('PhysicsHelper')).not.toEqual([]);
});
