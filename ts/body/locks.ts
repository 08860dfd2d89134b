import type { BodyHandle } from '../engine/bodies.js';
import { checkBoolean, checkChoice, checkOptions } from '../input/check.js';
import { BodyRecord } from '../wasm/generated/clatter.js';

/** The world axes that a dynamic body may not move along, or turn about. */
export interface Locks {
  /** No motion along x. @default false */
  linearX: boolean;
  /** No motion along y. @default false */
  linearY: boolean;
  /** No motion along z. @default false */
  linearZ: boolean;
  /** No turning about x. @default false */
  angularX: boolean;
  /** No turning about y. @default false */
  angularY: boolean;
  /** No turning about z. @default false */
  angularZ: boolean;
}

/** In the order of their bits. */
const NAMES = ['linearX', 'linearY', 'linearZ', 'angularX', 'angularY', 'angularZ'] as const;

export function checkLocks(locks: Partial<Locks>, label: string): number {
  for (const name of Object.keys(checkOptions(locks, label))) checkChoice(name, NAMES, `${label}: each name`);
  const bitOf = (name: keyof Locks): number => Number(checkBoolean(locks[name] ?? false, `${label}.${name}`));
  return NAMES.reduce((bits, name, bit) => bits | (bitOf(name) << bit), 0);
}

/** A view of the locks in a body's record. */
export function liveLocks(body: BodyHandle): Locks {
  const locks = {} as Locks;
  NAMES.forEach((name, bit) => {
    Object.defineProperty(locks, name, {
      enumerable: true,
      get: () => ((body.read(BodyRecord.Locks) >> bit) & 1) === 1,
      set: (value: boolean) => {
        const others = body.read(BodyRecord.Locks) & ~(1 << bit);
        body.edit(BodyRecord.Locks, others | (Number(checkBoolean(value, `Body.locks.${name}`)) << bit));
      },
    });
  });
  return Object.seal(locks);
}
