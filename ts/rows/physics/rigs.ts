// Each type of joint as a setting of the engine's one description: six axes, which are the three linear ones, the
// twist about x and the swings about y and z.
import { Quaternion, type Vector3 } from 'three';
import type { JointFreedom } from '../../index.js';
import type { AxisMotor, AxisSpring, Rig } from '../../internal.js';
import type { FullJoint, JointOf } from '../format/joint.js';
import { rotation, vector } from '../vectors.js';

export const [X, Y, Z, TWIST, SWING_Y, SWING_Z] = [0, 1, 2, 3, 4, 5];

type Axes = Omit<Partial<Rig>, 'frameA' | 'frameB'>;

/** Takes the engine's x, y and z to an entry's z, x and y, for the types that turn about z. */
const ABOUT_Z = new Quaternion(-0.5, -0.5, -0.5, 0.5);
const TURNS_ABOUT_Z = ['revolute', 'wheel', 'spherical', 'parallel'];
/** From this frequency up, a joint is as stiff as the solver can make it. */
const RIGID_HERTZ = 60;
const NO_TURN = new Quaternion();
const LINEAR = [X, Y, Z];
const LOCKED: readonly JointFreedom[] = ['locked', 'locked', 'locked'];
const FREE: readonly JointFreedom[] = ['free', 'free', 'free'];

function limit(isOn: boolean, lower: number, upper: number): JointFreedom {
  return isOn ? { lower, upper } : 'free';
}

function spring(axis: number, frequency: number, dampingRatio: number, more?: Partial<AxisSpring>): AxisSpring[] {
  return frequency > 0 && more?.maxForce !== 0 ? [{ axis, frequency, dampingRatio, ...more }] : [];
}

function motor(axis: number, targetVelocity: number, maxForce: number): AxisMotor[] {
  return maxForce > 0 ? [{ axis, targetVelocity, maxForce }] : [];
}

function turnSpring(frequency: number, dampingRatio: number, maxTorque: number, target = NO_TURN): Axes {
  return frequency > 0 && maxTorque > 0 ? { turnSpring: { target, frequency, dampingRatio, maxTorque } } : {};
}

function turnMotor(spin: Vector3, maxTorque: number): Axes {
  return maxTorque > 0 ? { turnMotor: { spin, maxTorque } } : {};
}

function distance(it: JointOf<'distance'>): Axes {
  if (!it.enableSpring || (it.enableLimit && it.minLength === it.maxLength)) {
    return { byDistance: true, freedoms: [{ lower: it.length, upper: it.length }] };
  }
  const [minForce, maxForce] = [it.lowerSpringForce ?? -Infinity, it.upperSpringForce ?? Infinity];
  const elastic = { axis: X, frequency: it.hertz, dampingRatio: it.dampingRatio, targetPosition: it.length };
  return {
    byDistance: true,
    freedoms: [limit(it.enableLimit, it.minLength, it.maxLength)],
    springs: it.hertz > 0 && minForce < maxForce ? [{ ...elastic, minForce, maxForce }] : [],
    motors: it.enableMotor ? motor(X, it.motorSpeed, it.maxMotorForce) : [],
  };
}

function revolute(it: JointOf<'revolute'>): Axes {
  return {
    freedoms: [...LOCKED, limit(it.enableLimit, it.lowerAngle, it.upperAngle), 'locked', 'locked'],
    springs: it.enableSpring ? spring(TWIST, it.hertz, it.dampingRatio, { targetPosition: it.targetAngle }) : [],
    motors: it.enableMotor ? motor(TWIST, it.motorSpeed, it.maxMotorTorque) : [],
  };
}

function prismatic(it: JointOf<'prismatic'>): Axes {
  return {
    freedoms: [limit(it.enableLimit, it.lowerTranslation, it.upperTranslation), 'locked', 'locked', ...LOCKED],
    springs: it.enableSpring ? spring(X, it.hertz, it.dampingRatio, { targetPosition: it.targetTranslation }) : [],
    motors: it.enableMotor ? motor(X, it.motorSpeed, it.maxMotorForce) : [],
  };
}

function wheel(it: JointOf<'wheel'>): Axes {
  const travel = limit(it.enableSuspensionLimit, it.lowerSuspensionLimit, it.upperSuspensionLimit);
  const lock = limit(it.enableSteeringLimit, it.lowerSteeringLimit, it.upperSteeringLimit);
  const steering = { targetPosition: it.targetSteeringAngle, maxForce: it.maxSteeringTorque };
  return {
    freedoms: ['locked', travel, 'locked', 'free', it.enableSteering ? lock : 'locked', 'locked'],
    springs: [
      ...(it.enableSuspensionSpring ? spring(Y, it.suspensionHertz, it.suspensionDampingRatio) : []),
      ...(it.enableSteering ? spring(SWING_Y, it.steeringHertz, it.steeringDampingRatio, steering) : []),
    ],
    motors: it.enableSpinMotor ? motor(TWIST, it.spinSpeed, it.maxSpinTorque) : [],
  };
}

function weld(it: JointOf<'weld'>): Axes {
  return {
    freedoms: [...(it.linearHertz > 0 ? FREE : LOCKED), ...(it.angularHertz > 0 ? FREE : LOCKED)],
    springs: LINEAR.flatMap((axis) => spring(axis, it.linearHertz, it.linearDampingRatio)),
    ...turnSpring(it.angularHertz, it.angularDampingRatio, Infinity),
  };
}

function spherical(it: JointOf<'spherical'>, toBase: Quaternion): Axes {
  const target = ABOUT_Z.clone().conjugate().multiply(rotation(it.targetRotation)).multiply(ABOUT_Z);
  return {
    freedoms: [...LOCKED, limit(it.enableTwistLimit, it.lowerTwistAngle, it.upperTwistAngle)],
    cone: it.enableConeLimit ? Math.min(it.coneAngle, Math.PI) : undefined,
    ...(it.enableSpring && turnSpring(it.hertz, it.dampingRatio, Infinity, target)),
    ...(it.enableMotor && turnMotor(vector(it.motorVelocity).applyQuaternion(toBase), it.maxMotorTorque)),
  };
}

function driven(it: JointOf<'motor'>, toBase: Quaternion): Axes {
  const velocity = vector(it.linearVelocity).applyQuaternion(toBase);
  const pull = { maxForce: it.maxSpringForce };
  return {
    springs: LINEAR.flatMap((axis) => spring(axis, it.linearHertz, it.linearDampingRatio, pull)),
    motors: LINEAR.flatMap((axis) => motor(axis, velocity.getComponent(axis), it.maxVelocityForce)),
    ...turnSpring(it.angularHertz, it.angularDampingRatio, it.maxSpringTorque),
    ...turnMotor(vector(it.angularVelocity).applyQuaternion(toBase), it.maxVelocityTorque),
  };
}

function parallel({ hertz, dampingRatio, maxTorque }: JointOf<'parallel'>): Axes {
  const strength = { maxForce: maxTorque ?? Infinity };
  return { springs: [SWING_Y, SWING_Z].flatMap((axis) => spring(axis, hertz, dampingRatio, strength)) };
}

const TYPES = { distance, revolute, prismatic, wheel, weld, spherical, motor: driven, parallel, filter: () => ({}) };

/** Whether an entry has a velocity along the world's axes, so that its rig depends on how body A is turned. */
export function followsBase(it: FullJoint): boolean {
  if (it.type === 'spherical') return it.enableMotor && it.motorVelocity.some(Boolean);
  return it.type === 'motor' && (it.linearVelocity.some(Boolean) || it.angularVelocity.some(Boolean));
}

export function makeRig(entry: FullJoint, turnOfA: Quaternion): Rig {
  const [frameA, frameB] = [entry.localFrameA, entry.localFrameB].map(({ pos, rot }) => ({
    position: vector(pos),
    quaternion: rotation(rot).multiply(TURNS_ABOUT_Z.includes(entry.type) ? ABOUT_Z : NO_TURN),
  }));
  const toBase = turnOfA.clone().multiply(frameA.quaternion).conjugate();
  const axes = TYPES[entry.type] as (entry: FullJoint, toBase: Quaternion) => Axes;
  const { constraintHertz: hertz, constraintDampingRatio: dampingRatio } = entry;
  const softness = hertz < RIGID_HERTZ ? ([hertz, dampingRatio] as const) : undefined;
  return { frameA, frameB, softness, freedoms: [], springs: [], motors: [], ...axes(entry, toBase) };
}
