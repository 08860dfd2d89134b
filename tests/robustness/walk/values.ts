// Sensible arguments, and the ways to spoil them.
import type { Body, World } from 'clatter';
import { Quaternion, Vector3 } from 'three';
import type { Stock } from './stock.js';

const EXTREMES = [0, -0, -1, 0.5, 1e-300, 1e-30, 1e-12, 1e-6, 1e-3, 1e3, 1e6, 1e7, 1e9, -1e9, 1e18, 1e38, 1e149, 1e300];
export const ABSURD = [...EXTREMES, NaN, Infinity, -Infinity];

const junk = () => [
  ...[undefined, null, '', 'text', '1', true, false, Symbol('junk'), 1n, () => 0],
  ...[
    {},
    { x: 1, y: 2, z: 3 },
    { x: Symbol('x') },
    Object.create(null),
    [],
    [null],
    new Array(2),
    new Float32Array(2),
    new Vector3(),
    new Quaternion(0, 0, 0, 0),
  ],
];

const isPlain = (value: unknown) => Array.isArray(value) || (value as object)?.constructor === Object;

/** The arguments of one call. */
export type Arguments = (values: Values, receiver: never) => unknown[];

export class Values {
  constructor(
    readonly stock: Stock,
    /** What every callback runs. */
    readonly interrupt: () => void,
  ) {}

  number = (low: number, high: number) => Number(this.stock.random.between(low, high).toPrecision(3));
  chance = (share: number) => this.stock.random.between(0, 1) < share;
  flip = () => this.chance(0.5);
  pick = <T>(...items: T[]): T => this.stock.random.pick(items);
  list = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, index) => make(index));
  triple = (low: number, high: number) => this.list(3, () => this.number(low, high));
  vector = (reach = 3) => new Vector3(...this.triple(-reach, reach));
  size = () => new Vector3(...this.triple(0.2, 2));
  rotation = () => (this.flip() ? new Quaternion(...this.triple(-1, 1), 0.5) : new Quaternion());
  bits = () => this.pick(1, 1, 2, 3, -1);
  type = () => this.pick('dynamic', 'dynamic', 'dynamic', 'kinematic', 'static');
  maybe = <T>(value: T) => (this.flip() ? value : undefined);
  /** Some of a set of options. */
  some = (options: object, share = 0.25) =>
    Object.fromEntries(Object.entries(options).filter(() => this.chance(share)));
  callback = () => () => this.interrupt();
  filter = () => () => (this.interrupt(), this.chance(0.7));

  any = (kind: string) => this.stock.choose(this.stock.all(kind));
  /** Most calls go to one world, so that it grows crowded. */
  world = (): World => (this.chance(0.8) ? this.stock.all('World')[0] : this.any('World'));
  body = (world = this.world()): Body =>
    this.stock.choose(this.chance(0.8) ? (world?.bodies ?? []) : []) ?? this.any('Body');

  /** Replaces one part of some arguments, at any depth, and leaves the original parts alone. */
  spoil(whole: object): unknown {
    const copy = Array.isArray(whole) ? [...whole] : { ...whole };
    const key = this.pick(...Object.keys(copy));
    if (key !== undefined) copy[key] = this.spoilPart(copy[key]);
    return copy;
  }

  private spoilPart(part: unknown) {
    if (this.chance(0.15)) return this.flip() ? this.pick(...junk()) : this.any('Object');
    if (typeof part === 'number') return this.pick(...ABSURD);
    if (isPlain(part)) return this.spoil(part);
    if (!(part instanceof Vector3 || part instanceof Quaternion || part instanceof Float64Array)) {
      return this.pick(...junk(), this.any('Object'));
    }
    const absurd = this.pick(...ABSURD);
    const numbers = [...part].map((each) => (this.flip() ? absurd : each));
    return part instanceof Float64Array ? Float64Array.from(numbers) : new part.constructor(...numbers);
  }
}

/** A setter for each of a class's options. */
export function setters(owner: string, options: Record<string, (values: Values) => unknown>) {
  return Object.fromEntries(Object.entries(options).map(([key, make]) => [`${owner}.${key}=`, (v) => [make(v)]]));
}

/** Some of those options, for its constructor. */
export function someOf(v: Values, options: Record<string, (values: Values) => unknown>, share?: number) {
  return Object.fromEntries(Object.entries(v.some(options, share)).map(([key, make]) => [key, make(v)]));
}
