// What must hold of a game, whatever was done to it.
import { PhysicsError, type Body } from 'clatter';
import { counters, worldOf, type Row, type Rows } from 'clatter/rows';
import type { Object3D } from 'three';
import { findFlaw } from '../walk/checks.js';

/** What a callback throws on purpose. */
export class CallbackError extends Error {}

/** The host's own RangeErrors, such as an overflowing stack, are no refusals. Nor is the loss of a world. */
export function isRefusal(error: unknown) {
  if (error instanceof RangeError) return !/^(Maximum|Invalid|Array buffer|offset is|Map max)/.test(error.message);
  return error instanceof PhysicsError ? !/is lost|was lost/.test(error.message) : error instanceof CallbackError;
}

const MAX_DEPTH = 8;

function plain(value: unknown, depth: number): unknown {
  if (typeof value === 'bigint') return Number(value);
  // A scene writes an infinity as the largest number, where JSON would write null.
  if (typeof value === 'number') return Math.abs(value) < Number.MAX_VALUE ? value : null;
  if (typeof value !== 'object' || value === null) return value;
  if (depth > MAX_DEPTH) return '…';
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value as [], (it) => plain(it, depth + 1));
  if (Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype)) return 'an instance';
  const fields = {};
  for (const name of Object.keys(value)) fields[name] = plain(value[name], depth + 1);
  return fields;
}

/** A value as JSON, even if it holds what JSON cannot. */
export const textOf = (value: unknown) => JSON.stringify(plain(value, 0));

/** Looks through numbers, arrays and plain objects. */
export function isFinite(value: unknown): boolean {
  if (Array.isArray(value) || value?.constructor === Object) return Object.values(value).every(isFinite);
  return typeof value !== 'number' || Number.isFinite(value);
}

const idOf = (body: Body): number => body.userData.solid.id;
const isNear = (values: number[], wanted: Iterable<number>) =>
  [...wanted].every((part, axis) => Math.abs(values[axis] - part) <= 1e-6 * (1 + Math.abs(part)));

/** What holds between any two calls. */
export function findListFlaw(w: Rows): string | undefined {
  const { rows } = w;
  if (rows.some((row, index) => index > 0 && !(row.id > rows[index - 1].id))) return 'the ids do not rise';
  if (rows.some((row) => w.get(row.id) !== row)) return 'a listed row is not found by its id';
  return w.all('box3d').length > 1 ? 'there are two world rows' : undefined;
}

export function findFollowerFlaw(followers: Object3D[]): string | undefined {
  const poses = followers.map(({ position, quaternion }) => [...position, ...quaternion]);
  return poses.flat().every(Number.isFinite) ? undefined : 'an object is drawn at a pose that is not finite';
}

function findBodyFlaw({ data }: Row, body: Body, ids: Set<number>): string | undefined {
  const { pos, rot, vel, spin, touching = [], visitors = [], hits = [] } = data;
  if (![pos, rot, vel, spin].every(Array.isArray)) return 'a body row lacks its motion';
  if (!isFinite([pos, rot, vel, spin, hits])) return 'a body row is not finite';
  if (!isNear(pos, body.position)) return 'a row and its body are in different places';
  const alignment = [...body.quaternion].reduce((sum, part, axis) => sum + part * rot[axis], 0);
  if (Math.abs(Math.abs(alignment) - 1) > 1e-4) return 'a row and its body are turned differently';
  if (!isNear(vel, body.velocity) || !isNear(spin, body.angularVelocity)) return 'a row and its body move differently';
  if ((data.enabled ?? true) !== body.enabled) return 'a row and its body disagree on `enabled`';
  if ((data.type ?? body.type) !== body.type) return 'a row and its body disagree on `type`';
  if (data.awake !== (body.enabled && body.type !== 'static' && !body.isSleeping)) return '`awake` is wrong';
  // A body that was made asleep keeps the `touching` of its row.
  const others = [...(data.awake ? touching : []), ...visitors, ...hits.map((hit) => hit.with)];
  return others.every((id) => ids.has(id)) ? undefined : 'a row reports a body that does not exist';
}

/** What holds after a step in which no rule or mod changed anything. */
export function findStepFlaw(w: Rows, isWorldEdited: boolean): string | undefined {
  const world = worldOf(w);
  const flaw = findFlaw(world, true);
  if (flaw) return flaw;
  if (w.all('box3d').length === 0) return world.bodies.length > 0 ? 'bodies outlived the world row' : undefined;
  if (counters(w).bodyCount !== world.bodies.length) return 'the bodies are miscounted';

  const ids = new Set(world.bodies.map(idOf));
  for (const body of world.bodies.filter((body) => idOf(body) > 0)) {
    const row = w.get(idOf(body));
    const flaw = row ? findBodyFlaw(row, body, ids) : 'a body outlived its row';
    if (flaw) return flaw;
    const { awake, touching = [] } = row.data;
    const others = (awake ? touching : []).map((id) => w.get(id)?.data).filter((data) => data?.awake);
    if (!others.every((data) => data.touching?.includes(row.id))) return 'a touch is not mutual';
  }
  const unclaimed = world.joints.map(({ bodyA, bodyB }) => `${idOf(bodyA)} ${idOf(bodyB)}`);
  const joins = ({ data }: Row) => Number.isInteger(data.a) && Number.isInteger(data.b) && `${data.a} ${data.b}`;
  if (!unclaimed.every((ends) => w.rows.some((row) => joins(row) === ends))) return 'a joint outlived its row';
  if (isWorldEdited) return undefined;

  const { kinds = {}, joints = {} } = w.world.box3d;
  for (const row of w.rows) {
    const { a, b, measured } = row.data;
    if (Object.hasOwn(kinds, row.kind) && !ids.has(row.id)) return 'a row has no body';
    if (!Object.hasOwn(joints, row.kind)) continue;
    const isJoined = [a, b].every((id) => id !== 0 && ids.has(id));
    if (isJoined && !unclaimed.includes(joins(row))) return 'a row has no joint';
    if (isJoined !== (measured !== undefined)) return '`measured` does not follow the joint';
    const isAwake = [a, b].some((id) => w.get(id)?.data.awake);
    if (isJoined && isAwake && !isFinite(measured)) return '`measured` is not finite';
  }
  const figures = world.joints.map(({ force, torque }) => [...force, ...torque]);
  return isFinite(figures) ? undefined : 'the load on a joint is not finite';
}
