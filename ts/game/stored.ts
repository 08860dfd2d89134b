// What characters and vehicles share as parts of a stored world, where they are JSON.
import { Body, SphereCollider, type Collider, type World } from '../index.js';
import { checkNumber, expect, idIn, type Range } from '../internal.js';

/** Names for cells of a record: where each field starts, how many numbers it has, and what those may be. */
export type Fields = Readonly<Record<string, readonly [start: number, count: number, range: Range]>>;

/** A body's id and the place of one of its colliders. An id of 0 stands for a body that has left the world. */
export type Surface = readonly [body: number, collider: number];

export const FLAG: Range = { min: 0, max: 1, integer: true };
/** A component of a unit vector, with room for rounding. */
export const UNIT: Range = { min: -1.001, max: 1.001 };
/** What a step has worked out, and that no limit of the API holds. */
export const MEASURED: Range = { min: -1e30, max: 1e30 };
/** The index of a triangle or of a material, or -1. */
export const INDEX: Range = { min: -1, max: 2 ** 32, integer: true };

/** JSON has no infinity and no negative zero, so those are written as text. */
export function toExactJson(value: unknown): unknown {
  return mapLeaves(value, (leaf) =>
    Object.is(leaf, -0) ? '-0' : Math.abs(leaf as number) === Infinity ? String(leaf) : leaf,
  );
}

export function fromExactJson(value: unknown): unknown {
  return mapLeaves(value, (leaf) => (typeof leaf === 'string' && /^(-0|-?Infinity)$/.test(leaf) ? Number(leaf) : leaf));
}

function mapLeaves(value: unknown, map: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((entry) => mapLeaves(entry, map));
  if (typeof value !== 'object' || value === null) return map(value);
  return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, mapLeaves(entry, map)]));
}

/** A number that has overflowed is written as the nearest that its field allows, so that the world can still be opened. */
export function writeFields(fields: Fields, cells: ArrayLike<number>, at = 0): Record<string, number | number[]> {
  const written: Record<string, number | number[]> = {};
  for (const [name, [start, length, { min, max }]] of Object.entries(fields)) {
    const numbers = Array.from({ length }, (_, index) => {
      const value = cells[at + start + index];
      return value >= min && value <= max ? value : Math.min(Math.max(value || 0, min), max);
    });
    written[name] = length > 1 ? numbers : numbers[0];
  }
  return written;
}

export function readFields(fields: Fields, written: object, cells: Float64Array, at = 0): void {
  for (const [name, [start, length, range]] of Object.entries(fields)) {
    const numbers = [(written as Record<string, unknown>)[name]].flat();
    for (let index = 0; index < length; index++) cells[at + start + index] = checkNumber(numbers[index], range, name);
  }
}

export function bodyWithId(world: World, id: number): Body {
  const body = world.getBody(id);
  expect(body);
  return body;
}

export function writeSurface(
  world: World,
  body: Body | undefined,
  collider: Collider | undefined,
): Surface | undefined {
  const id = idIn(world, body);
  return body && [id, id ? body.colliders.indexOf(collider as Collider) : -1];
}

/** What has left the world is given a stand-in, which is in no world either. */
export function readSurface(world: World, surface: Surface | undefined): [Body | undefined, Collider | undefined] {
  if (!surface) return [undefined, undefined];
  const body = surface[0] === 0 ? new Body({ type: 'static' }) : bodyWithId(world, surface[0]);
  const place = checkNumber(surface[1], INDEX, 'surface');
  return [body, body.colliders[place] ?? new SphereCollider({ radius: 1 })];
}
