import { setters, someOf, type Arguments, type Values } from './values.js';

const strength = (v: Values) => v.number(0, 1e4);
const limits = (v: Values) => ({ lower: v.number(-2, 0), upper: v.number(0, 2) });
const frame = (v: Values) => ({ position: v.vector(1), quaternion: v.rotation() });
const spring = (v: Values) =>
  v.some({ stiffness: strength(v), damping: v.number(0, 100), frequency: v.number(0, 20), dampingRatio: 0.5 }, 0.4);
const drive = (v: Values) => ({
  ...spring(v),
  ...v.some({ targetPosition: v.number(-2, 2), targetVelocity: v.number(-9, 9), maxForce: strength(v) }, 0.5),
});
const freedoms = (v: Values) => v.list(3, () => v.pick('locked', 'free', limits(v)));
const drives = (v: Values) => v.list(3, () => v.maybe(drive(v)));

const SETTINGS = {
  Joint: {
    collideConnected: (v) => v.pick(true, false, 'unlessOverlapping'),
    breakForce: strength,
    breakTorque: strength,
  },
  SixDofJoint: {
    linear: freedoms,
    angular: freedoms,
    linearDrives: drives,
    angularDrives: drives,
    orientationDrive: (v) => ({ ...spring(v), target: v.rotation(), maxTorque: v.maybe(strength(v)) }),
    friction: strength,
    linearFriction: strength,
  },
  FixedJoint: {},
  HingeJoint: { limits, motor: drive },
  SliderJoint: { limits, motor: drive },
  ConeTwistJoint: { swingLimit: (v) => v.pick(v.number(0, 3), { aboutY: 0.3, aboutZ: 1 }), twistLimits: limits },
  WheelJoint: { suspension: drive, suspensionLimits: limits, steering: drive, steeringLimits: limits, motor: drive },
  DistanceJoint: {
    anchorA: (v) => v.vector(1),
    anchorB: (v) => v.vector(1),
    length: (v) => v.number(0, 4),
    compliance: (v) => v.number(0, 0.01),
    slack: (v) => v.flip(),
    damping: (v) => v.number(0, 5),
  },
  TargetJoint: {
    frequency: (v) => v.number(0, 20),
    turnFrequency: (v) => v.number(0, 20),
    dampingRatio: (v) => v.number(0, 2),
    maxForce: strength,
    maxTorque: strength,
    turns: (v) => v.flip(),
  },
};

function placement(v: Values, name: string) {
  const world = v.world();
  if (name === 'TargetJoint') return { body: v.body(world), ...v.some({ anchor: v.vector(1), ...frame(v) }, 0.5) };
  const ends = { bodyA: v.body(world), bodyB: v.chance(0.7) ? v.body(world) : undefined };
  if (name === 'DistanceJoint') return ends;
  if (v.chance(0.2)) return { ...ends, frameA: frame(v), frameB: frame(v) };
  return { ...ends, ...v.some({ anchor: v.vector(), axis: v.vector(1), up: v.vector(1) }, 0.6) };
}

function callsOf([name, settings]) {
  const options = (v: Values) => [{ ...placement(v, name), ...someOf(v, SETTINGS.Joint), ...someOf(v, settings, 0.5) }];
  return { ...setters(name, settings), ...(name !== 'Joint' && { [`new ${name}`]: options }) };
}

export const JOINT_CALLS: Record<string, Arguments> = {
  ...Object.assign({}, ...Object.entries(SETTINGS).map(callsOf)),
  ...setters('SixDofJoint', { frameA: frame, frameB: frame }),
  'SixDofJoint.measure': (v) => [v.maybe({ linear: v.vector(), twist: 0, swing: v.vector() })],
  'DistanceJoint.currentAnchors': (v) => [v.maybe({ pointA: v.vector(), pointB: v.vector(), distance: 0 })],
  'TargetJoint.setTarget': (v) => [v.vector(), v.maybe(v.rotation()), v.maybe(v.vector())],
};
