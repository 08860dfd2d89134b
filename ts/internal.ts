// All that `clatter/rows` may use besides the public API. The linter holds it to that. No entry point exports this.
/** @internal */
export { bodyState } from './body/body.js';
export { rotationVectorOf } from './body/mechanics.js';
export type { Row } from './body/row.js';
export { checkArray, checkNumber, checkOptions, describe, mustBe } from './input/check.js';
export {
  FACTOR,
  FRACTION,
  GROUP_INDEX,
  MASS,
  MAX_BODIES,
  MAX_CELLS,
  MAX_COORDINATE,
  SIZE,
  SUBSTEPS,
  TIMESTEP,
} from './input/limits.js';
export * as limits from './input/limits.js';
export { draftDrive, draftFrames, draftFreedom, draftOrientationDrive } from './joints/draft.js';
export { measureFrames, unwrapAngle } from './joints/frames.js';
export { JointState } from './joints/state.js';
export { BodyRow, type RawWorld } from './wasm/generated/clatter.js';
export { blankRecord, heap, mailbox } from './wasm/runtime.js';
export { DeferredError } from './world/stepper.js';
export { countIslands, manifoldsOf, tuneBody, tuneJoint, tuneWorld } from './world/tuning.js';
