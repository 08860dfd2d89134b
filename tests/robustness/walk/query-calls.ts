import { Box3 } from 'three';
import type { Arguments, Values } from './values.js';

const cloud = (v: Values) => ({ points: v.list(v.pick(1, 2, 3, 6), () => v.vector(1)), radius: v.pick(0, 0.3) });
const shape = (v: Values) => (v.flip() ? cloud(v) : v.any('Collider'));
const placed = (v: Values, what = shape(v)) => ({ shape: what, position: v.vector(2), quaternion: v.rotation() });
const moving = (v: Values) => ({ ...placed(v), endPosition: v.vector(), endQuaternion: v.rotation() });
const rays = (v: Values) => Float64Array.of(...v.vector(), ...v.vector());
const planes = (v: Values) =>
  v.list(2, () => ({
    normal: v.vector().normalize(),
    depth: v.number(-0.1, 0.1),
    ...v.some({ pushLimit: 0.1, clipVelocity: false, push: 0.1 }),
  }));

function options(v: Values) {
  const exclude = v.pick(v.body(), [v.body(), v.body()]);
  const filters = { collidesWith: v.bits(), includeSensors: true, exclude, filter: v.filter() };
  return v.some({ ...filters, maxDistance: v.number(0, 9), quaternion: v.rotation() }, 0.4);
}

const ray: Arguments = (v) => [v.vector(), v.vector(1), options(v)];
const cast: Arguments = (v) => [shape(v), v.vector(), v.vector(), options(v)];
const touch: Arguments = (v) => [shape(v), v.vector(), options(v)];

export const QUERY_CALLS: Record<string, Arguments> = {
  'World.castRay': ray,
  'World.castRayAll': ray,
  'World.castRays': (v) => {
    const indices = { faceIndices: new Int32Array(2), materialIndices: new Int32Array(2) };
    const extras = v.some({ points: rays(v), normals: rays(v), bodies: [], colliders: [], ...indices }, 0.5);
    return [rays(v), rays(v), { distances: rays(v), ...extras }, options(v)];
  },
  'World.castShape': cast,
  'World.castShapeAll': cast,
  'World.castMover': cast,
  'World.overlap': touch,
  'World.collideMover': touch,
  'World.overlapBounds': (v) => [new Box3().setFromPoints(v.list(2, () => v.vector(v.pick(3, Infinity)))), options(v)],
  'World.closestPoint': (v) => [v.vector(), options(v)],
  'World.explode': (v) => [
    v.vector(),
    { radius: v.number(0, 4), falloff: v.number(0, 2), impulsePerArea: v.number(-500, 500), ...options(v) },
  ],
  shapeDistance: (v) => [placed(v), placed(v)],
  shapeCast: (v) => [placed(v), placed(v), v.vector(1), v.some({ maxDistance: 2 })],
  shapeTimeOfImpact: (v) => [moving(v), moving(v)],
  shapeManifold: (v) => [placed(v, v.any('Collider')), placed(v, v.any('Collider')), v.some({ maxDistance: 2 })],
  solvePlanes: (v) => [v.vector(), planes(v)],
  clipVelocity: (v) => [v.vector(), planes(v), v.maybe(v.vector())],
};
