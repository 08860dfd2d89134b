// The parts that joints are set up from, and what each may hold.
import type { Quaternion, QuaternionLike, Vector3, Vector3Like } from 'three';
import {
  DAMPING_RATIO,
  FREQUENCY,
  MAX_COORDINATE,
  MAX_OFFSET,
  MAX_SPEED,
  NOT_NEGATIVE,
  STIFFNESS,
} from '../input/limits.js';
import {
  choice,
  either,
  Form,
  isObject,
  maybeIn,
  NOTHING,
  numberIn,
  optional,
  ROTATION,
  vectorWithin,
  type Kind,
} from '../live/forms.js';
import {
  AxisRecord,
  ConeRecord,
  DriveRecord,
  OrientationRecord,
  PoseRecord,
  SpringRecord,
} from '../wasm/generated/clatter.js';

/** How far an axis may go from where the joint was made, in metres or radians. */
export interface JointLimits {
  /** The least value. A linear one may be `-Infinity`. */
  lower: number;
  /** The greatest. Angles may lie anywhere on the circle, and a whole turn or more between them limits nothing. */
  upper: number;
}

/** Whether an axis may move, and how far. */
export type JointFreedom = 'locked' | 'free' | JointLimits;

/** The half angles of an oval cone, in radians from 0 to π. */
export interface SwingLimit {
  /** How far the axis may tilt about the joint's y. */
  aboutY: number;
  /** How far it may tilt about the joint's z. */
  aboutZ: number;
}

/** How hard a drive pulls: either `stiffness` and `damping`, or `frequency` and `dampingRatio`. */
export interface JointSpring {
  /** In N/m or N·m/rad. @default 0 */
  stiffness?: number;
  /** In N·s/m or N·m·s/rad. By default 0 with a stiffness, and infinite without one, which makes a motor. */
  damping?: number;
  /** In Hz, whatever the mass. It takes the place of `stiffness` and `damping`, and 0 turns the drive off. */
  frequency?: number;
  /** Goes with `frequency`. Below 1 the drive overshoots. @default 1 */
  dampingRatio?: number;
}

/** Pushes an axis with `stiffness × (targetPosition − position) + damping × (targetVelocity − velocity)`. */
export interface JointDrive extends JointSpring {
  /**
   * Where the spring rests, in metres or radians. An angle is reached the short way round, unless limits bar that.
   * @default 0
   */
  targetPosition?: number;
  /** In m/s or rad/s. @default 0 */
  targetVelocity?: number;
  /** The most that it pushes with, in N or N·m. @default Infinity */
  maxForce?: number;
}

/** Turns the moving frame toward an orientation, about whichever axis leads there. */
export interface OrientationDrive<Rotation = Quaternion> extends JointSpring {
  /** The moving frame's orientation in the base frame. */
  target: Rotation;
  /** The most that it turns with, in N·m. @default Infinity */
  maxTorque?: number;
}

/** An orientation drive as it is given. Its target is no rotation by default. */
export type OrientationDriveOptions = Partial<OrientationDrive<QuaternionLike>>;

/** A point and three axes. */
export interface JointFrame {
  /** Its origin, in metres. */
  position: Vector3;
  /** Its orientation. */
  quaternion: Quaternion;
}

/** A frame as it is given. */
export interface JointFrameOptions {
  /** Its origin, in metres. @default (0, 0, 0) */
  position?: Vector3Like;
  /** Its orientation. By default it is not turned. */
  quaternion?: QuaternionLike;
}

export const POINT = /* @__PURE__ */ vectorWithin(MAX_COORDINATE);
/** A limit on a force or a torque, which is none by default. */
export const STRENGTH = /* @__PURE__ */ numberIn(NOT_NEGATIVE, Infinity);

export const FRAME = /* @__PURE__ */ new Form<JointFrame>('JointFrame', {
  position: [0, POINT],
  quaternion: [PoseRecord.Quaternion, ROTATION],
});

function checkOrder(record: readonly number[], at: number, label: string): void {
  const [lower, upper] = [record[at + AxisRecord.Lower], record[at + AxisRecord.Upper]];
  if (lower <= upper) return;
  throw new RangeError(`${label}: lower (${lower}) is above upper (${upper}). Swap them, or assign both at once.`);
}

const LIMITS = /* @__PURE__ */ new Form<JointLimits>(
  'JointLimits',
  {
    lower: [AxisRecord.Lower, numberIn({ min: -Infinity, max: MAX_OFFSET })],
    upper: [AxisRecord.Upper, numberIn({ min: -MAX_OFFSET, max: Infinity })],
  },
  checkOrder,
);

export const FREEDOM: Kind<JointFreedom> = /* @__PURE__ */ either(
  LIMITS,
  choice(['free', 'locked'] as const, '"locked", "free" or { lower, upper }'),
  isObject,
);

/** An axis's freedom as limits alone. Without them, it is as locked or as free as it was. */
export const OPTIONAL_LIMITS = /* @__PURE__ */ optional(LIMITS, { ...NOTHING, length: 1 });

/** Likewise, but without them it is free. */
export const LIMITS_OR_FREE = /* @__PURE__ */ optional(LIMITS, {
  ...NOTHING,
  length: 1,
  encode: (_, record, at) => (record[at] = 0),
});

const HALF_ANGLE = /* @__PURE__ */ numberIn({ min: 0, max: Math.PI });
const OVAL = /* @__PURE__ */ new Form<SwingLimit>('SwingLimit', {
  aboutY: [ConeRecord.AboutY, HALF_ANGLE],
  aboutZ: [ConeRecord.AboutZ, HALF_ANGLE],
});
export const CONE = /* @__PURE__ */ optional(either(OVAL, HALF_ANGLE, isObject));

// A drive keeps no defaults, as that of one field depends on the others.
const MAX_FORCE = [SpringRecord.Strength, /* @__PURE__ */ maybeIn(NOT_NEGATIVE)] as const;
const SPRING = {
  stiffness: [SpringRecord.Stiffness, /* @__PURE__ */ maybeIn(STIFFNESS)],
  damping: [SpringRecord.Damping, /* @__PURE__ */ maybeIn(NOT_NEGATIVE)],
  frequency: [SpringRecord.Frequency, /* @__PURE__ */ maybeIn(FREQUENCY)],
  dampingRatio: [SpringRecord.DampingRatio, /* @__PURE__ */ maybeIn(DAMPING_RATIO)],
} as const;

export const DRIVE = /* @__PURE__ */ optional(
  new Form<JointDrive>('JointDrive', {
    targetPosition: [DriveRecord.TargetPosition, maybeIn({ min: -MAX_OFFSET, max: MAX_OFFSET })],
    targetVelocity: [DriveRecord.TargetVelocity, maybeIn({ min: -MAX_SPEED, max: MAX_SPEED })],
    ...SPRING,
    maxForce: MAX_FORCE,
  }),
);

export const ORIENTATION_DRIVE = /* @__PURE__ */ optional(
  new Form<OrientationDrive>('OrientationDrive', {
    target: [OrientationRecord.Target, ROTATION],
    ...SPRING,
    maxTorque: MAX_FORCE,
  }),
);
