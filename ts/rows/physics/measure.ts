// A joint row's `measured`.
import { Vector3 } from 'three';
import type { Body, JointFreedom, JointMeasurement } from '../../index.js';
import type { Rig, RigJoint } from '../../internal.js';
import type { FullJoint } from '../format/joint.js';
import type { Measured } from '../types.js';
import { toVec3 } from '../vectors.js';
import { SWING_Y, TWIST, X } from './rigs.js';

/** How far a coordinate is from where it may be. */
function excess(value: number, freedom: JointFreedom = 'free'): number {
  if (typeof freedom === 'string') return freedom === 'locked' ? value : 0;
  return Math.max(freedom.lower - value, value - freedom.upper, 0);
}

function separations(rig: Rig, { linear, twist, swing }: JointMeasurement): [linear: number, angular: number] {
  const { byDistance, freedoms, cone = Infinity } = rig;
  if (byDistance) return [excess(linear.length(), freedoms[X]), 0];
  const errors = [...linear, twist, swing.y, swing.z].map((value, axis) => excess(value, freedoms[axis]));
  const beyondCone = Math.max(swing.length() - cone, 0);
  const angular = new Vector3().fromArray(errors, TWIST).lengthSq() + beyondCone * beyondCone;
  return [new Vector3().fromArray(errors).length(), Math.sqrt(angular)];
}

function slideSpeed(a: Body, b: Body, { frameA, frameB }: Rig): number {
  const anchor = b.pointToWorld(frameB.position);
  const axis = a.directionToWorld(new Vector3(1, 0, 0).applyQuaternion(frameA.quaternion));
  return b.pointVelocity(anchor).sub(a.pointVelocity(anchor)).dot(axis) + 0;
}

function spinSpeed(a: Body, b: Body, { frameB }: Rig): number {
  const axle = b.directionToWorld(new Vector3(1, 0, 0).applyQuaternion(frameB.quaternion));
  return b.angularVelocity.dot(axle) - a.angularVelocity.dot(axle) + 0;
}

function ownFigures(type: FullJoint['type'], joint: RigJoint, rig: Rig, pose: JointMeasurement): Partial<Measured> {
  const [a, b] = [joint.bodyA, joint.bodyB as Body];
  switch (type) {
    case 'distance':
      return { currentLength: pose.linear.length(), motorForce: joint.driveLoad(X, 'motors') };
    case 'revolute':
      return { angle: pose.twist + 0, motorTorque: joint.driveLoad(TWIST, 'motors') };
    case 'prismatic':
      return { translation: pose.linear.x + 0, speed: slideSpeed(a, b, rig), motorForce: joint.driveLoad(X, 'motors') };
    case 'wheel':
      return {
        spinSpeed: spinSpeed(a, b, rig),
        spinTorque: joint.driveLoad(TWIST, 'motors'),
        steeringAngle: pose.swing.y + 0,
        steeringTorque: joint.driveLoad(SWING_Y, 'springs'),
      };
    case 'spherical':
      return { twistAngle: pose.twist + 0, coneAngle: pose.swing.length(), motorTorque: toVec3(joint.turnMotorLoad()) };
    default:
      return {};
  }
}

export function measure(type: FullJoint['type'], joint: RigJoint, rig: Rig): Measured {
  const pose = joint.measure();
  const [linearSeparation, angularSeparation] = separations(rig, pose);
  return {
    constraintForce: toVec3(joint.force),
    constraintTorque: toVec3(joint.torque),
    linearSeparation,
    angularSeparation,
    ...ownFigures(type, joint, rig, pose),
  };
}
