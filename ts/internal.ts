// All that the optional entry points may use besides the public API. The linter holds them to it. None exports this.
/** @internal */
export { rotationVectorOf } from './body/pose.js';
export { stretchable } from './body/binding.js';
export { expect, type PluginDetails } from './bytes/details.js';
export { idIn, isDropped, pluginFormats, type PluginFormat } from './bytes/plugins.js';
/** @internal */
export { fittedHullOptions } from './colliders/convex.js';
/** @internal */
export { meshOptions } from './colliders/mesh.js';
/** @internal */
export { addRider } from './draw/riders.js';
/** @internal */
export { HANDLE } from './engine/handle.js';
export { DeferredError } from './errors.js';
export { Placement } from './geometry/frame.js';
export { influences } from './geometry/influences.js';
export { instancedMeshOf, isInstancedMesh, meshesDrawnWith } from './geometry/instanced.js';
export { isGroupOfPrimitives, isInstancedNode, isPrimitive } from './geometry/primitives.js';
export { readSolids } from './geometry/read.js';
export { isSolid, partsOf, solidOf, solidsUnder, type Solid } from './geometry/solids.js';
export * from './geometry/world-matrix.js';
export { unpackPoints } from './geometry/write.js';
export * from './input/check.js';
export * from './input/limits.js';
export * as limits from './input/limits.js';
export { checkNames, type Names } from './input/names.js';
export { keepUnproxied } from './input/proxies.js';
export { RigJoint, type AxisMotor, type AxisSpring, type Rig } from './joints/rig.js';
/** @internal */
export { liveVector } from './live/vectors.js';
/** @internal */
export { impulseReceivers } from './queries/explosion.js';
export { blankRecord } from './wasm/runtime.js';
/** @internal */
export type { Extension, Simulation } from './world/simulation.js';
export { copyVector, countIslands, manifoldsOf, tuneBody, tuneWorld } from './world/tuning.js';
export { atan2, cos, sin } from './trig.js';
export { finalizer, weakRef, type Weak } from './weak.js';
