import { Vector3, type Vector3Like } from 'three';
import { bodyState, type Body } from '../body/body.js';
import { PhysicsError } from '../errors.js';
import { checkBoolean, checkNumber, checkOptions, checkVector, mustBe, writeVector } from '../input/check.js';
import { BITS, MAX_COMPONENT, MAX_COORDINATE, NOT_NEGATIVE } from '../input/limits.js';
import { HitRecord, RayRecord } from '../wasm/generated/clatter.js';
import { blankRecord, heap, mailbox, post } from '../wasm/runtime.js';
import type { Simulation } from '../world/simulation.js';
import type { CastOptions, QueryFilter, QueryHit } from './types.js';

/** Error labels, made once so that a cast builds no strings. */
function labelsFor(call: string): Record<'call' | 'origin' | 'direction' | keyof CastOptions, string> {
  return {
    call,
    origin: `${call}: origin`,
    direction: `${call}: direction`,
    maxDistance: `${call}: maxDistance`,
    collidesWith: `${call}: collidesWith`,
    includeSensors: `${call}: includeSensors`,
    exclude: `${call}: exclude`,
    filter: `${call}: filter`,
  };
}

type Labels = ReturnType<typeof labelsFor>;

const NEAREST = /* @__PURE__ */ labelsFor('World.castRay');
const ALL = /* @__PURE__ */ labelsFor('World.castRayAll');
const _ray = /* @__PURE__ */ blankRecord(RayRecord.Length);

function excludeBody(simulation: Simulation | undefined, body: Body, label: string): void {
  const { member } = bodyState(body, label);
  if (member && member.simulation === simulation) simulation.raw.exclude(member.handle);
}

function sendExcluded(simulation: Simulation | undefined, exclude: Body | readonly Body[], label: string): void {
  if (!Array.isArray(exclude)) return excludeBody(simulation, exclude as Body, label);
  // All are checked before any is sent, or a refusal would leave some behind for the next query.
  for (const body of exclude) bodyState(body, label);
  for (const body of exclude as readonly Body[]) excludeBody(simulation, body, label);
}

function readOptions(options: CastOptions, labels: Labels): void {
  const { maxDistance = Infinity, collidesWith = -1, includeSensors = false, filter } = options;
  if (filter !== undefined && typeof filter !== 'function') {
    throw new PhysicsError(mustBe(labels.filter, 'a function', filter));
  }
  _ray[RayRecord.MaxDistance] = checkNumber(maxDistance, NOT_NEGATIVE, labels.maxDistance);
  _ray[RayRecord.CollidesWith] = checkNumber(collidesWith, BITS, labels.collidesWith) >>> 0;
  _ray[RayRecord.IncludeSensors] = Number(checkBoolean(includeSensors, labels.includeSensors));
}

function sendRay(
  simulation: Simulation | undefined,
  origin: Vector3Like,
  direction: Vector3Like,
  options: CastOptions,
  labels: Labels,
): void {
  readOptions(checkOptions(options, labels.call), labels);
  writeVector(_ray, RayRecord.Origin, checkVector(origin, MAX_COORDINATE, labels.origin));
  const { x, y, z } = checkVector(direction, MAX_COMPONENT, labels.direction);
  // Dividing by the largest component keeps the squares of a very short direction from vanishing.
  const largest = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
  if (largest === 0) throw new PhysicsError(mustBe(labels.direction, 'longer than zero', direction));
  _ray[RayRecord.Direction] = x / largest;
  _ray[RayRecord.Direction + 1] = y / largest;
  _ray[RayRecord.Direction + 2] = z / largest;
  if (options.exclude != null) sendExcluded(simulation, options.exclude, labels.exclude);
  post(_ray);
}

function readHit(simulation: Simulation): QueryHit {
  const view = heap();
  const start = mailbox();
  const { member, collider } = simulation.colliders.at(view[start + HitRecord.Collider]);
  const point = start + HitRecord.Point;
  const normal = start + HitRecord.Normal;
  return {
    body: member.state.body,
    collider,
    distance: view[start + HitRecord.Distance],
    point: new Vector3(view[point], view[point + 1], view[point + 2]),
    normal: new Vector3(view[normal], view[normal + 1], view[normal + 2]),
  };
}

/** Every hit of the ray that was sent. All are copied out before a filter runs, as it may query again. */
function readAllHits(simulation: Simulation): QueryHit[] {
  return Array.from({ length: simulation.raw.castRayAll() }, (_, index) => {
    simulation.raw.readHit(index);
    return readHit(simulation);
  });
}

/** Asks a filter about a hit, unless an earlier call of it has removed the collider. */
function passes({ world }: Simulation, { body, collider }: QueryHit, filter: QueryFilter['filter']): boolean {
  return !filter || (body.world === world && body.colliders.includes(collider) && filter(body, collider));
}

function firstPassing(simulation: Simulation, filter: QueryFilter['filter']): QueryHit | undefined {
  return readAllHits(simulation).find((hit) => passes(simulation, hit, filter));
}

export function castRay(
  simulation: Simulation | undefined,
  origin: Vector3Like,
  direction: Vector3Like,
  options: CastOptions,
): QueryHit | undefined {
  sendRay(simulation, origin, direction, options, NEAREST);
  if (!simulation) return undefined;
  const { filter } = options;
  if (filter) return firstPassing(simulation, filter);
  return simulation.raw.castRay() ? readHit(simulation) : undefined;
}

export function castRayAll(
  simulation: Simulation | undefined,
  origin: Vector3Like,
  direction: Vector3Like,
  options: CastOptions,
): QueryHit[] {
  sendRay(simulation, origin, direction, options, ALL);
  return simulation ? readAllHits(simulation).filter((hit) => passes(simulation, hit, options.filter)) : [];
}
