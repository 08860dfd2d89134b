// The call itself: its frame, options, errors and baking.
import { readFileSync } from 'node:fs';
import { Body, ConvexCollider, InvalidMeshError, MeshCollider, PhysicsError } from 'clatter';
import { decompose, useConcaveWasm, type BakedHull } from 'clatter/concave';
import { BoxGeometry, BufferGeometry, Group, InstancedMesh, Mesh, PlaneGeometry, Raycaster } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { describe, expect, test } from 'vitest';
import { block, chair, mug, torus } from '../../bench/concave/models.js';
import { DOWN, expectAll, expectNear, expectVector, geometryOf, makeWorld, turn, vec } from '../api/support.js';
import { optionWarnings } from '../warnings.js';
import { decomposeWithin, expectHonest, spelled } from './support.js';

test('the hulls are where an object is drawn, through a hierarchy that scales and mirrors', () => {
  const part = new Mesh(chair());
  part.position.set(0.3, 0.1, 0);
  part.rotation.set(0.2, 0.4, 0);
  const object = new Group().add(part, new Mesh(block(0.3, 0.3, 0.3, -0.4, 0, 0)));
  object.scale.set(-2, 1, 1.5);
  object.position.set(5, 1, 2);
  object.rotation.y = 1;
  const world = makeWorld();
  world.addBody(object, { collider: decompose(object) });
  object.updateMatrixWorld(true);

  let hits = 0;
  for (let ray = 0; ray < 400; ray++) {
    const origin = vec(3.5 + 0.151 * (ray % 20), 5, 0.5 + 0.151 * Math.floor(ray / 20));
    const [drawn] = new Raycaster(origin, DOWN).intersectObject(object);
    const hit = world.castRay(origin, DOWN);
    expect(!hit).toBe(!drawn);
    if (drawn) expectNear(hit!.distance, drawn.distance, 1e-4);
    if (drawn) hits++;
  }
  expect(hits).toBeGreaterThan(30);
});

test('a finer tolerance takes more hulls', () => {
  const [coarse, usual, fine] = [0.1, 0.03, 0.008].map((tolerance) => decomposeWithin(torus(), { tolerance }).length);
  expect(coarse).toBeLessThan(usual);
  expect(usual).toBeLessThan(fine);
});

describe('maxHulls wins over the tolerance, and the error says by how much:', () => {
  const pebbles = Array.from({ length: 60 }, (_, at) => block(0.1, 0.1, 0.1, at % 4, (at >> 2) % 4, at >> 4));

  test.each([
    ['a ring in 1', torus(), 1],
    ['a ring in 4', torus(), 4],
    ['a mug in 8', mug(), 8],
    ['a chair in 3', chair(), 3],
    ['60 pebbles in 5', mergeGeometries(pebbles), 5],
  ])('%s', (_, geometry, maxHulls) => {
    const hulls = decompose(geometry, { maxHulls });
    expect(hulls.length).toBeLessThanOrEqual(maxHulls);
    expect(hulls.error).toBeGreaterThan(0.035);
    expectHonest(geometry, hulls);
  });

  test('a tolerance of 0 uses them all', () => {
    const hulls = decompose(torus(), { tolerance: 0, maxHulls: 16 });
    expect(hulls).toHaveLength(16);
    expect(hulls.error).toBeLessThan(decompose(torus()).error);
    expectHonest(torus(), hulls);
  });
});

test("every hull gets the colliders' options", () => {
  const [offset, rotation] = [vec(1, 2, 3), turn(vec(0, 1, 0), 1)];
  const hulls = decompose(chair(), { friction: 0.9, collisionGroups: 4, offset, rotation, userData: { wood: true } });
  for (const hull of hulls) {
    expect([hull.friction, hull.collisionGroups, hull.userData]).toEqual([0.9, 4, { wood: true }]);
    expectVector(hull.offset, offset);
    expectNear(hull.rotation.angleTo(rotation), 0, 1e-6);
  }
});

test('a model far from its origin turns about that origin', () => {
  const [hull] = decompose(block(1, 1, 1, 1000, 0, 0), { rotation: turn(vec(0, 0, 1), Math.PI / 2) });
  expectVector(hull.massProperties()!.centerOfMass, vec(0, 1000, 0), 1e-3);
});

test('the same model gives the same hulls, whatever came between', () => {
  const first = JSON.stringify(decompose(torus()));
  decompose(chair());
  expect(JSON.stringify(decompose(torus()))).toBe(first);
});

test('the result is an array, whose error cannot be written', () => {
  const hulls = decompose(new BoxGeometry());
  expect(Object.keys(hulls)).toEqual(['0']);
  expect(() => Object.assign(hulls, { error: 0 })).toThrow(TypeError);
});

test.each([0, 1000])('JSON of a model %d m from its origin loads with the main entry point alone', (distance) => {
  const hulls = decompose(torus().translate(distance, 0, 0), { rotation: turn(vec(1, 0, 0), 1) });
  const loaded = (JSON.parse(JSON.stringify(hulls)) as BakedHull[]).map((hull) => new ConvexCollider(hull));
  expect(loaded.map(({ vertices }) => spelled(vertices))).toEqual(hulls.map(({ vertices }) => spelled(vertices)));
  const [before, after] = [hulls, loaded].map((colliders) => new Body({ colliders }).massProperties!);
  expectNear(after.mass / before.mass, 1, 1e-6);
  expectVector(after.centerOfMass, before.centerOfMass);
});

test('equal hulls in one world keep their own densities', () => {
  const { vertices: points } = ConvexCollider.fromGeometry(new BoxGeometry());
  const colliders = [1, 0.25].map((densityScale) => new ConvexCollider({ points, densityScale }));
  const world = makeWorld();
  for (const collider of colliders) world.addBody(new Body({ colliders: [collider] }));
  const masses = colliders.map((collider) => collider.massProperties({ density: 8 })!.mass);
  expectAll(masses, [8, 2], 1e-9);
  expect(() => new ConvexCollider({ points, densityScale: 0 })).toThrow(/densityScale must be a number from/);
});

test('a module that was compiled ahead gives the same hulls', () => {
  const embedded = JSON.stringify(decompose(torus()));
  useConcaveWasm(new WebAssembly.Module(readFileSync(new URL('../../dist/concave.wasm', import.meta.url))));
  expect(JSON.stringify(decompose(torus()))).toBe(embedded);
});

describe('mistakes:', () => {
  const box = new BoxGeometry();
  const crowd = new InstancedMesh(new PlaneGeometry(1, 1, 100, 100), undefined, 51);

  test.each([
    [() => decompose(undefined as never), InvalidMeshError, /decompose: geometry must be a BufferGeometry or/],
    [() => decompose(new Group()), InvalidMeshError, /no triangle with any area. Pass/],
    [() => decompose(new BufferGeometry()), InvalidMeshError, /no triangle with any area/],
    [() => decompose(geometryOf([0, 0, 0, 1, 1, 1, 2, 2, 2])), InvalidMeshError, /no triangle with any area/],
    [() => decompose(geometryOf([0, 0, 0, 1, NaN, 1, 2, 0, 2])), InvalidMeshError, /vertex 1 is at/],
    [() => decompose(crowd), RangeError, /1020000 triangles, and the limit is 1000000. Simplify/],
    [() => decompose(box, 0.1 as never), PhysicsError, /decompose: options must be an object/],
    [() => decompose(box, { tolerance: -1 }), RangeError, /decompose: tolerance must be/],
    [() => decompose(box, { tolerance: NaN }), RangeError, /decompose: tolerance must be/],
    [() => decompose(box, { maxHulls: 0 }), RangeError, /maxHulls must be a whole number from 1 to 1024/],
    [() => decompose(box, { maxHulls: 2.5 }), RangeError, /maxHulls must be a whole number/],
    [() => decompose(box, { friction: -1 }), RangeError, /decompose: friction must be/],
    [() => useConcaveWasm({} as never), PhysicsError, /module must be .* 'clatter\/concave.wasm'/],
  ])('refusal %# names its cause', (call, Kind, message) => {
    expect(call).toThrow(Kind);
    expect(call).toThrow(message);
  });

  test('an unknown option draws one warning', () => {
    decompose(box, { maxHull: 3 } as never);
    expect(optionWarnings.splice(0)).toEqual([expect.stringMatching(/decompose: .*"maxHull".*"maxHulls"/)]);
  });

  test('a mesh on a dynamic body is pointed here', () => {
    expect(() => new Body({ colliders: [new MeshCollider({ geometry: box })] })).toThrow("'clatter/concave'");
  });
});
