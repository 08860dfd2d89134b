// What comes back for each kind of model.
import { Body, MassProperties } from 'clatter';
import { decompose } from 'clatter/concave';
import {
  BoxGeometry,
  ConeGeometry,
  CylinderGeometry,
  ExtrudeGeometry,
  IcosahedronGeometry,
  PlaneGeometry,
  Shape,
  SphereGeometry,
  Vector2,
  Vector3,
  type BufferGeometry,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { describe, expect, test } from 'vitest';
import { sampleError, trianglesOf } from '../../bench/concave/error.js';
import { block, bowl, chair, knot, lathe, mug, torus } from '../../bench/concave/models.js';
import { expectNear, expectVector, geometryOf, openBox } from '../api/support.js';
import { cornersOf, decomposeWithin, expectHonest, longestSide, spelled, verticesOf } from './support.js';

const askew = (geometry: BufferGeometry) => geometry.rotateX(0.5).rotateY(0.9).rotateZ(0.3);

function letterL() {
  const outline = [0, 0, 2, 0, 2, 1, 1, 1, 1, 3, 0, 3];
  const points = Array.from({ length: 6 }, (_, index) => new Vector2().fromArray(outline, 2 * index));
  return new ExtrudeGeometry(new Shape(points), { depth: 1, bevelEnabled: false });
}

describe('a convex piece comes back exactly:', () => {
  test.each([
    ['a box', new BoxGeometry(1, 2, 3)],
    ['a turned box', askew(new BoxGeometry(1, 2, 3))],
    ['a thin plate', new BoxGeometry(1, 0.001, 1)],
    ['an icosahedron', new IcosahedronGeometry(1, 1)],
    ['a sphere of 114 corners', new SphereGeometry(1, 16, 8)],
  ])('%s', (_, geometry) => {
    const hulls = decompose(geometry);
    expect(hulls.map(({ vertices }) => spelled(vertices))).toEqual([spelled(verticesOf(geometry))]);
    expect(hulls.error).toBeLessThan(1e-4);
    expect(hulls[0].densityScale).toBe(1);
  });

  test.each([
    ['a box with divided faces', askew(new BoxGeometry(1, 2, 3, 5, 6, 7)), 8],
    ['a cylinder', new CylinderGeometry(1, 1, 1, 32), 64],
    ['a cone', new ConeGeometry(1, 2, 20), 21],
    ['a leg without its ends', new CylinderGeometry(0.03, 0.03, 1, 8, 1, true), 16],
  ])('%s', (_, geometry, corners) => {
    expect(decompose(geometry).map(({ vertices }) => vertices.length)).toEqual([corners]);
  });

  test('each of the boxes of a chair', () => {
    const hulls = decompose(chair());
    expect(hulls.map(({ vertices }) => vertices.length)).toEqual(Array(9).fill(8));
    expect(spelled(hulls.flatMap(({ vertices }) => vertices))).toEqual(spelled(verticesOf(chair())));
  });

  test('a box beside a ring', () => {
    const box = block(0.2, 0.2, 0.2, 0.7, 0, 0);
    const hulls = decompose(mergeGeometries([torus(), box]));
    expect(hulls.map(({ vertices }) => spelled(vertices))).toContainEqual(spelled(verticesOf(box)));
  });

  test('but not one that is inside another', () => {
    expect(decompose(mergeGeometries([block(0.2, 0.2, 0.2), block(1, 1, 1)]))).toHaveLength(1);
  });
});

test('a fine sphere is one hull, which weighs what the sphere does', () => {
  const sphere = new SphereGeometry(1, 48, 24);
  const hulls = decomposeWithin(sphere);
  expect(hulls).toHaveLength(1);
  expectNear(hulls[0].massProperties()!.mass / MassProperties.fromMesh(sphere).mass, 1, 1e-3);
});

test('an L is two boxes, however it is turned', () => {
  for (const geometry of [letterL(), askew(letterL())]) {
    const hulls = decomposeWithin(geometry);
    expect(hulls).toHaveLength(2);
    expect(hulls.error).toBeLessThan(1e-3);
  }
});

describe.each([
  ['a bowl', bowl(), 45],
  ['a mug', mug(), 45],
  ['a ring', torus(), 14],
  ['a knot', knot(2000), 32],
])('%s', (_, geometry, most) => {
  const hulls = decompose(geometry);
  const size = longestSide(geometry);

  test('is within the tolerance in few hulls, and the error is not overstated', () => {
    expect(hulls.length).toBeLessThanOrEqual(most);
    expect(hulls.error).toBeLessThanOrEqual(0.025 * size * (1 + 1e-9));
    expect(expectHonest(geometry, hulls)).toBeGreaterThan(0.8 * hulls.error);
  });

  test('has hulls of few corners, and no slivers', () => {
    for (const { vertices, faces } of hulls) {
      const widths = faces.map(({ normal, distance }) => distance - Math.min(...vertices.map((v) => v.dot(normal))));
      expect(vertices.length).toBeLessThanOrEqual(48);
      expect(Math.min(...widths)).toBeGreaterThan(0.01 * size);
    }
  });
});

test('the corners of a thin wall lie on its surface', () => {
  const triangles = trianglesOf(bowl());
  const distanceOf = (point: Vector3) =>
    Math.min(...triangles.map((triangle) => triangle.closestPointToPoint(point, new Vector3()).distanceTo(point)));
  const corners = decompose(bowl()).flatMap(({ vertices }) => vertices);
  expect(corners.filter((corner) => distanceOf(corner) < 1e-5).length).toBeGreaterThan(0.95 * corners.length);
});

test('a flat bottom stays flat, and as wide', () => {
  // prettier-ignore
  const vase = lathe([[0, 0], [0.2, 0], [0.4, 0.1], [0.5, 0.3], [0.4, 0.5], [0.1, 0.7], [0.2, 1], [0, 1]], 96);
  const corners = decomposeWithin(vase).flatMap(({ vertices }) => vertices);
  const base = corners.filter(({ y }) => Math.abs(y) < 1e-6);
  expect(Math.min(...corners.map(({ y }) => y))).toBeGreaterThan(-1e-6);
  for (let angle = 0; angle < 6.3; angle += 0.1) {
    expect(Math.max(...base.map(({ x, z }) => x * Math.cos(angle) + z * Math.sin(angle)))).toBeGreaterThan(0.17);
  }
});

describe('the hulls weigh what the model does:', () => {
  test.each([
    ['a bowl', bowl()],
    ['a knot', knot(2000)],
  ])('%s', (_, geometry) => {
    const [model, body] = [MassProperties.fromMesh(geometry), new Body({ colliders: decompose(geometry) })];
    expectNear(body.massProperties!.mass / model.mass, 1, 0.02);
    expectVector(body.massProperties!.centerOfMass, model.centerOfMass, 0.01 * longestSide(geometry));
  });

  test('boxes that overlap count once', () => {
    const colliders = decompose(mergeGeometries([block(2, 1, 1), block(1, 0.9, 2)]));
    expectNear(new Body({ colliders, density: 1 }).massProperties!.mass, 2.9, 0.05);
  });
});

describe('it takes', () => {
  const ring = () => torus().toNonIndexed();
  const coordinatesOf = (geometry: BufferGeometry) => [...geometry.attributes.position.array];

  test.each([
    ['inside out', () => torus().scale(-1, 1, 1)],
    ['unwelded', ring],
    ['with two sides', () => mergeGeometries([torus(), torus().scale(1, 1, -1)])],
    ['with degenerate triangles', () => geometryOf([...coordinatesOf(ring()), 0, 0, 0, 0, 0, 0, 9, 9, 9])],
    ['with missing triangles', () => geometryOf(coordinatesOf(ring()).filter((_, at) => Math.floor(at / 9) % 97))],
    ['with cracks', () => geometryOf(coordinatesOf(ring()).map((value, at) => value + 1e-3 * Math.sin(at * at)))],
    [
      'with mixed winding',
      () => torus().setIndex(trianglesIn(torus()).flatMap((corners, face) => (face % 3 ? corners : corners.reverse()))),
    ],
  ])('a ring that is %s', (_, make) => {
    const hulls = decompose(make());
    expect(hulls.length).toBeLessThanOrEqual(14);
    expect(hulls.error).toBeLessThan(0.032);
    // It is measured against the sound ring, from which the cracked one strays by up to 2 mm.
    const { outside, uncovered } = sampleError(torus(), cornersOf(hulls), 2000);
    expect(Math.max(outside, uncovered)).toBeLessThan(hulls.error + 2e-3);
    const mass = new Body({ colliders: hulls }).massProperties!.mass;
    expectNear(mass / MassProperties.fromMesh(torus()).mass, 1, 0.05);
  });

  test.each([1e-4, 1e5])('a ring %d times the size', (scale) => {
    expect(decomposeWithin(torus().scale(scale, scale, scale)).length).toBeLessThanOrEqual(14);
  });

  test.each([50, 1e4])('a bowl %d m from the origin', (distance) => {
    expect(decomposeWithin(bowl(16).translate(distance, distance, 0)).length).toBeLessThanOrEqual(45);
  });

  test('boxes that share an edge', () => {
    expect(decomposeWithin(mergeGeometries([block(1, 1, 1), block(1, 1, 1, 1, 1, 0)]))).toHaveLength(2);
  });

  test.each([
    ['a flat sheet', askew(new PlaneGeometry(2, 1, 4, 4)), 1],
    ['one triangle', geometryOf([0, 0, 0, 1, 0, 0, 0, 1, 0]), 1],
    ['a needle of a triangle', geometryOf([0, 0, 0, 1, 0, 0, 0.5, 1e-4, 0]), 1],
    ['a box without its top', askew(openBox()), 5],
    ['a wide pipe', new CylinderGeometry(0.3, 0.3, 1, 32, 1, true), 12],
    ['a dome', new SphereGeometry(1, 24, 6, 0, 2 * Math.PI, 0, 1), 40],
  ])('%s, and gives it a thickness', (_, geometry, most) => {
    const hulls = decomposeWithin(geometry, {}, true);
    expect(hulls.length).toBeLessThanOrEqual(most);
    expect(new Body({ colliders: hulls }).massProperties!.mass).toBeGreaterThan(0);
  });
});

function trianglesIn({ index }: BufferGeometry) {
  return Array.from({ length: index!.count / 3 }, (_, face) => [...index!.array.slice(3 * face, 3 * face + 3)]);
}
