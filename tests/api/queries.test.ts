import {
  Body,
  BoxCollider,
  CapsuleCollider,
  ConeCollider,
  CylinderCollider,
  EulerError,
  HeightfieldCollider,
  MeshCollider,
  PlaneCollider,
  SphereCollider,
  clipVelocity,
  shapeCast,
  shapeDistance,
  shapeManifold,
  shapeTimeOfImpact,
  solvePlanes,
} from 'clatter';
import { Box3, BoxGeometry, Raycaster } from 'three';
import { describe, expect, it } from 'vitest';
import { FLOORS, flatTerrain } from './floors.js';
import {
  addFloor,
  addStatic,
  ball,
  boxMesh,
  cube,
  DOWN,
  expectNear,
  expectVector,
  makeWorld,
  turn,
  vec,
  weightless,
} from './support.js';

const UP = vec(0, 1, 0);
const sphere = new SphereCollider({ radius: 0.5 });
const box = new BoxCollider({ size: vec(1, 1, 1) });

/** Each reaches 0.5 m below its origin. */
const SHAPES = Object.entries({
  sphere,
  box,
  capsule: new CapsuleCollider({ radius: 0.25, length: 0.5 }),
  cylinder: new CylinderCollider({ radius: 0.4, height: 1 }),
  barrel: new CylinderCollider({ radius: 0.5, height: 1, rotation: turn(vec(1, 0, 0), Math.PI / 2) }),
  cone: new ConeCollider({ radius: 0.4, height: 1 }),
  'rounded triangle': { points: [vec(0, -0.4, 0), vec(1, -0.4, 0), vec(0, -0.4, 1)], radius: 0.1 },
});

describe.each(Object.entries(FLOORS))('over %s', (_, addGround) => {
  it.each(SHAPES)('a %s lands with an exact normal, slides without catching, and lifts off', (_, shape) => {
    const world = makeWorld();
    addGround(world);
    for (const height of [0.5, 0.7, 3, 1000]) {
      const hit = world.castShape(shape, vec(0.3, height, 0), DOWN);
      expectNear(hit?.distance, height - 0.5, 1e-4);
      expectNear(hit.point.y, 0, 1e-5);
      expectVector(hit.normal, UP);
    }
    for (const height of [0.5, 0.5001]) {
      for (const direction of [vec(1, 0, 0), vec(-3, 0, 1), UP]) {
        expect(world.castShape(shape, vec(0.3, height, 0), direction)).toBeUndefined();
      }
    }
    expect(world.overlap(shape, vec(0.3, 0.5, 0))).not.toEqual([]);
    expect(world.overlap(shape, vec(0.3, 0.5002, 0))).toEqual([]);
  });

  it.each(SHAPES)('a %s that starts sunk hits at once, whichever way it goes', (_, shape) => {
    const world = makeWorld();
    addGround(world);
    for (const direction of [UP, DOWN, vec(1, 0, 0)]) {
      const hit = world.castShape(shape, vec(0.3, 0.45, 0.1), direction);
      expect(hit?.distance).toBe(0);
      expectVector(hit.normal, UP, 1e-5);
    }
  });

  it('a point does not slip through a seam', () => {
    const world = makeWorld();
    addGround(world);
    expectNear(world.castShape({ points: [vec()] }, vec(0, 2, 0), DOWN)?.distance, 2, 1e-5);
  });

  it('the closest point is straight below', () => {
    const world = makeWorld();
    addGround(world);
    expectVector(world.closestPoint(vec(1.3, 50, 2))?.point, vec(1.3, 0, 2), 1e-5);
    expect(world.closestPoint(vec(1.3, 50, 2), { maxDistance: 49.9 })).toBeUndefined();
  });
});

describe('terrain', () => {
  it('is overlapped by a shape that is anywhere under it, and is met only from above', () => {
    const world = makeWorld();
    addStatic(world, flatTerrain(3));
    expect([0.6, -2, -3.6, -5000].map((y) => world.overlap(sphere, vec(0.2, y, 0)).length)).toEqual([0, 1, 1, 1]);
    expect([10.4, 10.6].map((x) => world.overlap(sphere, vec(x, -50, 0)).length)).toEqual([1, 0]);
    expect(world.castShape(sphere, vec(0.2, -2, 0), UP)?.distance).toBe(0);
    expect(world.closestPoint(vec(0.2, -2, 0))?.distance).toBe(0);
    expect(world.castShape(sphere, vec(0.2, -5, 0), UP)).toBeUndefined();
  });

  it('is met at a far hill, by a cast from beyond its edge', () => {
    const world = makeWorld();
    const heights = Array.from({ length: 201 }, () =>
      Array.from({ length: 201 }, (_, column) => Math.max(column - 190, 0)),
    );
    addStatic(world, new HeightfieldCollider({ heights, cellSize: 1 }));
    const hit = world.castShape(sphere, vec(-1000, 2, 0.3), vec(1, 0, 0));
    expectNear(hit?.distance, 1092 - Math.SQRT1_2, 2e-4);
    expectVector(hit.normal, vec(-1, 1, 0).normalize());
  });
});

describe('a cast', () => {
  it('runs along the side of a cylinder that it is just clear of', () => {
    const world = makeWorld();
    addStatic(world, new CylinderCollider({ radius: 1, height: 40 }));
    for (const [, shape] of SHAPES.slice(0, 4)) {
      const side = vec(0.6, 0, 0.8);
      const start = side.clone().multiplyScalar(5).setY(15);
      start.addScaledVector(side, 0.001 - world.castShape(shape, start, side.clone().negate()).distance);
      expect(world.castShape(shape, start, DOWN)).toBeUndefined();
    }
  });

  it('from a thousand kilometres lands on the surface', () => {
    const world = makeWorld();
    addStatic(world, sphere);
    expectVector(world.castShape(sphere, vec(-1e6, 0.6, 0), vec(1, 0, 0))?.point, vec(-0.4, 0.3, 0), 1e-4);
  });

  it('takes a cloud that is given in world coordinates', () => {
    const world = makeWorld();
    addStatic(world, box, vec(1e5, 0, 0));
    const points = [vec(1e5 - 3, 0, 0), vec(1e5 - 2.123, 0.1, 0)];
    expectNear(world.castShape({ points, radius: 0.1 }, vec(), vec(1, 0, 0))?.distance, 1.523, 1e-5);
  });
});

describe('castRays', () => {
  it('fills the arrays that it is given, misses included', () => {
    const world = makeWorld();
    const [floor, lid] = [addFloor(world), addStatic(world, box, vec(0, 1, 0))];
    const ones = (length) => new Float32Array(length).fill(1);
    const results = { distances: ones(3), points: ones(9), normals: ones(9), bodies: [lid, lid, lid] };
    const origins = new Float32Array([0, 2, 0, 0, 2, 0, 4, 3, 0]);
    expect(world.castRays(origins, new Float32Array([0, -5, 0, 0, 1, 0, 0, -1, 0]), results, { exclude: lid })).toBe(2);
    const near = (values) => values.map((value) => expect.closeTo(value, 5));
    expect([...results.distances]).toEqual(near([2, Infinity, 3]));
    expect([...results.points]).toEqual(near([0, 0, 0, 0, 0, 0, 4, 0, 0]));
    expect([...results.normals]).toEqual(near([0, 1, 0, 0, 0, 0, 0, 1, 0]));
    expect(results.bodies.map((body) => body && body === floor)).toEqual([true, undefined, true]);
  });
});

describe('a filter', () => {
  it('may read and push the body that it is asked about', () => {
    const world = weightless();
    const body = world.addBody(ball(0.5, { mass: 1, position: vec(1, 0, 0) }));
    const filter = (found) => (found.applyImpulse(vec(5 * found.position.x, 0, 0)), true);
    expect(world.overlap(new SphereCollider({ radius: 3 }), vec(), { filter })).toHaveLength(1);
    expectNear(body.velocity.x, 5, 1e-5);
  });

  it('may query, remove what is yet to come, throw, and dispose of the world', () => {
    const world = weightless();
    const bodies = [2, 4, 6].map((x) => world.addBody(cube(1, { position: vec(x) })));
    const cast = (filter) => world.castShapeAll(sphere, vec(), vec(1), { filter }).map((hit) => hit.distance);
    expect(cast((body) => (world.removeBody(bodies[1]), world.overlap(box, body.position).length === 1))).toEqual([
      1, 5,
    ]);
    expect(() => cast(() => expect.unreachable('mine'))).toThrow('mine');
    expect(cast(() => (world.dispose(), true))).toEqual([1]);
    expect([cast(undefined), world.overlap(box, vec(2)), world.closestPoint(vec())]).toEqual([[], [], undefined]);
  });
});

describe('game code', () => {
  it('shoots past the player, and what a guard holds', () => {
    const world = weightless();
    const [player, lantern] = [0, 1].map((x) => world.addBody(ball(0.3, { position: vec(x) })));
    world.addBody(cube(1, { type: 'kinematic', position: vec(3) }));
    const target = world.addBody(cube(1, { mass: 1, position: vec(6) }));
    const aim = vec(1);
    const filter = (body) => body.type !== 'kinematic';
    const hit = world.castRay(vec(), aim, {
      maxDistance: 100,
      collidesWith: 0b0001,
      exclude: [player, lantern],
      filter,
    });
    hit.body.applyImpulse(aim.clone().multiplyScalar(5), hit.point);
    expect([hit.collider.shape, hit.distance, target.velocity.x]).toEqual(['box', 5.5, 5]);
    expect(world.castRayAll(vec(), aim, { maxDistance: 50 }).map(({ distance }) => distance)).toEqual([
      0,
      expect.closeTo(0.7),
      2.5,
      5.5,
    ]);
  });

  it('picks what is drawn', () => {
    const world = makeWorld();
    const mesh = boxMesh();
    const body = world.addBody(mesh, { collider: 'box' });
    const found = new Raycaster(vec(0, 5, 0), DOWN).intersectObjects([mesh]).find(({ object }) => world.bodyOf(object));
    expect(world.bodyOf(found.object, found.instanceId)).toBe(body);
  });

  it('feels for the ground, and for what is ahead', () => {
    const world = makeWorld();
    const [floor, wall] = [addFloor(world), addStatic(world, box, vec(1, 0.5, 0))];
    const shape = new CapsuleCollider({ radius: 0.35, length: 0.9 });
    const character = world.addBody(new Body({ type: 'kinematic', colliders: [shape], position: vec(0, 0.8, 0) }));
    const feel = (direction) =>
      world.castShape(shape, character.position, direction, { maxDistance: 0.3, exclude: character });
    expect(feel(DOWN).body).toBe(floor);
    expect(feel(vec(1)).body).toBe(wall);
    expect(feel(vec(-1))).toBeUndefined();
  });

  it('finds each collider of a body that is caught in a blast', () => {
    const world = makeWorld();
    const body = world.addBody(new Body({ colliders: [sphere, box], position: vec(3.4) }));
    const caught = world.overlap(new SphereCollider({ radius: 3 }), vec());
    expect(caught.map((hit) => [hit.body === body, hit.collider.shape])).toEqual([
      [true, 'sphere'],
      [true, 'box'],
    ]);
  });

  it('takes an endless box for everything, and an empty one for nothing', () => {
    const world = makeWorld();
    addFloor(world);
    expect(world.overlapBounds(new Box3(vec().addScalar(-Infinity), vec().addScalar(Infinity)))).toHaveLength(1);
    expect(world.overlapBounds(new Box3())).toEqual([]);
    expect(
      world
        .addBody(new Body({ type: 'static' }))
        .getBounds()
        .isEmpty(),
    ).toBe(true);
  });
});

describe('bad input', () => {
  const floats = (...values) => new Float32Array(values);
  const results = { distances: floats(7, 7) };
  const placed = { shape: box };
  it.each([
    [
      (world) => world.castShape(new PlaneCollider(), vec(), DOWN),
      EulerError,
      /castShape: shape must be convex, but is a plane/,
    ],
    [(world) => world.overlap(flatTerrain(), vec()), EulerError, /overlap: shape must be convex/],
    [
      (world) => world.castShapeAll(new MeshCollider({ geometry: new BoxGeometry() }), vec(), DOWN),
      EulerError,
      /is a mesh/,
    ],
    [(world) => world.castShape('box', vec(), DOWN), EulerError, /shape must be a Collider/],
    [(world) => world.castShape(box, vec(), vec()), EulerError, /direction must be longer than zero/],
    [(world) => world.castShape(box, vec(NaN), DOWN), EulerError, /position must be finite/],
    [(world) => world.castShape(box, vec(), DOWN, { maxDistance: -1 }), RangeError, /maxDistance/],
    [(world) => world.overlap(box, vec(), { quaternion: { x: 0, y: 0, z: 0, w: 0 } }), EulerError, /quaternion/],
    [(world) => world.overlap(box, vec(), null), EulerError, /options must be an object/],
    [(world) => world.overlap(box, vec(), { exclude: [world.bodies[0], {}] }), EulerError, /exclude must be a Body/],
    [(world) => world.overlap({ points: [] }, vec()), EulerError, /at least one point/],
    [(world) => world.overlap({ points: [vec(Infinity)] }, vec()), EulerError, /each point/],
    [(world) => world.overlap({ points: [vec()], radius: -1 }, vec()), RangeError, /radius/],
    [(world) => world.overlapBounds([0, 0, 0, 1, 1, 1]), EulerError, /Box3/],
    [(world) => world.overlapBounds(new Box3(vec(NaN), vec())), EulerError, /corners/],
    [(world) => world.closestPoint(undefined), EulerError, /closestPoint: position/],
    [(world) => world.castMover(box, vec(), vec(NaN)), EulerError, /translation/],
    [(world) => world.explode(vec(), { radius: 1 }), RangeError, /impulsePerArea/],
    [(world) => world.explode(vec(), { radius: NaN, impulsePerArea: 1 }), RangeError, /radius/],
    [(world) => world.bodies[0].applyWind(vec(1), { drag: -1 }), RangeError, /drag/],
    [(world) => world.castRays([0, 0, 0], floats(0, 1, 0), results), EulerError, /origins must be a Float32Array/],
    [(world) => world.castRays(floats(0, 0), floats(0, 1, 0), results), RangeError, /origins holds 2/],
    [
      (world) => world.castRays(floats(0, 0, 0), floats(0, 1, 0), { distances: floats() }),
      RangeError,
      /distances holds 0/,
    ],
    [
      (world) => world.castRays(new Float32Array(6), floats(0, 1, 0, 0, 0, 0), results),
      EulerError,
      /direction 1 must be longer/,
    ],
    [(world) => world.castRays(floats(NaN, 0, 0), floats(0, 1, 0), results), EulerError, /origin 0 must be finite/],
    [(world) => world.castRays(floats(), floats(), results, { filter: () => true }), EulerError, /filter/],
    [() => cube(1).getBounds(), EulerError, /in no world/],
    [() => cube(1).applyWind(vec(1)), EulerError, /in no world/],
    [() => shapeDistance(placed, undefined), EulerError, /shapeDistance: b.shape/],
    [() => shapeCast(placed, placed, vec()), EulerError, /shapeCast: direction/],
    [() => shapeTimeOfImpact({ ...placed, endPosition: vec(NaN) }, placed), EulerError, /a.endPosition/],
    [() => shapeManifold({ shape: { points: [vec()] } }, placed), EulerError, /a.shape must be a Collider/],
    [() => solvePlanes(vec(), [{ normal: UP }]), RangeError, /depth/],
    [() => clipVelocity(vec(), [null]), EulerError, /normal/],
  ])('%s is refused, and the world still answers', (call, type, message) => {
    const world = makeWorld();
    addFloor(world);
    expect(() => call(world)).toThrow(type);
    expect(() => call(world)).toThrow(message);
    expect([...results.distances]).toEqual([7, 7]);
    world.fixedStep();
    expectNear(world.castShape(box, vec(0, 2, 0), DOWN)?.distance, 1.5, 1e-6);
  });

  it('at the edges of what is allowed gives finite answers', () => {
    const world = makeWorld();
    for (const addGround of Object.values(FLOORS)) addGround(world);
    const shapes = [1e-6, 1e7].flatMap((size) => [
      new SphereCollider({ radius: size }),
      new ConeCollider({ radius: size, height: 1 }),
      { points: [vec(size), vec(size)] },
    ]);
    for (const shape of shapes) {
      for (const position of [vec(), vec(0, 1e9, 0), vec(-1e9, 1e9, 1e9)]) {
        const direction = vec(0, -1, 0).sub(position).multiplyScalar(1e-200);
        const hits = [
          ...world.castShapeAll(shape, position, direction),
          world.closestPoint(position),
          shapeDistance({ shape, position }, { shape }),
        ];
        expect(
          hits.flatMap(({ distance, point, normal }) => [distance, ...point, ...normal]).every(Number.isFinite),
        ).toBe(true);
      }
    }
  });
});
