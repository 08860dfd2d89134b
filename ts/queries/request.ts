// Checks a query's arguments, and posts them for the call into wasm that follows.
import { Quaternion, type QuaternionLike, type Vector3Like } from 'three';
import type { Body } from '../body/body.js';
import { bodyState } from '../body/state.js';
import { Collider } from '../colliders/collider.js';
import { HANDLE } from '../engine/handle.js';
import { PhysicsError } from '../errors.js';
import {
  checkBoolean,
  checkDirection,
  checkNumber,
  checkOptions,
  checkPoints,
  checkRotation,
  checkVector,
  mustBe,
  writeVector,
} from '../input/check.js';
import { BITS, LENGTH, MAX_COORDINATE, MAX_OFFSET, NOT_NEGATIVE } from '../input/limits.js';
import { checkNames } from '../input/names.js';
import { ColliderRecord, PoseRecord, QueryRecord, ShapeKind, ShapeRecord } from '../wasm/generated/clatter.js';
import { blankRecord, heap, mailbox, post } from '../wasm/runtime.js';
import type { Simulation } from '../world/simulation.js';
import { QUERY_OPTIONS, type CastOptions, type ConvexShape } from './types.js';

const ARGUMENTS = [
  'origin',
  'direction',
  'shape',
  'position',
  'quaternion',
  'maxDistance',
  'collidesWith',
  'includeSensors',
  'exclude',
  'filter',
] as const;

/** What errors call a query and its arguments. They are made once, so that a query builds no strings. */
export type Labels = Readonly<Record<'call' | (typeof ARGUMENTS)[number], string>>;

export function labelsFor(call: string, prefix = ''): Labels {
  return Object.fromEntries([
    ['call', call],
    ...ARGUMENTS.map((name) => [name, `${call}: ${prefix}${name}`]),
  ]) as Labels;
}

/** What a call into wasm takes with a posted shape. */
export interface ShapeArguments {
  readonly kind: ShapeKind;
  readonly points: Float64Array;
}

export const NO_OPTIONS = /* @__PURE__ */ Object.freeze({});
const NO_POINTS = /* @__PURE__ */ new Float64Array(0);
const _shape = /* @__PURE__ */ blankRecord(ShapeRecord.Length);
const _rotation = /* @__PURE__ */ new Quaternion();

/** Going through the names would add a tenth to a short ray, so a loop that reuses its options pays for that once. */
function checkNamesOnce(simulation: Simulation | undefined, options: object, names: object, call: string): void {
  const last = simulation?.lastQuery;
  if (last?.options === options && last.names === names) return;
  checkNames(options, names, call);
  if (!last) return;
  last.options = options;
  last.names = names;
}

/** Sends a body to look through, if it is in this world. Returns how many have then been sent. */
function excludeBody(simulation: Simulation | undefined, count: number, body: Body, label: string): number {
  const state = bodyState(body, label);
  if (!simulation || state.simulation !== simulation) return count;
  simulation.raw.exclude(count, state.slot);
  return count + 1;
}

function sendExcluded(simulation: Simulation | undefined, exclude: Body | readonly Body[], label: string): number {
  if (!Array.isArray(exclude)) return excludeBody(simulation, 0, exclude as Body, label);
  let count = 0;
  for (const body of exclude as readonly Body[]) count = excludeBody(simulation, count, body, label);
  return count;
}

/** Posts a query's filter and reach. */
export function sendOptions(
  simulation: Simulation | undefined,
  options: CastOptions,
  labels: Labels,
  names: object = QUERY_OPTIONS,
): void {
  const { maxDistance, collidesWith, includeSensors, exclude, filter } = checkOptions(options, labels.call);
  if (options !== NO_OPTIONS) checkNamesOnce(simulation, options, names, labels.call);
  if (filter !== undefined && typeof filter !== 'function') {
    throw new PhysicsError(mustBe(labels.filter, 'a function', filter));
  }
  const excluded = exclude == null ? 0 : sendExcluded(simulation, exclude, labels.exclude);
  const view = heap();
  const start = mailbox();
  view[start + QueryRecord.MaxDistance] =
    maxDistance === undefined ? Infinity : checkNumber(maxDistance, NOT_NEGATIVE, labels.maxDistance);
  view[start + QueryRecord.CollidesWith] =
    (collidesWith === undefined ? -1 : checkNumber(collidesWith, BITS, labels.collidesWith)) >>> 0;
  view[start + QueryRecord.IncludeSensors] =
    includeSensors !== undefined && checkBoolean(includeSensors, labels.includeSensors) ? 1 : 0;
  view[start + QueryRecord.Excluded] = excluded;
}

export function sendOrigin(origin: Vector3Like, label: string): void {
  writeVector(heap(), mailbox() + QueryRecord.Origin, checkVector(origin, MAX_COORDINATE, label));
}

export function sendDirection(direction: Vector3Like, label: string): void {
  checkDirection(direction, label);
  writeVector(heap(), mailbox() + QueryRecord.Direction, direction);
}

/** Writes a rotation into a record. None is no turn. */
export function writeRotation(record: number[], start: number, value: QuaternionLike | undefined, label: string): void {
  (value === undefined ? _rotation.identity() : checkRotation(value, label, _rotation)).toArray(record, start);
}

function readCollider(collider: Collider, label: string): ShapeArguments {
  const handle = collider[HANDLE];
  const { kind } = handle;
  if (kind === ShapeKind.Plane || kind === ShapeKind.Mesh || kind === ShapeKind.Heightfield) {
    throw new PhysicsError(
      `${label} must be convex, but is a ${collider.shape}. Use a sphere, box, capsule, cylinder, cone or convex hull.`,
    );
  }
  for (let axis = 0; axis < 3; axis++) _shape[ShapeRecord.Size + axis] = handle.read(ColliderRecord.Size + axis);
  for (let at = 0; at < Number(PoseRecord.Length); at++)
    _shape[ShapeRecord.Offset + at] = handle.read(ColliderRecord.Offset + at);
  return { kind, points: handle.source?.hull?.corners ?? NO_POINTS };
}

function readShape(shape: ConvexShape, label: string): ShapeArguments {
  if (shape instanceof Collider) return readCollider(shape, label);
  if (shape?.points === undefined) throw new PhysicsError(mustBe(label, 'a Collider, or { points, radius }', shape));
  const { radius = 0 } = shape;
  const points = checkPoints(shape.points, MAX_OFFSET, `${label}.points`);
  if (points.length === 0) throw new PhysicsError(mustBe(`${label}.points`, 'at least one point', shape.points));
  _shape.fill(0)[ShapeRecord.Size] = checkNumber(radius, LENGTH, `${label}.radius`);
  _rotation.identity().toArray(_shape, ShapeRecord.Rotation);
  return { kind: ShapeKind.Hull, points };
}

export function sendShape(
  shape: ConvexShape,
  position: Vector3Like,
  quaternion: QuaternionLike | undefined,
  labels: Labels,
  place = 1,
): ShapeArguments {
  const sent = readShape(shape, labels.shape);
  writeVector(_shape, ShapeRecord.Position, checkVector(position, MAX_COORDINATE, labels.position));
  writeRotation(_shape, ShapeRecord.Quaternion, quaternion, labels.quaternion);
  post(_shape, place);
  return sent;
}
