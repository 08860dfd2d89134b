import { checkBoolean, checkChoice, checkOptions } from '../input/check.js';
import type { WatchedRecord } from '../live/cells.js';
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

/** The bit of `angularX`. */
export const FIRST_ANGULAR_LOCK = 3;

export function isLocked(bits: number, bit: number): boolean {
  return ((bits >> bit) & 1) === 1;
}

export function checkLocks(locks: Partial<Locks>, label: string): number {
  for (const name of Object.keys(checkOptions(locks, label))) checkChoice(name, NAMES, `${label}: each name`);
  const bitOf = (name: keyof Locks): number => Number(checkBoolean(locks[name] ?? false, `${label}.${name}`));
  return NAMES.reduce((bits, name, bit) => bits | (bitOf(name) << bit), 0);
}

/** A view of the locks among a body's properties. */
export function liveLocks(properties: WatchedRecord): Locks {
  const locks = {} as Locks;
  NAMES.forEach((name, bit) => {
    Object.defineProperty(locks, name, {
      enumerable: true,
      get: () => isLocked(properties.read(BodyRecord.Locks), bit),
      set: (value: boolean) => {
        const others = properties.read(BodyRecord.Locks) & ~(1 << bit);
        properties.edit(BodyRecord.Locks, others | (Number(checkBoolean(value, `Body.locks.${name}`)) << bit));
      },
    });
  });
  return Object.seal(locks);
}
