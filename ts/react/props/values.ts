// Props as JSX gives them: with arrays for vectors, and made anew in every render.
import { Euler, Quaternion, Vector3, type QuaternionLike, type Vector3Like } from 'three';

/** A vector, or an array of x, y and z. */
export type VectorProp = Vector3Like | readonly number[];

/** Some options, with an array allowed wherever a vector or a quaternion is. */
export type WithArrays<Options> = {
  [Name in keyof Options]: Options[Name] | (Vector3Like extends Options[Name] ? readonly number[] : never);
};

export type AnyProps = Readonly<Record<string, unknown>>;

const VECTORS = /* @__PURE__ */ new Set(
  /* @__PURE__ */ 'gravity surfaceVelocity oneWay wind anchor anchorA anchorB axis up forward position from to'.split(
    ' ',
  ),
);

export function toVector(value: VectorProp): Vector3Like {
  return Array.isArray(value) ? new Vector3().fromArray(value) : (value as Vector3Like);
}

export function toQuaternion(value: QuaternionLike | readonly number[]): QuaternionLike {
  return Array.isArray(value) ? new Quaternion().fromArray(value) : (value as QuaternionLike);
}

/** A prop's value as the engine takes it. */
export function toOption(name: string, value: unknown): unknown {
  if (value == null) return value;
  if (VECTORS.has(name)) return toVector(value as VectorProp);
  if (name === 'quaternion') return toQuaternion(value as QuaternionLike);
  if (name === 'via' && Array.isArray(value)) return value.map(toVector);
  return name === 'frameA' || name === 'frameB' ? toOptions(value) : value;
}

export function toOptions<Options>(props: object): Options {
  return Object.fromEntries(Object.entries(props).map(([name, value]) => [name, toOption(name, value)])) as Options;
}

function isList(value: object): value is ArrayLike<unknown> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

/** Compares data by value, and instances of other classes by identity. */
export function isSame(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (!a || !b || typeof a !== 'object' || typeof b !== 'object' || a.constructor !== b.constructor) return false;
  if (isList(a) && isList(b)) {
    return a.length === b.length && Array.prototype.every.call(a, (item, index) => isSame(item, b[index]));
  }
  if (a instanceof Vector3 || a instanceof Quaternion || a instanceof Euler) return isSame([...a], [...(b as Euler)]);
  return a.constructor === Object && changedNames(a, b).length === 0;
}

function changedNames(previous: object, next: object): string[] {
  const [a, b, names] = [previous as AnyProps, next as AnyProps, [] as string[]];
  for (const name in b) if (!isSame(a[name], b[name])) names.push(name);
  for (const name in a) if (!(name in b) && a[name] !== undefined) names.push(name);
  return names;
}

/** The names of the props that differ. A function is made anew in each render, so one in place of another is no change. */
export function changedProps(previous: object, next: object): string[] {
  const isFunction = (props: object, name: string): boolean => typeof (props as AnyProps)[name] === 'function';
  return changedNames(previous, next).filter((name) => !isFunction(previous, name) || !isFunction(next, name));
}

/** Those of some props that have one of `names` and a value. */
export function pick<Props extends object>(props: Props, names: ReadonlySet<string>): Props {
  const picked = {} as Props;
  for (const name in props) if (names.has(name) && props[name] !== undefined) picked[name] = props[name];
  return picked;
}

/** Keeps some properties of one object equal to props. One whose prop is taken away goes back to what it was. */
export class Assigner {
  private readonly target: Record<string, unknown>;
  private readonly names: ReadonlySet<string>;
  private readonly originals: Record<string, unknown> = {};
  private assigned: AnyProps = {};

  constructor(target: object, names: ReadonlySet<string>) {
    this.target = target as Record<string, unknown>;
    this.names = names;
  }

  /** Returns the names of those that changed. */
  assign(props: object): string[] {
    const { target, originals } = this;
    const next = pick(props as AnyProps, this.names);
    const changed = changedNames(this.assigned, next);
    for (const name of changed) {
      const present = target[name];
      if (!(name in originals)) originals[name] = present instanceof Vector3 ? present.clone() : present;
      target[name] = name in next ? toOption(name, next[name]) : originals[name];
    }
    this.assigned = next;
    return changed;
  }
}
