import type { Collider } from '../../index.js';

/** The colliders of ragdolls, which float with no option, each with the factor on the volume that it displaces. */
export const swimmers = /* @__PURE__ */ new WeakMap<Collider, number>();
