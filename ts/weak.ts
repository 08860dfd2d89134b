// Weak references, with stand-ins for hosts that hide garbage collection, as Cloudflare Workers did until 2025.

export type Weak<T extends object> = Pick<WeakRef<T>, 'deref'>;
type Finalizer<T> = Pick<FinalizationRegistry<T>, 'register' | 'unregister'>;

/** Where the host has no weak references, it is a strong one. */
export function weakRef<T extends object>(target: T): Weak<T> {
  return typeof WeakRef === 'function' ? new WeakRef(target) : { deref: () => target };
}

/** Where the host has no finalisers, `cleanUp` is never called. */
export function finalizer<T>(cleanUp: (held: T) => void): Finalizer<T> {
  return typeof FinalizationRegistry === 'function'
    ? new FinalizationRegistry(cleanUp)
    : { register: () => {}, unregister: () => false };
}
