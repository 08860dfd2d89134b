// Many rays at once, between typed arrays.
import type { Body } from '../body/body.js';
import type { Collider } from '../colliders/collider.js';
import { PhysicsError } from '../errors.js';
import { checkArray, checkVector, mustBe } from '../input/check.js';
import { MAX_COMPONENT, MAX_COORDINATE } from '../input/limits.js';
import { HitRecord, QueryRecord } from '../wasm/generated/clatter.js';
import { heap } from '../wasm/runtime.js';
import type { Simulation } from '../world/simulation.js';
import { labelsFor, sendDirection, sendOptions } from './request.js';
import type { CastOptions } from './types.js';

/** @inline */
export type Floats = Float32Array | Float64Array;

/** Where `castRays` writes. Only the arrays that are given are filled. */
export interface RayResults {
  /** One for each ray, in metres. It is `Infinity` for a miss. */
  distances: Floats;
  /** Three for each ray. Those of a miss are 0. */
  points?: Floats;
  /** Three for each ray. Those of a miss are 0. */
  normals?: Floats;
  /** One for each ray. It is undefined for a miss. */
  bodies?: (Body | undefined)[];
  /** One for each ray. It is undefined for a miss. */
  colliders?: (Collider | undefined)[];
  /** One for each ray. It is -1 unless a mesh or a heightfield was hit. */
  faceIndices?: Int32Array;
  /** One for each ray. It is -1 unless a mesh or a heightfield was hit. */
  materialIndices?: Int32Array;
}

const LABELS = /* @__PURE__ */ labelsFor('World.castRays');

/** A longer list goes to wasm in parts, so that it takes little memory there. */
const RAYS_PER_CALL = 4096;

function checkFloats(array: Floats | undefined, length: number, name: string): void {
  if (!(array instanceof Float32Array || array instanceof Float64Array)) {
    throw new PhysicsError(mustBe(`${LABELS.call}: ${name}`, 'a Float32Array or a Float64Array', array));
  }
  if (array.length >= length) return;
  throw new RangeError(`${LABELS.call}: ${name} holds ${array.length} numbers, and must hold at least ${length}.`);
}

/** Has the checks of a single cast word what is wrong with a ray. */
function refuseRay(origins: Floats, directions: Floats, ray: number): void {
  const vector = (array: Floats) => ({ x: array[3 * ray], y: array[3 * ray + 1], z: array[3 * ray + 2] });
  checkVector(vector(origins), MAX_COORDINATE, `${LABELS.origin} ${ray}`);
  sendDirection(vector(directions), `${LABELS.direction} ${ray}`);
}

/** Takes and gives no fractions, which a call would box. */
function isValidRay(origins: Floats, directions: Floats, ray: number): boolean {
  let hasLength = false;
  for (let index = 3 * ray; index < 3 * ray + 3; index++) {
    if (!(Math.abs(origins[index]) <= MAX_COORDINATE && Math.abs(directions[index]) <= MAX_COMPONENT)) return false;
    hasLength ||= directions[index] !== 0;
  }
  return hasLength;
}

/** Returns how many rays there are. */
function checkRays(origins: Floats, directions: Floats): number {
  checkFloats(origins, 0, 'origins');
  checkFloats(directions, origins.length, 'directions');
  const count = Math.ceil(origins.length / 3);
  checkFloats(origins, 3 * count, 'origins');
  for (let ray = 0; ray < count; ray++) {
    if (!isValidRay(origins, directions, ray)) refuseRay(origins, directions, ray);
  }
  return count;
}

function checkIndices(indices: Int32Array, count: number, name: string): void {
  if (ArrayBuffer.isView(indices) && indices.length >= count) return;
  throw new PhysicsError(mustBe(`World.castRays: ${name}`, `an Int32Array of at least ${count} numbers`, indices));
}

function checkResults(results: RayResults, count: number): void {
  checkFloats(results?.distances, count, 'results.distances');
  const { points, normals, bodies, colliders, faceIndices, materialIndices } = results;
  if (points !== undefined) checkFloats(points, 3 * count, 'results.points');
  if (normals !== undefined) checkFloats(normals, 3 * count, 'results.normals');
  if (bodies !== undefined) checkArray(bodies, 'World.castRays: results.bodies');
  if (colliders !== undefined) checkArray(colliders, 'World.castRays: results.colliders');
  if (faceIndices !== undefined) checkIndices(faceIndices, count, 'results.faceIndices');
  if (materialIndices !== undefined) checkIndices(materialIndices, count, 'results.materialIndices');
}

/** Copies out the hit that is at `start` in a `view`, or a miss if there is no simulation to have given one. */
function writeResult(
  results: RayResults,
  ray: number,
  source: Simulation | undefined,
  view: Float64Array,
  start: number,
): void {
  const { distances, points, normals, bodies, colliders, faceIndices, materialIndices } = results;
  distances[ray] = source ? view[start + HitRecord.Distance] : Infinity;
  for (let axis = 0; axis < 3; axis++) {
    if (points) points[3 * ray + axis] = source ? view[start + HitRecord.Point + axis] : 0;
    if (normals) normals[3 * ray + axis] = source ? view[start + HitRecord.Normal + axis] : 0;
  }
  if (bodies) bodies[ray] = source?.bodies.at(view[start + HitRecord.Collider]).body;
  if (colliders) colliders[ray] = source?.colliderObjects.at(view[start + HitRecord.Collider + 1]);
  if (faceIndices) faceIndices[ray] = source ? view[start + HitRecord.Face] : -1;
  if (materialIndices) materialIndices[ray] = source ? view[start + HitRecord.Face + 1] : -1;
}

function sendRays(origins: Floats, directions: Floats, first: number, end: number, address: number): void {
  const view = heap();
  for (let ray = first, start = address; ray < end; ray++, start += HitRecord.Length) {
    for (let axis = 0; axis < 3; axis++) {
      view[start + QueryRecord.Origin + axis] = origins[3 * ray + axis];
      view[start + QueryRecord.Direction + axis] = directions[3 * ray + axis];
    }
  }
}

export function castRays(
  simulation: Simulation | undefined,
  origins: Floats,
  directions: Floats,
  results: RayResults,
  options: CastOptions,
): number {
  const count = checkRays(origins, directions);
  checkResults(results, count);
  sendOptions(simulation, options, LABELS);
  if (options.filter) throw new PhysicsError(`${LABELS.filter} is not taken. Use collidesWith, exclude or castRay.`);
  if (!simulation) {
    for (let ray = 0; ray < count; ray++) writeResult(results, ray, undefined, heap(), 0);
    return 0;
  }
  let hits = 0;
  for (let first = 0; first < count; first += RAYS_PER_CALL) {
    const end = Math.min(first + RAYS_PER_CALL, count);
    const address = simulation.raw.raysAddress(end - first);
    sendRays(origins, directions, first, end, address);
    simulation.raw.castRays();
    const view = heap();
    for (let ray = first, start = address; ray < end; ray++, start += HitRecord.Length) {
      const isHit = view[start + HitRecord.Distance] < Infinity;
      writeResult(results, ray, isHit ? simulation : undefined, view, start);
      hits += Number(isHit);
    }
  }
  return hits;
}
