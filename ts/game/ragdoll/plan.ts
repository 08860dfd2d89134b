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
  /** For a model's knee or elbow: like `rest`, but for the pose that the bones are in when it is called. */
  readonly hingeRest?: () => Matrix4;
}

/** What a ragdoll is built from. */
export interface Plan {
  /** An ancestor of all the bones, or the first of them. */
  readonly root: Object3D;
  readonly parts: readonly PartPlan[];
  /** What the bones move. */
  readonly meshes: readonly SkinnedMesh[];
  /** The way to the figure's head, in the first part's frame. */
  readonly up: Vector3;
  /** The way that it faces, in the same frame. */
  readonly forward: Vector3;
  /** In kg, unless the options give one. By default, that of as much water. */
  readonly mass?: number;
}
