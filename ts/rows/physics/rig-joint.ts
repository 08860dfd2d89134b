import { Vector3 } from 'three';
import { Joint, type JointMeasurement, type JointOptions } from '../../index.js';
import {
  draftDrive,
  draftFrames,
  draftFreedom,
  draftOrientationDrive,
  heap,
  JointState,
  mailbox,
  measureFrames,
  type RawWorld,
  unwrapAngle,
} from '../../internal.js';
import { TWIST, type Rig } from './rigs.js';

class RigState extends JointState {
  /** Private, as rows rewind it themselves. */
  readonly #rig: () => Rig;

  constructor(options: JointOptions, rig: () => Rig) {
    super(options, 'Rows.step');
    this.#rig = rig;
  }

  draft(raw: RawWorld): void {
    const { frameA, frameB, byDistance = false, freedoms, cone, springs, motors, turnSpring, turnMotor } = this.#rig();
    draftFrames(raw, frameA, frameB, byDistance);
    freedoms.forEach((freedom, axis) => draftFreedom(raw, axis, freedom));
    for (const drive of [...springs, ...motors]) draftDrive(raw, drive.axis, drive, drive.minForce);
    if (cone !== undefined) raw.draftCone(cone, cone);
    draftOrientationDrive(raw, turnSpring);
    draftOrientationDrive(raw, turnMotor, turnMotor?.spin);
  }
}

/** A joint that does what a rig says. The public joints have one drive to an axis, and entries need two. */
export class RigJoint extends Joint {
  readonly #state: RigState;
  readonly #rig: () => Rig;

  constructor(options: JointOptions, rig: () => Rig) {
    const state = new RigState(options, rig);
    super(state, options);
    this.#state = state;
    this.#rig = rig;
  }

  /** Sends the rig again, which wakes the bodies. */
  rigChanged(): void {
    this.#state.edited();
  }

  measure(): JointMeasurement {
    const { a, b = a } = this.#state;
    const { frameA, frameB, freedoms } = this.#rig();
    const measurement = { linear: new Vector3(), twist: 0, swing: new Vector3() };
    measureFrames(a, frameA, b, frameB, measurement);
    measurement.twist = unwrapAngle(measurement.twist, freedoms[TWIST] ?? 'free');
    return measurement;
  }

  /** What the spring or the motor of an axis last gave, in N or N·m. */
  driveLoad(axis: number, drives: 'springs' | 'motors'): number {
    const { link, a } = this.#state;
    const rig = this.#rig();
    const has = (name: typeof drives): boolean => rig[name].some((drive) => drive.axis === axis);
    if (!link || !a.member || !has(drives)) return 0;
    return a.member.simulation.raw.jointDriveLoad(link.handle, axis, Number(drives === 'motors' && has('springs'))) + 0;
  }

  /** What the motor of its whole rotation last gave, in N·m along the world's axes. */
  turnMotorLoad(): Vector3 {
    const { link, a } = this.#state;
    const { turnSpring, turnMotor } = this.#rig();
    if (!link || !a.member || !turnMotor) return new Vector3();
    a.member.simulation.raw.jointTurnLoad(link.handle, turnSpring ? 1 : 0);
    return new Vector3().fromArray(heap(), mailbox());
  }
}
