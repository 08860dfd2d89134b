// A joint that is set in full from plain data. Scene files need two drives to an axis, and the public joints have one.
import { Vector3 } from 'three';
import { HANDLE } from '../engine/handle.js';
import { writeVector } from '../input/check.js';
import {
  AxisRecord,
  ConeRecord,
  DriveRecord,
  JointRecord,
  OrientationRecord,
  PoseRecord,
  SpringRecord,
} from '../wasm/generated/clatter.js';
import { blankRecord, heap, mailbox } from '../wasm/runtime.js';
import { axisAt } from './axes.js';
import { measureFrames, type JointMeasurement } from './frames.js';
import { Joint, type JointOptions } from './joint.js';
import type { JointDrive, JointFrame, JointFreedom, OrientationDrive } from './settings.js';

export interface AxisSpring extends Pick<JointDrive, 'targetPosition' | 'maxForce'> {
  readonly axis: number;
  readonly frequency: number;
  readonly dampingRatio: number;
  /** Only along a distance. By default, the opposite of `maxForce`. */
  readonly minForce?: number;
}

export interface AxisMotor {
  readonly axis: number;
  readonly targetVelocity: number;
  readonly maxForce: number;
}

/** A joint as the engine takes it. It is never changed. */
export interface Rig {
  readonly frameA: JointFrame;
  readonly frameB: JointFrame;
  /** Whether its only axis is the distance between the frames. */
  readonly byDistance?: boolean;
  /** By axis. One that is left out is free. */
  readonly freedoms: readonly JointFreedom[];
  readonly cone?: number;
  readonly springs: readonly AxisSpring[];
  readonly motors: readonly AxisMotor[];
  readonly turnSpring?: Required<Pick<OrientationDrive, 'target' | 'frequency' | 'dampingRatio' | 'maxTorque'>>;
  /** Its spin is along the base frame's axes. */
  readonly turnMotor?: { readonly spin: Vector3; readonly maxTorque: number };
  /** The frequency and the damping ratio of its locks and limits, if they are to be softer than they can be. */
  readonly softness?: readonly [hertz: number, dampingRatio: number];
}

/** A rig's record. The scene format has checked its numbers. */
function encode(rig: Rig): number[] {
  const { frameA, frameB, freedoms, cone, springs, motors, turnSpring, turnMotor, softness } = rig;
  const record = blankRecord(JointRecord.Own);
  const put = (at: number, ...values: number[]): void => values.forEach((value, index) => (record[at + index] = value));
  for (const [at, { position, quaternion }] of [
    [JointRecord.FrameA, frameA],
    [JointRecord.FrameB, frameB],
  ] as const) {
    position.toArray(record, at);
    quaternion.toArray(record, at + PoseRecord.Quaternion);
  }
  put(JointRecord.ByDistance, Number(rig.byDistance ?? false));
  if (softness) put(JointRecord.IsSoft, 1, ...softness);
  freedoms.forEach((freedom, axis) => {
    if (typeof freedom === 'string') put(axisAt(axis) + AxisRecord.IsLocked, Number(freedom === 'locked'));
    else put(axisAt(axis), freedom.lower, freedom.upper, 0, 1);
  });
  for (const { axis, frequency, dampingRatio, targetPosition = 0, maxForce = Infinity, minForce } of springs) {
    const drive = axisAt(axis) + AxisRecord.Drive;
    put(drive + SpringRecord.Frequency, frequency, dampingRatio, maxForce, targetPosition);
    put(drive + DriveRecord.IsPresent, 1);
    put(JointRecord.MinForce, minForce ?? -maxForce);
  }
  for (const motor of motors) put(axisAt(motor.axis) + AxisRecord.MotorVelocity, motor.targetVelocity, motor.maxForce);
  if (cone !== undefined) put(JointRecord.Cone + ConeRecord.Round, cone, 0, 1);
  if (turnSpring) {
    const { frequency, dampingRatio, maxTorque, target } = turnSpring;
    put(JointRecord.OrientationDrive + SpringRecord.Frequency, frequency, dampingRatio, maxTorque, ...target);
    put(JointRecord.OrientationDrive + OrientationRecord.IsPresent, 1);
  }
  if (turnMotor) {
    writeVector(record, JointRecord.MotorSpin, turnMotor.spin);
    put(JointRecord.MotorTorque, turnMotor.maxTorque);
  }
  return record;
}

export class RigJoint extends Joint {
  constructor(options: JointOptions, rig: Rig) {
    super(options, 'Rows.step');
    this.setRig(rig);
  }

  /** It wakes the bodies. */
  setRig(rig: Rig): void {
    const record = encode(rig);
    for (let at: number = JointRecord.ByDistance; at < record.length; at++) this[HANDLE].write(at, record[at]);
    this[HANDLE].edited();
  }

  measure(): JointMeasurement {
    return measureFrames(this[HANDLE], { linear: new Vector3(), twist: 0, swing: new Vector3() });
  }

  /** What the spring or the motor of an axis last gave, in N or N·m. */
  driveLoad(axis: number, drives: 'springs' | 'motors'): number {
    const state = this[HANDLE];
    const hasSpring = state.read(axisAt(axis) + AxisRecord.Drive + DriveRecord.IsPresent);
    const has = drives === 'springs' ? hasSpring : state.read(axisAt(axis) + AxisRecord.MotorForce);
    if (!state.table || !has) return 0;
    return state.table.raw.jointDriveLoad(state.slot, axis, drives === 'motors' ? hasSpring : 0) + 0;
  }

  /** What the motor of its whole rotation last gave, in N·m along the world's axes. */
  turnMotorLoad(): Vector3 {
    const state = this[HANDLE];
    if (!state.table || !state.read(JointRecord.MotorTorque)) return new Vector3();
    const hasSpring = state.read(JointRecord.OrientationDrive + OrientationRecord.IsPresent);
    state.table.raw.jointTurnLoads(state.slot);
    return new Vector3().fromArray(heap(), mailbox() + 3 * hasSpring);
  }
}
