// The joint hooks of @react-three/rapier. Their anchors and axes are in each body's own frame.
import { useRef, type RefObject } from 'react';
import { Quaternion, Vector3, type QuaternionLike } from 'three';
import {
  ConeTwistJoint,
  DistanceJoint,
  FixedJoint,
  HingeJoint,
  SliderJoint,
  type Body,
  type Joint,
} from '../../index.js';
import type { MaybeRef } from '../props/refs.js';
import { toVector, type VectorProp } from '../props/values.js';
import { useJoint, type JointClass } from './joint.js';

/** Two anchors, an axis that is the same in both bodies, and perhaps the least and the greatest angle or travel. */
export type AxisJointParams = readonly [
  anchorA: VectorProp,
  anchorB: VectorProp,
  axis: VectorProp,
  limits?: readonly number[],
];

const X = /* @__PURE__ */ new Vector3(1, 0, 0);

function useJointRef<Kind extends Joint>(
  caller: string,
  Joint: JointClass<Kind>,
  bodyA: MaybeRef<Body>,
  bodyB: MaybeRef<Body>,
  options: object,
): RefObject<Kind | null> {
  const ref = useRef<Kind>(null);
  useJoint(caller, Joint, { ...options, bodyA, bodyB }, ref);
  return ref;
}

function axisOptions([anchorA, anchorB, axis, limits]: AxisJointParams): object {
  const quaternion = new Quaternion().setFromUnitVectors(X, new Vector3().copy(toVector(axis)).normalize());
  return {
    frameA: { position: anchorA, quaternion },
    frameB: { position: anchorB, quaternion },
    limits: limits && { lower: limits[0], upper: limits[1] },
  };
}

/** Welds a frame in one body to a frame in another. Each is an anchor and a quaternion. */
export function useFixedJoint(
  bodyA: MaybeRef<Body>,
  bodyB: MaybeRef<Body>,
  [anchorA, turnA, anchorB, turnB]: readonly [
    VectorProp,
    QuaternionLike | readonly number[],
    VectorProp,
    QuaternionLike | readonly number[],
  ],
): RefObject<FixedJoint | null> {
  const [frameA, frameB] = [
    { position: anchorA, quaternion: turnA },
    { position: anchorB, quaternion: turnB },
  ];
  return useJointRef('useFixedJoint', FixedJoint, bodyA, bodyB, { frameA, frameB });
}

/** A ball joint between an anchor in each body. */
export function useSphericalJoint(
  bodyA: MaybeRef<Body>,
  bodyB: MaybeRef<Body>,
  [anchorA, anchorB]: readonly [VectorProp, VectorProp],
): RefObject<ConeTwistJoint | null> {
  const options = { frameA: { position: anchorA }, frameB: { position: anchorB } };
  return useJointRef('useSphericalJoint', ConeTwistJoint, bodyA, bodyB, options);
}

/** A hinge. Set its `motor` through the ref. */
export function useRevoluteJoint(
  bodyA: MaybeRef<Body>,
  bodyB: MaybeRef<Body>,
  params: AxisJointParams,
): RefObject<HingeJoint | null> {
  return useJointRef('useRevoluteJoint', HingeJoint, bodyA, bodyB, axisOptions(params));
}

/** A slider. Set its `motor` through the ref. */
export function usePrismaticJoint(
  bodyA: MaybeRef<Body>,
  bodyB: MaybeRef<Body>,
  params: AxisJointParams,
): RefObject<SliderJoint | null> {
  return useJointRef('usePrismaticJoint', SliderJoint, bodyA, bodyB, axisOptions(params));
}

/** Keeps an anchor in each body no farther apart than a length. */
export function useRopeJoint(
  bodyA: MaybeRef<Body>,
  bodyB: MaybeRef<Body>,
  [anchorA, anchorB, length]: readonly [VectorProp, VectorProp, number],
): RefObject<DistanceJoint | null> {
  return useJointRef('useRopeJoint', DistanceJoint, bodyA, bodyB, { anchorA, anchorB, length, slack: true });
}

/** A spring between an anchor in each body, with a length at rest, a stiffness in N/m and a damping in N·s/m. */
export function useSpringJoint(
  bodyA: MaybeRef<Body>,
  bodyB: MaybeRef<Body>,
  [anchorA, anchorB, length, stiffness, damping]: readonly [VectorProp, VectorProp, number, number, number],
): RefObject<DistanceJoint | null> {
  const options = { anchorA, anchorB, length, compliance: 1 / stiffness, damping };
  return useJointRef('useSpringJoint', DistanceJoint, bodyA, bodyB, options);
}
