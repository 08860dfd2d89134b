import type { Object3D } from 'three';
import { weakRef, type Weak } from '../internal.js';

interface History<T extends object> {
  readonly latest: T;
  /** Kept only while something else, such as a saved state, could bring them back. */
  readonly earlier: readonly Weak<T>[];
}

/**
 * What has been made for each object. Bodies and joints leave a world and come back without notice, as when it is
 * rewound, so the map never records which one is current: it asks.
 */
export class ObjectMap<T extends object> {
  private readonly histories = new WeakMap<Object3D, History<T>>();
  private readonly isCurrent: (item: T) => boolean;

  constructor(isCurrent: (item: T) => boolean) {
    this.isCurrent = isCurrent;
  }

  add(object: Object3D, latest: T): void {
    const history = this.histories.get(object);
    const earlier = history ? [weakRef(history.latest), ...history.earlier.filter((item) => item.deref())] : [];
    this.histories.set(object, { latest, earlier });
  }

  current(object: Object3D): T | undefined {
    const history = this.histories.get(object);
    if (!history || this.isCurrent(history.latest)) return history?.latest;
    for (const reference of history.earlier) {
      const item = reference.deref();
      if (item && this.isCurrent(item)) return item;
    }
    return undefined;
  }
}
