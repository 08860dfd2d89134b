// Random models against brute force. `CONCAVE_SEEDS=200 npx vitest run tests/concave/random` plays more of them.
import { decompose } from 'clatter/concave';
import {
  CatmullRomCurve3,
  ExtrudeGeometry,
  IcosahedronGeometry,
  MathUtils,
  PlaneGeometry,
  Shape,
  TorusGeometry,
  TubeGeometry,
  Vector2,
  type BufferGeometry,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { describe, expect, test } from 'vitest';
import { block, lathe } from '../../bench/concave/models.js';
import { vec } from '../api/support.js';
import { expectHonest, longestSide, verticesOf } from './support.js';

const SEEDS = Array.from({ length: Number(process.env.CONCAVE_SEEDS ?? 3) }, (_, index) => index + 1);

const between = (low: number, high: number) => low + (high - low) * MathUtils.seededRandom();
const whole = (low: number, high: number) => Math.floor(between(low, high + 1));
const list = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, index) => make(index));
const turned = (geometry: BufferGeometry) => geometry.rotateX(between(0, 6)).rotateY(between(0, 6));

function vessel() {
  const wall = between(0.01, 0.1);
  const outside = list(5, (level) => [between(0.2, 0.5), level / 4] as const);
  const inside = outside.map(([radius, height]) => [radius - wall, Math.max(height, wall)] as const).reverse();
  return lathe([[0, 0], ...outside, ...inside, [0, wall]], whole(5, 20));
}

function star() {
  const count = whole(6, 20);
  const corner = (index: number) => new Vector2(between(0.3, 1), 0).rotateAround(new Vector2(), (6.28 * index) / count);
  return new ExtrudeGeometry(new Shape(list(count, corner)), { depth: between(0.02, 1), bevelEnabled: false });
}

function loop() {
  const point = (index: number) => vec(Math.cos(index), Math.sin(index), between(-0.5, 0.5)).setLength(between(1, 2));
  return new TubeGeometry(new CatmullRomCurve3(list(6, point), true), 40, between(0.03, 0.2), 6, true);
}

function rock() {
  const geometry = new IcosahedronGeometry(1, 4);
  const [a, b, c] = list(3, () => between(2, 5));
  const bulge = ({ x, y, z }: { x: number; y: number; z: number }) => Math.sin(a * x) * Math.cos(b * y + c * z);
  return geometry.setFromPoints(verticesOf(geometry).map((point) => point.multiplyScalar(1 + 0.3 * bulge(point))));
}

function heap() {
  const box = () => block(between(0.05, 1), between(0.05, 0.5), between(0.05, 0.3));
  const piece = (index: number) => (index % 3 ? box() : new TorusGeometry(between(0.2, 0.4), 0.07, 5, 10));
  return mergeGeometries(list(whole(2, 7), (index) => turned(piece(index)).translate(between(0, 1), between(0, 1), 0)));
}

function cloth() {
  const geometry = new PlaneGeometry(2, 2, 12, 12);
  const [a, b] = list(2, () => between(1, 4));
  const points = verticesOf(geometry).map((point) => point.setZ(0.2 * Math.sin(a * point.x) * Math.cos(b * point.y)));
  return geometry.setFromPoints(points);
}

describe.each([vessel, star, loop, rock, heap, cloth].map((make) => [make.name, make] as const))('a %s', (_, make) => {
  test.each(SEEDS)('from seed %d keeps its limits, and reports its error truly', (seed) => {
    MathUtils.seededRandom(1000 * seed + make.name.length);
    const scale = 10 ** between(-2, 2);
    const geometry = (seed % 2 ? turned(make()) : make()).scale(scale, scale, scale);
    const tolerance = between(0.015, 0.05) * longestSide(geometry);
    const maxHulls = seed % 3 ? 256 : whole(1, 12);
    const hulls = decompose(geometry, { tolerance, maxHulls });
    expect(hulls.length).toBeLessThanOrEqual(maxHulls);
    if (maxHulls === 256) expect(hulls.error).toBeLessThanOrEqual(tolerance * (1 + 1e-9));
    expectHonest(geometry, hulls, make === cloth);
  });
});
