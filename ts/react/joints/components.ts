// A component for each class of joint, whose props are that class's options.
import { forwardRef, type ForwardRefExoticComponent, type RefAttributes } from 'react';
import type { QuaternionLike } from 'three';
import * as clatter from '../../index.js';
import type { VectorProp, WithArrays } from '../props/values.js';
import { useJoint, type JointBodyProps, type JointClass } from './joint.js';

/** A joint's frame in one of its bodies. */
export interface JointFrameProps {
  /** Its origin. */
  position?: VectorProp;
  /** Its orientation. The joint's axis is its x. */
  quaternion?: QuaternionLike | readonly number[];
}

/** The props of a joint that has some options. */
export type JointProps<Options> = JointBodyProps &
  WithArrays<Omit<Options, 'bodyA' | 'bodyB' | 'frameA' | 'frameB'>> & {
    [Name in keyof Options & ('frameA' | 'frameB')]?: JointFrameProps;
  };

/** A joint as a component. Its ref is the joint, once both bodies are there. */
export type JointComponent<Options, Kind extends clatter.Joint> = ForwardRefExoticComponent<
  JointProps<Options> & RefAttributes<Kind>
>;

function jointComponent<Options, Kind extends clatter.Joint>(
  name: string,
  Joint: JointClass<Kind>,
): JointComponent<Options, Kind> {
  const component = forwardRef<Kind, JointBodyProps>((props, ref) => {
    useJoint(name, Joint, { ...props }, ref);
    return null;
  });
  component.displayName = name;
  return component as JointComponent<Options, Kind>;
}

/** Lets two bodies turn about one axis. */
export const HingeJoint: JointComponent<clatter.HingeJointOptions, clatter.HingeJoint> = /* @__PURE__ */ jointComponent(
  'HingeJoint',
  clatter.HingeJoint,
);

/** Lets two bodies slide along one axis. */
export const SliderJoint: JointComponent<clatter.SliderJointOptions, clatter.SliderJoint> =
  /* @__PURE__ */ jointComponent('SliderJoint', clatter.SliderJoint);

/** Welds two bodies together. */
export const FixedJoint: JointComponent<clatter.AnchoredJointOptions, clatter.FixedJoint> =
  /* @__PURE__ */ jointComponent('FixedJoint', clatter.FixedJoint);

/** A ball joint, which may have limits. */
export const ConeTwistJoint: JointComponent<clatter.ConeTwistJointOptions, clatter.ConeTwistJoint> =
  /* @__PURE__ */ jointComponent('ConeTwistJoint', clatter.ConeTwistJoint);

/** Joins a wheel to a chassis, with suspension and steering. */
export const WheelJoint: JointComponent<clatter.WheelJointOptions, clatter.WheelJoint> = /* @__PURE__ */ jointComponent(
  'WheelJoint',
  clatter.WheelJoint,
);

/** A rod, a rope or a spring. */
export const DistanceJoint: JointComponent<clatter.DistanceJointOptions, clatter.DistanceJoint> =
  /* @__PURE__ */ jointComponent('DistanceJoint', clatter.DistanceJoint);

/** Locks, limits or drives each of the six axes. */
export const SixDofJoint: JointComponent<clatter.SixDofJointOptions, clatter.SixDofJoint> =
  /* @__PURE__ */ jointComponent('SixDofJoint', clatter.SixDofJoint);
