// Describes a joint to wasm, one part at a time, for the `addJoint` or `setJoint` that follows.
import type { Vector3Like } from 'three';
import { writeVector } from '../input/check.js';
import { DriveRecord, FrameRecord, type RawWorld } from '../wasm/generated/clatter.js';
import { blankRecord, post } from '../wasm/runtime.js';
import type { JointDrive, JointFrame, JointFreedom, JointSpring, OrientationDrive } from './settings.js';

const _frame = /* @__PURE__ */ blankRecord(FrameRecord.Length);
const _drive = /* @__PURE__ */ blankRecord(DriveRecord.Length);

function postFrame({ position, quaternion }: JointFrame, place: number): void {
  writeVector(_frame, FrameRecord.Position, position);
  quaternion.toArray(_frame, FrameRecord.Quaternion);
  post(_frame, place);
}

/** Begins a joint that holds nothing. Its axes are those of the frames, or else only the distance between them. */
export function draftFrames(raw: RawWorld, base: JointFrame, moving: JointFrame, byDistance: boolean): void {
  postFrame(base, 0);
  postFrame(moving, 1);
  raw.draftFrames(byDistance);
}

export function draftFreedom(raw: RawWorld, axis: number, freedom: JointFreedom): void {
  if (freedom === 'locked') raw.draftLimits(axis, 0, 0);
  else if (freedom !== 'free') raw.draftLimits(axis, freedom.lower, freedom.upper);
}

/** Starts a `DriveRecord`. Returns false for a drive that can do nothing, which then costs the solver nothing. */
function beginDrive({ stiffness = 0, damping, frequency, dampingRatio = 1 }: JointSpring, strength: number): boolean {
  _drive.fill(0);
  _drive[DriveRecord.MinForce] = -strength;
  _drive[DriveRecord.MaxForce] = strength;
  if (frequency === undefined) {
    _drive[DriveRecord.Stiffness] = stiffness;
    _drive[DriveRecord.Damping] = damping ?? (stiffness > 0 ? 0 : Infinity);
    return strength > 0 && (stiffness > 0 || damping !== 0);
  }
  const rate = 2 * Math.PI * frequency;
  _drive[DriveRecord.StiffnessPerMass] = rate * rate;
  _drive[DriveRecord.DampingPerMass] = 2 * dampingRatio * rate;
  return strength > 0 && frequency > 0;
}

/** Its force toward lower values has the same limit as toward higher ones, unless `minForce` gives another. */
export function draftDrive(raw: RawWorld, axis: number, drive: JointDrive | undefined, minForce?: number): void {
  if (!drive) return;
  const { maxForce = Infinity } = drive;
  if (!beginDrive(drive, Math.max(maxForce, -(minForce ?? 0)))) return;
  _drive[DriveRecord.MinForce] = minForce ?? -maxForce;
  _drive[DriveRecord.MaxForce] = maxForce;
  _drive[DriveRecord.TargetPosition] = drive.targetPosition ?? 0;
  _drive[DriveRecord.TargetVelocity] = drive.targetVelocity ?? 0;
  post(_drive);
  raw.draftDrive(axis);
}

/** `spin` is the relative spin to hold, along the base frame's axes. */
export function draftOrientationDrive(raw: RawWorld, drive: OrientationDrive | undefined, spin?: Vector3Like): void {
  if (!drive || !beginDrive(drive, drive.maxTorque ?? Infinity)) return;
  drive.target.toArray(_drive, DriveRecord.TargetRotation);
  if (spin) writeVector(_drive, DriveRecord.TargetSpin, spin);
  post(_drive);
  raw.draftTurnDrive();
}

/** Friction is a motor that holds a speed of zero. */
const BRAKE: JointSpring = {};

/** Adds friction along or about one axis, or to turning of every kind if there is no axis. */
export function draftFriction(raw: RawWorld, friction: number, axis?: number): void {
  if (!beginDrive(BRAKE, friction)) return;
  post(_drive);
  if (axis === undefined) raw.draftTurnDrive();
  else raw.draftDrive(axis);
}

/** Adds a spring along the distance. One that is slack pulls, but never pushes. */
export function draftElastic(raw: RawWorld, length: number, stiffness: number, decay: number, slack: boolean): void {
  _drive.fill(0);
  _drive[DriveRecord.Stiffness] = stiffness;
  _drive[DriveRecord.DampingPerMass] = decay;
  _drive[DriveRecord.TargetPosition] = length;
  _drive[DriveRecord.MinForce] = -Infinity;
  _drive[DriveRecord.MaxForce] = slack ? 0 : Infinity;
  post(_drive);
  raw.draftDrive(0);
}
