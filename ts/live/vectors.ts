// Real Vector3s and Quaternions whose components are accessors onto cells. The accessors are own and enumerable,
// so that spreading, JSON.stringify and structuredClone see what they would see on a plain one.
import { Quaternion, Vector3, type QuaternionLike } from 'three';
import { editCell, type Cells } from '../engine/handle.js';
import { componentError, isWithin, toUnitLength } from '../input/check.js';
import { keepUnproxied } from '../input/proxies.js';

/** Where a vector lies among its owner's cells, and what may be written to it. */
export interface Field {
  readonly label: string;
  readonly start: number;
  readonly limit: number;
}

const CELLS = Symbol('cells');
const FIELD = Symbol('field');

interface Live {
  readonly [CELLS]: Cells;
  readonly [FIELD]: Field;
}

const AXES = ['x', 'y', 'z', 'w'] as const;

function refuse({ label, limit }: Field, parts: readonly unknown[]): never {
  throw componentError(label, Object.fromEntries(parts.map((part, axis) => [AXES[axis], part])), parts, limit);
}

export function readVector(cells: Cells, start: number, target: Vector3): Vector3 {
  return target.set(cells.read(start), cells.read(start + 1), cells.read(start + 2));
}

/** The rotation at unit length, whatever was written. */
export function readRotation(cells: Cells, start: number, target: Quaternion): Quaternion {
  return toUnitLength(
    target.set(cells.read(start), cells.read(start + 1), cells.read(start + 2), cells.read(start + 3)),
  );
}

function replace(cells: Cells, index: number, value: number): number {
  if (cells.read(index) === value) return 0;
  cells.write(index, value);
  return 1;
}

/** Writes a whole vector, or none of it. */
export function assignVector(cells: Cells, field: Field, x: unknown, y: unknown, z: unknown): void {
  const { start, limit } = field;
  if (!(isWithin(x, limit) && isWithin(y, limit) && isWithin(z, limit))) refuse(field, [x, y, z]);
  if (replace(cells, start, x) | replace(cells, start + 1, y) | replace(cells, start + 2, z)) cells.edited(start);
}

/** Writes a whole quaternion, or none of it. */
export function assignQuaternion(cells: Cells, field: Field, value: QuaternionLike): void {
  const { start, limit } = field;
  const { x, y, z, w } = value ?? {};
  if (!(isWithin(x, limit) && isWithin(y, limit) && isWithin(z, limit) && isWithin(w, limit))) {
    refuse(field, [x, y, z, w]);
  }
  const changed = replace(cells, start, x) | replace(cells, start + 1, y) | replace(cells, start + 2, z);
  if (changed | replace(cells, start + 3, w)) cells.edited(start);
}

function accessor(component: number, count: number): PropertyDescriptor {
  return {
    enumerable: true,
    get(this: Live): number {
      return this[CELLS].read(this[FIELD].start + component);
    },
    set(this: Live, value: unknown): void {
      const cells = this[CELLS];
      const { start, limit } = this[FIELD];
      if (!isWithin(value, limit)) {
        const wouldBe = (_: unknown, axis: number): unknown => (axis === component ? value : cells.read(start + axis));
        refuse(this[FIELD], Array.from({ length: count }, wouldBe));
      }
      editCell(cells, start, component, value);
    },
  };
}

/** Makes objects like `model`, with `methods` in place of its own and an accessor in place of each of `keys`. */
function liveKind<T extends object>(
  model: T,
  keys: readonly string[],
  methods: Partial<T> & ThisType<T & Live>,
): (cells: Cells, field: Field) => T {
  const prototype = Object.create(Object.getPrototypeOf(model) as T) as T;
  keepUnproxied(prototype);
  for (const [name, value] of Object.entries(methods)) {
    Object.defineProperty(prototype, name, { value, writable: true, configurable: true });
  }
  const accessors = keys.map((_, component) => accessor(component, keys.length));
  const flags = Object.fromEntries(Object.entries(model).filter(([key]) => !keys.includes(key)));
  return (cells, field) => {
    const live = Object.assign(Object.create(prototype) as T, flags);
    Object.defineProperty(live, CELLS, { value: cells });
    Object.defineProperty(live, FIELD, { value: field });
    keys.forEach((key, component) => Object.defineProperty(live, key, accessors[component]));
    return live;
  };
}

export const liveVector = /* @__PURE__ */ liveKind(new Vector3(), ['x', 'y', 'z'], {
  set(x, y, z) {
    assignVector(this[CELLS], this[FIELD], x, y, z === undefined ? this.z : z);
    return this;
  },
  copy(source) {
    assignVector(this[CELLS], this[FIELD], source?.x, source?.y, source?.z);
    return this;
  },
  fromArray(array, offset = 0) {
    assignVector(this[CELLS], this[FIELD], array[offset], array[offset + 1], array[offset + 2]);
    return this;
  },
});

const _rotation = /* @__PURE__ */ new Quaternion();

// three's own methods go straight to _x, _y, _z and _w, so those are the accessors.
export const liveQuaternion = /* @__PURE__ */ liveKind(new Quaternion(), ['_x', '_y', '_z', '_w'], {
  set(x, y, z, w) {
    return this.copy(_rotation.set(x, y, z, w));
  },
  copy(source) {
    assignQuaternion(this[CELLS], this[FIELD], source);
    (this as unknown as { _onChangeCallback(): void })._onChangeCallback();
    return this;
  },
  fromArray(array, offset = 0) {
    return this.set(array[offset], array[offset + 1], array[offset + 2], array[offset + 3]);
  },
});
