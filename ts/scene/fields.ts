// Readers that turn a value, as a programmer or an exporter wrote it, into checked plain data.
import { MathUtils, type Euler, type QuaternionLike } from 'three';
import { PhysicsError } from '../index.js';
import { describe } from '../internal.js';
import { fromEuler } from './rotation.js';

/** `label` is the field's path, such as `collision.radius`. */
export type Reader<T> = (value: unknown, label: string) => T;

type Fields = Record<string, Reader<unknown>>;
type Read<F extends Fields> = { [Name in keyof F]?: ReturnType<F[Name]> };

const AXES = ['x', 'y', 'z', 'w'];

/** Like `describe`, but it spells out a short list, as a component would have it. */
function show(value: unknown): string {
  if (typeof value !== 'object' || value === null) return describe(value);
  const parts: unknown[] = Array.isArray(value) ? value : Object.values(value);
  const isShort = parts.length <= 4 && parts.every((part) => typeof part !== 'object');
  return isShort ? `[${parts.map(show).join(', ')}]` : 'an object';
}

export function mustBe(label: string, expected: string, value: unknown): string {
  return `${label} must be ${expected}, but is ${show(value)}.`;
}

/** What is left of a name without its letter case and the marks between its words. */
function fold(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}

/** Opens a string that holds JSON, or a number or a boolean as a person types it. Other values pass through. */
function unwrap(value: unknown, label: string): unknown {
  if (typeof value !== 'string') return value;
  const text = value.trim();
  if (/^(true|false)$/i.test(text)) return fold(text) === 'true';
  if (text !== '' && !Number.isNaN(Number(text))) return Number(text);
  if (!/^[[{"]/.test(text)) return text;
  try {
    return JSON.parse(text);
  } catch {
    throw new PhysicsError(mustBe(label, 'valid JSON, with names and words in double quotes', value));
  }
}

export function numberWhere(expected: string, accepts: (value: number) => boolean): Reader<number> {
  return (given, label) => {
    const value = unwrap(given, label);
    if (typeof value !== 'number') throw new PhysicsError(mustBe(label, expected, given));
    if (!accepts(value)) throw new RangeError(mustBe(label, expected, value));
    return value;
  };
}

export const finite = numberWhere('a finite number', Number.isFinite);
export const positive = numberWhere('a number above 0', (value) => value > 0 && value < Infinity);
export const notNegative = numberWhere('a number from 0 up', (value) => value >= 0 && value < Infinity);
export const fraction = numberWhere('a number from 0 to 1', (value) => value >= 0 && value <= 1);
export const bits = numberWhere('32 bits', (value) => value === (value | 0) || value === value >>> 0);

export const flag: Reader<boolean> = (given, label) => {
  const value = unwrap(given, label);
  if (typeof value === 'boolean' || value === 0 || value === 1) return Boolean(value);
  throw new PhysicsError(mustBe(label, 'true, false, 1 or 0', given));
};

export function choice<const T extends string>(...choices: T[]): Reader<T> {
  return (given, label) => {
    const found = choices.find((each) => typeof given === 'string' && each === fold(given));
    if (found) return found;
    throw new PhysicsError(mustBe(label, `one of ${choices.map(show).join(', ')}`, given));
  };
}

/** The items of an array, or the named properties of an object up to the first that it lacks. */
function partsOf(value: unknown, names: readonly string[]): unknown[] {
  if (typeof value !== 'object' || value === null) return [];
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value as unknown[]);
  const record = value as Record<string, unknown>;
  const parts = names.map((name) => record[name] ?? record[findKey(record, name) ?? name]);
  return parts.includes(undefined) ? parts.slice(0, parts.indexOf(undefined)) : parts;
}

/** Reads one number for each name, from an array or an object. */
export function tuple(names: readonly string[], expected: string, each: Reader<number>): Reader<number[]> {
  return (given, label) => {
    const parts = partsOf(unwrap(given, label), names);
    if (parts.length !== names.length) throw new PhysicsError(mustBe(label, expected, given));
    return parts.map((part, index) => each(part, `${label}.${names[index]}`));
  };
}

export const vector = tuple(['x', 'y', 'z'], 'three numbers', finite);
export const extents = tuple(['x', 'y', 'z'], 'three numbers', positive);
const quaternion = tuple(AXES, 'a quaternion, or three angles in degrees', finite);

/** Gives a quaternion's four numbers. */
export const rotation: Reader<number[]> = (given, label) => {
  const value = unwrap(given, label) as Partial<Euler & QuaternionLike> | null;
  if (value?.isEuler) return fromEuler(vector(value, label), value.order ?? 'XYZ').toArray();
  if (partsOf(value, AXES).length === 3) {
    return fromEuler(vector(value, label).map(MathUtils.degToRad), 'XYZ').toArray();
  }
  const parts = quaternion(value, label);
  if (parts.some((part) => part !== 0)) return parts;
  throw new PhysicsError(mustBe(label, 'a rotation, such as [0, 0, 0, 1]', parts));
};

export const axis: Reader<number> = (given, label) => {
  const value = unwrap(given, label);
  const index = typeof value === 'string' ? AXES.indexOf(value.toLowerCase()) : value;
  if (index === 0 || index === 1 || index === 2) return index;
  throw new PhysicsError(mustBe(label, '0, 1 or 2, or "x", "y" or "z"', given));
};

/** One of the three axes, or any vector but zero. */
export const direction: Reader<number[]> = (given, label) => {
  if (typeof unwrap(given, label) !== 'object') return [0, 1, 2].map((each) => Number(each === axis(given, label)));
  const parts = vector(given, label);
  if (parts.some((part) => part !== 0)) return parts;
  throw new PhysicsError(mustBe(label, 'longer than zero', parts));
};

/** The key that spells `name`, in any letter case. */
export function findKey(record: object, name: string): string | undefined {
  return Object.hasOwn(record, name) ? name : Object.keys(record).find((key) => fold(key) === fold(name));
}

/** Reads an object's fields. A lone word stands for its `type`, and `true` or 1 for all the defaults. */
export function record<F extends Fields>(fields: F, others: 'refused' | 'ignored' = 'refused'): Reader<Read<F>> {
  const names = new Map(Object.keys(fields).map((name) => [fold(name), name]));
  return (given, label) => {
    let value = unwrap(given, label);
    if (value === true || value === 1) value = {};
    else if (typeof value === 'string' && 'type' in fields) value = { type: value };
    if (typeof value !== 'object' || value === null || Array.isArray(value)) {
      throw new PhysicsError(mustBe(label, 'an object, or JSON for one', given));
    }
    const result: Record<string, unknown> = {};
    for (const [key, field] of Object.entries(value)) {
      const name = names.get(fold(key));
      if (!name && others === 'refused') {
        throw new PhysicsError(`${label}.${key} is not a field. Use ${[...names.values()].join(', ')}.`);
      }
      const read = name && field != null ? fields[name](field, `${label}.${name}`) : undefined;
      if (name && read !== undefined) result[name] = read;
    }
    return result as Read<F>;
  };
}
