import type { Collider } from '../../index.js';

/** The colliders that displace more water than their shapes hold, and by what factor. */
export const inflation = /* @__PURE__ */ new WeakMap<Collider, number>();
