// Nested settings that lie in a record, and are shown through live views that are made on first use. A view's fields
// are own, enumerable accessors, so spreading it or turning it into JSON gives the settings.
import { Quaternion, type QuaternionLike, type Vector3, type Vector3Like } from 'three';
import { PhysicsError } from '../errors.js';
import {
  checkArray,
  checkBoolean,
  checkNumber,
  checkRotation,
  checkVector,
  mustBe,
  writeVector,
} from '../input/check.js';
import { MAX_COMPONENT, type Range } from '../input/limits.js';
import { checkNames, type Names } from '../input/names.js';
import type { Scope } from './scope.js';
import { liveQuaternion, liveVector } from './vectors.js';

/** What one setting may hold, and how it lies in a record. */
export interface Kind<T> {
  readonly length: number;
  /** Whether an assignment overwrites it, so that its view stays live. Any other object is replaced. */
  readonly isInPlace?: boolean;
  /** Checks what a user gave, and writes it to `record` from `at`. */
  encode(value: unknown, record: number[], at: number, label: string): void;
  /** The setting as users see it. */
  decode(scope: Scope, at: number, label: string): T;
}

export type Triple<T> = [T, T, T];

const _rotation = /* @__PURE__ */ new Quaternion();
const _cell = [0.5];

function cell<T>(encode: (value: unknown, label: string) => number, decode: (cell: number) => T): Kind<T> {
  return {
    length: 1,
    encode: (value, record, at, label) => (record[at] = encode(value, label)),
    decode: (scope, at) => decode(scope.read(at)),
  };
}

export function numberIn(range: Range, fallback?: number): Kind<number> {
  return cell((value = fallback, label) => checkNumber(value, range, label), Number);
}

/** A number that may be left out, which makes it NaN. */
export function maybeIn(range: Range): Kind<number | undefined> {
  return cell(
    (value, label) => (value == null ? NaN : checkNumber(value, range, label)),
    (number) => (Number.isNaN(number) ? undefined : number),
  );
}

export function flag(fallback: boolean): Kind<boolean> {
  return cell((value = fallback, label) => Number(checkBoolean(value, label)), Boolean);
}

/** One of a few plain values, held as its index. The second is the default. */
export function choice<T>(values: readonly T[], expected: string): Kind<T> {
  const encode = (value: unknown = values[1], label: string): number => {
    if (values.includes(value as T)) return values.indexOf(value as T);
    throw new PhysicsError(mustBe(label, expected, value));
  };
  return cell(encode, (index) => values[index]);
}

/** A setting of one kind if `isFirst`, and else of another. A flag follows the two, and the one that is not used is kept. */
export function either<T, U>(first: Kind<T>, second: Kind<U>, isFirst: (value: unknown) => boolean): Kind<T | U> {
  const flagAt = first.length + second.length;
  return {
    length: flagAt + 1,
    encode(value, record, at, label) {
      if (isFirst(value)) first.encode(value, record, at, label);
      else second.encode(value, record, at + first.length, label);
      record[at + flagAt] = Number(isFirst(value));
    },
    decode: (scope, at, label) =>
      scope.read(at + flagAt) ? first.decode(scope, at, label) : second.decode(scope, at + first.length, label),
  };
}

export function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

export const NOTHING: Kind<undefined> = { length: 0, encode() {}, decode: () => undefined };

export function optional<T>(kind: Kind<T>, absent = NOTHING): Kind<T | undefined> {
  return either(kind, absent, (value) => value != null);
}

/** A vector that is zero by default. */
export function vectorWithin(limit: number): Kind<Vector3> {
  return {
    length: 3,
    isInPlace: true,
    encode: (value = { x: 0, y: 0, z: 0 }, record, at, label) =>
      writeVector(record, at, checkVector(value as Vector3Like, limit, label)),
    decode: (scope, at, label) => (scope.child(at).view ??= liveVector(scope, { label, start: at, limit })) as Vector3,
  };
}

/** A rotation that is none by default. Edits in place may leave it at any length. */
export const ROTATION: Kind<Quaternion> = {
  length: 4,
  isInPlace: true,
  encode(value, record, at, label) {
    if (value === undefined) _rotation.identity();
    else checkRotation(value as QuaternionLike, label, _rotation);
    _rotation.toArray(record, at);
  },
  decode: (scope, at, label) =>
    (scope.child(at).view ??= liveQuaternion(scope, { label, start: at, limit: MAX_COMPONENT })) as Quaternion,
};

const SCOPE = Symbol('scope');

type Fields<T> = { readonly [K in keyof T]-?: readonly [at: number, kind: Kind<T[K]>] };

/** Refuses fields that are each valid, but not together. */
type Check = (record: readonly number[], at: number, label: string) => void;

/** Settings with fixed names. */
export class Form<T extends object> implements Kind<T> {
  readonly length: number;
  private readonly name: string;
  private readonly fields: Fields<T>;
  private readonly keys: (keyof T & string)[];
  /** What errors call each field when it is edited. */
  private readonly labels = {} as Record<keyof T, string>;
  private readonly names: Names<T>;
  private readonly accessors: PropertyDescriptorMap = {};
  private readonly check: Check | undefined;

  constructor(name: string, fields: Fields<T>, check?: Check) {
    this.name = name;
    this.fields = fields;
    this.keys = Object.keys(fields) as (keyof T & string)[];
    this.length = Math.max(...this.keys.map((key) => fields[key][0] + fields[key][1].length));
    this.names = Object.fromEntries(this.keys.map((key) => [key, 1])) as Names<T>;
    this.check = check;
    for (const key of this.keys) {
      this.labels[key] = this.labelOf(name, key);
      this.accessors[key] = accessor(this, key);
    }
  }

  /** Writes the settings among a constructor's options. */
  encodeOptions(options: object, record: number[], call: string): void {
    this.fill(options, record, 0, (key) => `${call}: ${key}`);
  }

  encode(value: unknown, record: number[], at: number, label: string): void {
    this.checkShape(value, label);
    if (!Array.isArray(value)) checkNames(value as T, this.names, label);
    this.fill(value as object, record, at, (key) => this.labelOf(label, key));
    this.check?.(record, at, label);
  }

  decode(scope: Scope, at: number): T {
    const own = scope.child(at);
    own.view ??= Object.seal(Object.defineProperties(this.blank(), { ...this.accessors, [SCOPE]: { value: own } }));
    return own.view as T;
  }

  /** A field as users see it. */
  get<K extends keyof T>(scope: Scope, key: K): T[K] {
    const field = this.fields[key];
    return field[1].decode(scope, field[0], this.labels[key]);
  }

  /** Changes a field, unless it is equal. */
  set(scope: Scope, key: keyof T, value: unknown, label: string = this.labels[key]): void {
    const [at, kind] = this.fields[key];
    if (kind.length === 1 && !this.check) return setCell(scope, at, kind, value, label);
    const start = this.check ? 0 : at;
    const next = scope.copy(start, (this.check ? this : kind).length);
    kind.encode(value, next, at - start, label);
    if (next.every((cell, index) => isSameCell(cell, scope.read(start + index)))) return;
    this.check?.(next, 0, this.name);
    if (isObject(value) && !kind.isInPlace) scope.detachChild(at, kind.length);
    next.forEach((cell, index) => scope.write(start + index, cell));
    scope.edited(at);
  }

  protected blank(): T {
    return {} as T;
  }

  protected labelOf(whole: string, key: string): string {
    return `${whole}.${key}`;
  }

  protected checkShape(value: unknown, label: string): void {
    if (isObject(value) && !Array.isArray(value)) return;
    throw new PhysicsError(mustBe(label, `an object such as { ${this.keys.join(', ')} }`, value));
  }

  private fill(source: object, record: number[], start: number, labelOf: (key: string) => string): void {
    for (const key of this.keys) {
      const [at, kind] = this.fields[key];
      kind.encode((source as T)[key], record, start + at, labelOf(key));
    }
  }
}

/** Changes a field of one number, and leaves no garbage, as a motor's target may be set in every step. */
function setCell(scope: Scope, at: number, kind: Kind<unknown>, value: unknown, label: string): void {
  kind.encode(value, _cell, 0, label);
  if (isSameCell(_cell[0], scope.read(at))) return;
  scope.write(at, _cell[0]);
  scope.edited(at);
}

/** Adding zero turns -0 into 0, and `Object.is` takes NaN as equal to itself. */
function isSameCell(a: number, b: number): boolean {
  return Object.is(a + 0, b + 0);
}

function accessor<T extends object>(form: Form<T>, key: keyof T): PropertyDescriptor {
  return {
    enumerable: true,
    get(this: { [SCOPE]: Scope }): unknown {
      return form.get(this[SCOPE], key);
    },
    set(this: { [SCOPE]: Scope }, value: unknown): void {
      form.set(this[SCOPE], key, value);
    },
  };
}

/** One setting for each of x, y and z, `stride` apart, shown as an array. Those that are left out take their default. */
export class TripleForm<T> extends Form<Triple<T>> {
  constructor(name: string, kind: Kind<T>, stride: number) {
    super(name, [
      [0, kind],
      [stride, kind],
      [2 * stride, kind],
    ]);
  }

  override encode(value: unknown = [], record: number[], at: number, label: string): void {
    super.encode(value, record, at, label);
  }

  protected override blank(): Triple<T> {
    return new Array<T>(3) as Triple<T>;
  }

  protected override labelOf(whole: string, index: string): string {
    return `${whole}[${index}]`;
  }

  protected override checkShape(value: unknown, label: string): void {
    if (checkArray(value as unknown[], label).length <= 3) return;
    throw new PhysicsError(mustBe(label, 'an array of three, for x, y and z', value));
  }
}
