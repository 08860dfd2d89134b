// Each query against a scan of every collider and every triangle, in worlds that are edited and stepped at random.
import { Body, BoxCollider, HeightfieldCollider, MeshCollider, PlaneCollider, shapeCast, shapeDistance } from 'clatter';
import { Box3, Quaternion, TorusGeometry } from 'three';
import { describe, expect, it } from 'vitest';
import { pointAt, Random, reachAlong } from './random-shapes.js';
import { addStatic, expectNear, expectVector, vec, weightless } from './support.js';

const ROUNDS = 60;
const TOLERANCE = 2e-4;
const AXES = [vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, 1)];

function trianglesOf(collider) {
  const corners = collider.toGeometry().toNonIndexed().attributes.position;
  const corner = (index) => vec().fromBufferAttribute(corners, index);
  return Array.from({ length: corners.count / 3 }, (_, n) => ({ points: [0, 1, 2].map((k) => corner(3 * n + k)) }));
}

class Playground {
  world = weightless();
  /** The convex shapes that stand in for each piece of scenery. */
  pieces = new Map();

  constructor(seed, middle) {
    const random = (this.random = new Random(seed));
    this.place = (reach = 4) => random.vector(reach).add(middle);
    const heights = Array.from({ length: 7 }, () => Array.from({ length: 7 }, () => random.between(-0.5, 0.5)));
    const terrain = new HeightfieldCollider({ heights, cellSize: 3, thickness: 1e-6 });
    const ring = new MeshCollider({ geometry: new TorusGeometry(2, 0.5, 4, 8) });
    const plane = new PlaneCollider();
    const slab = new BoxCollider({ size: vec(200, 200, 200), offset: vec(0, -100, 0) });
    this.pieces.set(terrain, trianglesOf(terrain)).set(ring, trianglesOf(ring)).set(plane, [slab]);
    addStatic(this.world, terrain, vec(0, -8, 0).add(middle));
    addStatic(this.world, plane, vec(0, -10, 0).add(middle));
    addStatic(this.world, ring, middle).setPose(middle, random.rotation());
    this.bodies = Array.from({ length: 25 }, () => this.add());
  }

  add() {
    const { random } = this;
    const colliders = [random.collider(1, { collisionGroups: random.pick([1, 2, 3]) })];
    if (random.below(3) === 0) colliders.push(random.collider(1, { sensor: random.below(2) === 0 }));
    const type = random.pick(['static', 'kinematic', 'dynamic']);
    return this.world.addBody(new Body({ type, colliders, position: this.place(), quaternion: random.rotation() }));
  }

  edit() {
    const { random, world, bodies } = this;
    const index = random.below(bodies.length);
    const body = bodies[index];
    random.pick([
      () => (world.removeBody(body), (bodies[index] = this.add())),
      () => body.position.copy(this.place()),
      () => body.quaternion.copy(random.rotation()),
      () => body.velocity.copy(random.vector(2)),
      () => body.setType(random.pick(['static', 'kinematic', 'dynamic'])),
      () => (body.enabled = !body.enabled),
      () => body.colliders[0].offset.copy(random.vector(1)),
      () => body.sleep(),
      () => world.fixedStep(),
    ])();
  }

  /** Edits the world, and gives `check` random options and the colliders that they let through. */
  forEachRound(check) {
    const { random, world } = this;
    for (let round = 0; round < ROUNDS; round++) {
      for (let edit = 0; edit < 3; edit++) this.edit();
      const banned = random.pick(this.bodies);
      const options = {
        collidesWith: random.pick([1, 2, 3, 3]),
        includeSensors: random.below(2) === 0,
        exclude: [random.pick(this.bodies), random.pick(this.bodies)],
        filter: random.pick([undefined, (body) => body !== banned]),
      };
      const seen = world.bodies
        .filter((body) => body.enabled && !options.exclude.includes(body) && (options.filter?.(body) ?? true))
        .flatMap((body) => body.colliders.map((collider) => this.describe(body, collider)))
        .filter(
          ({ collider }) =>
            collider.collisionGroups & options.collidesWith && (options.includeSensors || !collider.sensor),
        );
      check({ shape: random.shape(), position: this.place(), quaternion: random.rotation() }, options, seen);
    }
  }

  describe(body, collider) {
    const pose = { position: vec().copy(body.position), quaternion: new Quaternion().copy(body.quaternion) };
    return { body, collider, pieces: (this.pieces.get(collider) ?? [collider]).map((shape) => ({ shape, ...pose })) };
  }
}

const least = ({ pieces }, measure) => Math.min(...pieces.map(measure));
const find = (hits, { body, collider }) => hits.find((hit) => hit.body === body && hit.collider === collider);

/** Checks a list of hits against how far each collider is, where `Infinity` is a miss. */
function expectHits(hits, seen, distanceTo) {
  const expected = seen
    .map((each) => ({ ...each, distance: least(each, distanceTo) }))
    .filter(({ distance }) => distance < Infinity);
  expect(hits.length).toBe(expected.length);
  for (const each of expected) {
    const hit = find(hits, each);
    expectNear(hit?.distance, each.distance, TOLERANCE / Math.min(1, hit?.slope ?? 1));
  }
  expect(hits.map((hit) => hit.distance)).toEqual(hits.map((hit) => hit.distance).sort((a, b) => a - b));
}

const withSlopes = (hits, direction) => hits.map((hit) => ({ ...hit, slope: Math.abs(hit.normal.dot(direction)) }));

describe.each([
  ['at the origin', vec()],
  ['100 km out', vec(1e5, -1e5, 1e5)],
])('in a random world %s', (_, middle) => {
  it('shape casts find what a scan finds', () => {
    const playground = new Playground(1, middle);
    const { world, random } = playground;
    playground.forEachRound((placed, filter, seen) => {
      const direction = random.direction();
      const options = { ...filter, quaternion: placed.quaternion, maxDistance: random.pick([2, 30]) };
      const hits = world.castShapeAll(placed.shape, placed.position, direction, options);
      expectHits(
        withSlopes(hits, direction),
        seen,
        (piece) => shapeCast(placed, piece, direction, { maxDistance: options.maxDistance })?.distance ?? Infinity,
      );
      expect(world.castShape(placed.shape, placed.position, direction, options)?.collider).toBe(hits[0]?.collider);
    });
  });

  it('rays, one or many, find what a scan with a point finds', () => {
    const playground = new Playground(2, middle);
    const { world, random } = playground;
    playground.forEachRound(({ position }, filter, seen) => {
      const direction = random.direction();
      const options = { ...filter, maxDistance: 30 };
      const hits = world.castRayAll(position, direction, options);
      expectHits(
        withSlopes(hits, direction),
        seen,
        (piece) =>
          shapeCast(pointAt(position), piece, direction, { maxDistance: options.maxDistance })?.distance ?? Infinity,
      );
      expect(world.castRay(position, direction, options)?.distance).toBe(hits[0]?.distance);
      if (options.filter) return;
      const results = { distances: new Float64Array(1), colliders: [] };
      world.castRays(new Float64Array(position), new Float64Array(direction), results, options);
      expect(results.distances[0]).toBe(hits[0]?.distance ?? Infinity);
      expect(results.colliders[0]).toBe(hits[0]?.collider);
    });
  });

  it('overlaps find what a scan finds', () => {
    const playground = new Playground(3, middle);
    playground.forEachRound((placed, filter, seen) => {
      const hits = playground.world.overlap(placed.shape, placed.position, {
        ...filter,
        quaternion: placed.quaternion,
      });
      const expected = seen.filter((each) => least(each, (piece) => shapeDistance(placed, piece).distance) <= 0);
      expect(hits.length).toBe(expected.length);
      expect(expected.every((each) => find(hits, each))).toBe(true);
    });
  });

  it('the closest point is the one that a scan finds', () => {
    const playground = new Playground(4, middle);
    playground.forEachRound((_, options, seen) => {
      const position = playground.place(12);
      const hit = playground.world.closestPoint(position, options);
      const distances = seen.map((each) => least(each, (piece) => shapeDistance(pointAt(position), piece).distance));
      expectNear(hit.distance, Math.max(Math.min(...distances), 0), TOLERANCE);
      expectVector(hit.point.addScaledVector(hit.normal, hit.distance), position, TOLERANCE);
    });
  });

  it('bounds are tight, and a box finds those that it overlaps', () => {
    const playground = new Playground(5, middle);
    const boundsOf = ({ pieces: [piece] }) =>
      new Box3(
        vec(...AXES.map((axis) => -reachAlong(piece, axis.clone().negate()))),
        vec(...AXES.map((axis) => reachAlong(piece, axis))),
      );
    const isConvex = ({ collider }) => !playground.pieces.has(collider);
    playground.forEachRound(({ position }, options, seen) => {
      const box = new Box3().setFromPoints([position, playground.place()]);
      const hits = playground.world.overlapBounds(box, options).filter(isConvex);
      const expected = seen.filter(isConvex).filter((each) => boundsOf(each).intersectsBox(box));
      expect(hits.length).toBe(expected.length);
      expect(expected.every((each) => find(hits, each))).toBe(true);

      const body = playground.random.pick(playground.bodies);
      const { min, max } = body.colliders.reduce(
        (all, collider) => all.union(boundsOf(playground.describe(body, collider))),
        new Box3(),
      );
      expectVector(body.getBounds().min, min, TOLERANCE);
      expectVector(body.getBounds().max, max, TOLERANCE);
    });
  });
});
