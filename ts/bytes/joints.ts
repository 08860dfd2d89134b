// The joints of a world that is being loaded.
import type { Body } from '../body/body.js';
import { DistanceJoint } from '../joints/distance.js';
import type { Joint } from '../joints/joint.js';
import { ConeTwistJoint, FixedJoint, HingeJoint, SliderJoint } from '../joints/presets.js';
import { SixDofJoint } from '../joints/six-dof.js';
import { TargetJoint } from '../joints/target.js';
import { WheelJoint } from '../joints/wheel.js';
import { JointKind } from '../wasm/generated/clatter.js';

/** A joint that can be bound to a record of its `kind`. It is given settings that do not depend on where its bodies are. */
export function makeJoint(kind: JointKind, bodyA: Body, bodyB: Body | undefined): Joint {
  if (kind === JointKind.Distance) return new DistanceJoint({ bodyA, bodyB, length: 0 });
  if (kind === JointKind.Target) {
    return new TargetJoint({ body: bodyA, position: { x: 0, y: 0, z: 0 }, quaternion: { x: 0, y: 0, z: 0, w: 1 } });
  }
  const Kind = [HingeJoint, SliderJoint, FixedJoint, ConeTwistJoint, WheelJoint].find((other) => other.kind === kind);
  return new (Kind ?? SixDofJoint)({ bodyA, bodyB, frameA: {}, frameB: {} });
}
