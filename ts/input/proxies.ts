// Stores such as Vue's and Valtio's wrap what is put in them in a Proxy, which has none of a class's private fields.
import { PhysicsError } from '../errors.js';

/** Has Vue and Valtio keep the objects that share a prototype as they are. */
export function keepUnproxied(prototype: object): void {
  // This is what Vue's `markRaw` sets.
  Object.defineProperty(prototype, '__v_skip', { value: true, writable: true, configurable: true });
  // Valtio leaves alone whatever has this key. Without a function there, it is still not iterable.
  if (!(Symbol.iterator in prototype)) Object.defineProperty(prototype, Symbol.iterator, { writable: true });
}

/** For an object that lacks the private fields of its class. */
export function refuseProxy(kind: string): never {
  throw new PhysicsError(
    `This ${kind} is a Proxy or a copy of one, and cannot be used. Keep it in a property of the store, as in proxy({ ${kind.toLowerCase()} }), or mark it as raw.`,
  );
}

const PROBE = Symbol('probe');

/** The item that is `value`, even if one is a Proxy of the other: they then share a property that is defined on either. */
export function findThroughProxy<T extends object>(items: readonly T[], value: T): T | undefined {
  if (items.includes(value)) return value;
  const token = {};
  if (Object(value) !== value || !Reflect.defineProperty(value, PROBE, { value: token, configurable: true })) {
    return undefined;
  }
  const found = items.find((item) => Object.getOwnPropertyDescriptor(item, PROBE)?.value === token);
  Reflect.deleteProperty(found ?? value, PROBE);
  return found;
}
