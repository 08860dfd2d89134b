// Nested settings that are kept as plain data, and shown through live views that are made on first use. A view's
// fields are own, enumerable accessors, so spreading it or turning it into JSON gives the settings.
import { Quaternion, Vector3, type QuaternionLike, type Vector3Like } from 'three';
import { PhysicsError } from '../errors.js';
import {
  checkArray,
  checkBoolean,
  checkNumber,
  checkOptions,
  checkRotation,
  checkVector,
  mustBe,
} from '../input/check.js';
import { MAX_COMPONENT, type Range } from '../input/limits.js';
import type { Cells } from './cells.js';
import { liveQuaternion, liveVector } from './vectors.js';

/** The owner of some settings. */
export interface Watcher {
  edited(): void;
}

/** What one setting may hold. */
export interface Kind<T> {
  /** Checks what a user gave, and returns data that the user cannot reach. */
  copy(value: unknown, label: string): T;
  /** Makes the view of data that is an object. */
  view?(data: T, watcher: Watcher, label: string): T;
}

export type Triple<T> = [T, T, T];

export function numberIn(range: Range, fallback?: number): Kind<number> {
  return { copy: (value = fallback, label) => checkNumber(value, range, label) };
}

export function flag(fallback: boolean): Kind<boolean> {
  return { copy: (value = fallback, label) => checkBoolean(value, label) };
}

/** An object of one kind, or else a plain value of another. */
export function either<T, U>(object: Kind<T>, plain: Kind<U>): Kind<T | U> {
  return {
    copy: (value, label) => (typeof value === 'object' && value ? object : plain).copy(value, label),
    view: (data, watcher, label) => object.view?.(data as T, watcher, label) ?? data,
  };
}

export function optional<T>(kind: Kind<T>): Kind<T | undefined> {
  return {
    copy: (value, label) => (value == null ? undefined : kind.copy(value, label)),
    view: (data, watcher, label) => kind.view?.(data as T, watcher, label),
  };
}

const COMPONENTS = ['x', 'y', 'z', 'w'] as const;

function cellsOf(data: Vector3 | Quaternion, watcher: Watcher): Cells {
  const components = data as Quaternion;
  return {
    read: (index) => components[COMPONENTS[index]],
    write: (index, value) => void (components[COMPONENTS[index]] = value),
    edited: () => watcher.edited(),
  };
}

/** A vector that is zero by default. */
export function vectorWithin(limit: number): Kind<Vector3> {
  return {
    copy: (value, label) =>
      value === undefined ? new Vector3() : new Vector3().copy(checkVector(value as Vector3Like, limit, label)),
    view: (data, watcher, label) => liveVector(cellsOf(data, watcher), { label, start: 0, limit }),
  };
}

/** A rotation that is none by default. Edits in place may leave it at any length. */
export const ROTATION: Kind<Quaternion> = {
  copy: (value, label) =>
    value === undefined ? new Quaternion() : checkRotation(value as QuaternionLike, label, new Quaternion()),
  view: (data, watcher, label) => liveQuaternion(cellsOf(data, watcher), { label, start: 0, limit: MAX_COMPONENT }),
};

function isSame(a: unknown, b: unknown): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return a === b;
  return Object.entries(a).every(([key, value]) => isSame(value, (b as Record<string, unknown>)[key]));
}

const views = /* @__PURE__ */ new WeakMap<object, unknown>();
const DATA = Symbol('data');
const WATCHER = Symbol('watcher');

interface View<T> {
  readonly [DATA]: T;
  readonly [WATCHER]: Watcher;
}

type Kinds<T> = { readonly [K in keyof T]-?: Kind<T[K]> };

/** Settings with fixed names. */
export class Form<T extends object> implements Kind<T> {
  private readonly name: string;
  private readonly kinds: Kinds<T>;
  private readonly keys: (keyof T & string)[];
  /** What errors call each field when it is edited. */
  private readonly labels = {} as Record<keyof T, string>;
  private readonly accessors: PropertyDescriptorMap = {};
  private readonly checkWhole: ((data: T, label: string) => void) | undefined;

  /** @param checkWhole Refuses fields that are each valid, but not together. */
  constructor(name: string, kinds: Kinds<T>, checkWhole?: (data: T, label: string) => void) {
    this.name = name;
    this.kinds = kinds;
    this.keys = Object.keys(kinds) as (keyof T & string)[];
    this.checkWhole = checkWhole;
    for (const key of this.keys) {
      this.labels[key] = this.labelOf(name, key);
      this.accessors[key] = accessor(this, key);
    }
  }

  /** The settings among a constructor's options. */
  fromOptions(options: object, call: string): T {
    return this.fill(checkOptions(options, call), (key) => `${call}: ${key}`);
  }

  copy(value: unknown, label: string): T {
    this.checkShape(value, label);
    const data = this.fill(value as object, (key) => this.labelOf(label, key));
    this.checkWhole?.(data, label);
    return data;
  }

  view(data: T, watcher: Watcher): T {
    const view = Object.defineProperties(this.blank(), this.accessors);
    return Object.seal(Object.defineProperties(view, { [DATA]: { value: data }, [WATCHER]: { value: watcher } }));
  }

  /** A field as users see it. */
  get<K extends keyof T>(data: T, key: K, watcher: Watcher): T[K] {
    const value = data[key];
    if (typeof value !== 'object' || !value) return value;
    if (!views.has(value)) views.set(value, this.kinds[key].view?.(value, watcher, this.labels[key]));
    return views.get(value) as T[K];
  }

  /** Replaces a field, unless it is equal. A vector or a quaternion is overwritten instead, so its view stays live. */
  set(data: T, key: keyof T, value: unknown, watcher: Watcher, label: string = this.labels[key]): void {
    const old = data[key];
    const next = this.kinds[key].copy(value, label);
    if (isSame(old, next)) return;
    this.checkWhole?.({ ...data, [key]: next }, this.name);
    if (old instanceof Vector3 || old instanceof Quaternion) old.copy(next as Vector3 & Quaternion);
    else data[key] = next;
    watcher.edited();
  }

  protected blank(): T {
    return {} as T;
  }

  protected labelOf(whole: string, key: string): string {
    return `${whole}.${key}`;
  }

  protected checkShape(value: unknown, label: string): void {
    if (typeof value === 'object' && value && !Array.isArray(value)) return;
    throw new PhysicsError(mustBe(label, `an object such as { ${this.keys.join(', ')} }`, value));
  }

  private fill(source: object, labelOf: (key: string) => string): T {
    const data = this.blank();
    for (const key of this.keys) data[key] = this.kinds[key].copy((source as T)[key], labelOf(key));
    return data;
  }
}

function accessor<T extends object>(form: Form<T>, key: keyof T): PropertyDescriptor {
  return {
    enumerable: true,
    get(this: View<T>): unknown {
      return form.get(this[DATA], key, this[WATCHER]);
    },
    set(this: View<T>, value: unknown): void {
      form.set(this[DATA], key, value, this[WATCHER]);
    },
  };
}

/** One setting for each of x, y and z, in an array. Those that are left out take their default. */
export class TripleForm<T> extends Form<Triple<T>> {
  constructor(name: string, kind: Kind<T>) {
    super(name, [kind, kind, kind]);
  }

  override copy(value: unknown = [], label: string): Triple<T> {
    return super.copy(value, label);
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
