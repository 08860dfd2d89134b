import type { Matrix4, Object3D, SkinnedMesh, Vector3 } from 'three';
import type { Collider } from '../../index.js';
import type { RagdollLimits } from './options.js';

/** One part of a ragdoll that is yet to be built. Its frame is the bone's, in metres. */
export interface PartPlan {
  readonly bone: Object3D;
  /** The index of the part that it hangs from, which comes earlier. The first part has none. */
  readonly parent: number | undefined;
  readonly collider: Collider;
  /** From the joint toward the far end. */
  readonly along: Vector3;
  /** The bone's world matrix if it alone were at rest against its parent part. By default, it is at rest now. */
  readonly rest?: Matrix4;
  readonly limits?: RagdollLimits;
}

/** What a ragdoll is built from. */
export interface Plan {
  /** An ancestor of all the bones, or the first of them. */
  readonly root: Object3D;
  readonly parts: readonly PartPlan[];
  /** What the bones move. */
  readonly meshes: readonly SkinnedMesh[];
  /** In kg, unless the options give one. By default, that of as much water. */
  readonly mass?: number;
}
