import type { QuaternionLike, Vector3Like } from 'three';
import type { JointLimits } from '../../index.js';
import type { Names } from '../../internal.js';

/** How far a part may turn from its rest pose. */
export interface RagdollLimits {
  /** How far its axis may tilt, in radians. */
  swingLimit?: number;
  /** How far it may turn about its axis, in radians. */
  twistLimits?: JointLimits;
  /** In the bone's frame. By default, along the bone. For a hinge, give its axle, and a small `swingLimit`. */
  axis?: Vector3Like;
}

export const RAGDOLL_LIMITS: Names<RagdollLimits> = { swingLimit: 1, twistLimits: 1, axis: 1 };

/** What every ragdoll takes. */
export interface RagdollOptions {
  /** Of all its parts, in kg. By default, 70 for a humanoid of 1.8 m, and that of as much water for a model. */
  mass?: number;
  /**
   * Makes every joint a cone of this half angle, in radians. By default a humanoid's are anatomical, and a model's 0.8
   * but for its knees and elbows, which are hinges.
   */
  swingLimit?: number;
  /** The twist of every such cone, in radians. @default { lower: -0.5, upper: 0.5 } */
  twistLimits?: JointLimits;
  /** For single joints, by the name of the bone that they move. */
  limits?: Readonly<Record<string, RagdollLimits>>;
  /** Of its colliders. @default 0.8 */
  friction?: number;
  /** The groups that its colliders are in. @default 1 */
  collisionGroups?: number;
  /** The groups that they meet. By default, all. */
  collidesWith?: number;
}

const SHARED: Names<RagdollOptions> = {
  mass: 1,
  swingLimit: 1,
  twistLimits: 1,
  limits: 1,
  friction: 1,
  collisionGroups: 1,
  collidesWith: 1,
};

/** What `new Ragdoll` takes. */
export interface HumanoidOptions extends RagdollOptions {
  /** In metres. @default 1.8 */
  height?: number;
  /** Of the point between its feet, in metres. @default (0, 0, 0) */
  position?: Vector3Like;
  /** Unturned, it stands along y and faces +z. */
  quaternion?: QuaternionLike;
}

export const HUMANOID_OPTIONS: Names<HumanoidOptions> = { ...SHARED, height: 1, position: 1, quaternion: 1 };

/** What `Ragdoll.fromSkinnedMesh` takes. */
export interface SkinnedRagdollOptions extends RagdollOptions {
  /** The names of the bones that get a body. By default, each that moves a fair share of the skin. */
  bones?: readonly string[];
}

export const SKINNED_OPTIONS: Names<SkinnedRagdollOptions> = { ...SHARED, bones: 1 };

/** What `Ragdoll.drive` takes. */
export interface RagdollDriveOptions {
  /** How fast each limb closes on its target, in Hz. @default 6 */
  frequency?: number;
  /** The most that a joint turns with, in N·m. @default Infinity */
  maxTorque?: number;
  /**
   * Whether the first part is pulled to the target's place too. Without that, nothing keeps it upright.
   * @default true
   */
  holdRoot?: boolean;
}

export const DRIVE_OPTIONS: Names<RagdollDriveOptions> = { frequency: 1, maxTorque: 1, holdRoot: 1 };
