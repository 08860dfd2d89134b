import { Random } from '../../api/random-shapes.js';

/** Mixes two whole numbers into one that looks random. */
function mix(a: number, b: number) {
  const stirred = Math.imul(a ^ b, 0x9e3779b1);
  return Math.imul(stirred ^ (stirred >>> 15), 0x85ebca6b) >>> 0;
}

/** All that a walk has made. Nothing leaves it, so what is drawn from it is often stale. */
export class Stock {
  private readonly byKind = new Map<string, object[]>();
  private readonly ids = new Map<object, number>();
  private nextId = 0;
  random = new Random(0);

  /** Each turn has its own numbers and ids, so leaving one turn out hardly disturbs the others. */
  beginTurn(seed: number, turn: number) {
    this.random = new Random(mix(mix(seed, 1), turn));
    this.nextId = 100 * turn;
  }

  /** Files a value under each of its classes, or under one kind. */
  add<T extends object>(value: T, kind?: string): T {
    if (this.ids.has(value)) return value;
    this.ids.set(value, this.nextId++);
    const kinds = kind ? [kind, 'Object'] : [];
    for (let at = value; !kind && (at = Object.getPrototypeOf(at));) kinds.push(at.constructor.name);
    for (const each of kinds) this.byKind.set(each, [...this.all(each), value]);
    return value;
  }

  has(value: object) {
    return this.ids.has(value);
  }

  all(kind: string) {
    return (this.byKind.get(kind) ?? []) as never[];
  }

  /** By rendezvous hashing, so that the choice does not depend on how many others there are. */
  choose<T extends object>(values: readonly T[]): T | undefined {
    const roll = this.random.below(2 ** 31);
    const score = (value: T) => mix(this.ids.get(value) ?? 0, roll);
    return values.reduce((best, value) => (score(value) > score(best) ? value : best), values[0]);
  }

  /** A value as source text, for the log of a walk that failed. */
  show(value: unknown): string {
    if (typeof value === 'string') return JSON.stringify(value);
    if (Object(value) !== value) return typeof value === 'bigint' ? `${value}n` : String(value);
    if (typeof value === 'function') return 'callback';
    if (this.ids.has(value)) return `${value.constructor.name.toLowerCase()}${this.ids.get(value)}`;
    if (Symbol.iterator in value) {
      const items = Array.from(value, (item) => this.show(item)).join(', ');
      return Array.isArray(value) ? `[${items}]` : `${value.constructor.name}(${items})`;
    }
    if (value.constructor && value.constructor !== Object) return value.constructor.name;
    const fields = Object.entries(value).map(([key, field]) => `${key}: ${this.show(field)}`);
    return `{ ${fields.join(', ')} }`;
  }
}
