import * as v from 'valibot';
import { MAX_ID } from './ids.js';
import { DAMPING_RATIO, FRAME, HERTZ, LENGTH, NO_TURN, NOT_NEGATIVE, OFF, OFFSET, ON, RATE } from './values.js';
import { ROTATION, VECTOR, ZERO, keyMessage, must, number, object, someFields, type Optional } from './values.js';

const zero = (schema: v.GenericSchema<number>): Optional<number> => v.optional(schema, 0);

/** In metres or radians. */
const PLACE = zero(OFFSET);
const SPEED = zero(RATE);
const VELOCITY = v.optional(VECTOR, ZERO);
/** In N or N·m. */
const STRENGTH = zero(NOT_NEGATIVE);
/** JSON writes infinity as null. */
const UNBOUNDED = v.nullish(NOT_NEGATIVE);

const COMMON = {
  /** Where it is on body A. */
  localFrameA: v.optional(FRAME, {}),
  /** Where it is on body B. */
  localFrameB: v.optional(FRAME, {}),
  /** Whether its bodies still collide. @default false */
  collideConnected: OFF,
  /** The force at which it is `strained`, in N. By default, none. */
  forceThreshold: UNBOUNDED,
  /** The torque at which it is `strained`, in N·m. By default, none. */
  torqueThreshold: UNBOUNDED,
  /** How stiff its rigid axes are. @default 60 */
  constraintHertz: v.optional(HERTZ, 60),
  /** How damped its rigid axes are. @default 2 */
  constraintDampingRatio: v.optional(DAMPING_RATIO, 2),
  /** Yours to use. */
  drawScale: v.optional(NOT_NEGATIVE),
};

const SPRING = { enableSpring: OFF, hertz: zero(HERTZ), dampingRatio: zero(DAMPING_RATIO) };
const TWO_SPRINGS = {
  linearHertz: zero(HERTZ),
  linearDampingRatio: zero(DAMPING_RATIO),
  angularHertz: zero(HERTZ),
  angularDampingRatio: zero(DAMPING_RATIO),
};

function joint<const Type extends string, E extends v.ObjectEntries>(type: Type, own: E) {
  const entries = { type: v.literal(type), ...COMMON, ...own };
  return v.strictObject(entries, keyMessage(entries));
}

const TYPES = [
  joint('distance', {
    length: v.optional(LENGTH, 1),
    ...SPRING,
    lowerSpringForce: v.nullish(number({ min: -Infinity, max: 0 })),
    upperSpringForce: UNBOUNDED,
    enableLimit: OFF,
    minLength: zero(LENGTH),
    maxLength: v.optional(NOT_NEGATIVE, 1e5),
    enableMotor: OFF,
    maxMotorForce: STRENGTH,
    motorSpeed: SPEED,
  }),
  joint('revolute', {
    targetAngle: PLACE,
    ...SPRING,
    enableLimit: OFF,
    lowerAngle: PLACE,
    upperAngle: PLACE,
    enableMotor: OFF,
    maxMotorTorque: STRENGTH,
    motorSpeed: SPEED,
  }),
  joint('prismatic', {
    targetTranslation: PLACE,
    ...SPRING,
    enableLimit: OFF,
    lowerTranslation: PLACE,
    upperTranslation: PLACE,
    enableMotor: OFF,
    maxMotorForce: STRENGTH,
    motorSpeed: SPEED,
  }),
  joint('wheel', {
    enableSuspensionSpring: ON,
    suspensionHertz: v.optional(HERTZ, 1),
    suspensionDampingRatio: v.optional(DAMPING_RATIO, 0.7),
    enableSuspensionLimit: OFF,
    lowerSuspensionLimit: PLACE,
    upperSuspensionLimit: PLACE,
    enableSpinMotor: OFF,
    maxSpinTorque: STRENGTH,
    spinSpeed: SPEED,
    enableSteering: OFF,
    steeringHertz: v.optional(HERTZ, 1),
    steeringDampingRatio: v.optional(DAMPING_RATIO, 0.7),
    targetSteeringAngle: PLACE,
    maxSteeringTorque: STRENGTH,
    enableSteeringLimit: OFF,
    lowerSteeringLimit: PLACE,
    upperSteeringLimit: PLACE,
  }),
  joint('weld', TWO_SPRINGS),
  joint('spherical', {
    ...SPRING,
    targetRotation: v.optional(ROTATION, NO_TURN),
    enableConeLimit: OFF,
    coneAngle: zero(LENGTH),
    enableTwistLimit: OFF,
    lowerTwistAngle: PLACE,
    upperTwistAngle: PLACE,
    enableMotor: OFF,
    maxMotorTorque: STRENGTH,
    motorVelocity: VELOCITY,
  }),
  joint('motor', {
    linearVelocity: VELOCITY,
    maxVelocityForce: STRENGTH,
    angularVelocity: VELOCITY,
    maxVelocityTorque: STRENGTH,
    ...TWO_SPRINGS,
    maxSpringForce: STRENGTH,
    maxSpringTorque: STRENGTH,
  }),
  joint('parallel', { hertz: v.optional(HERTZ, 1), dampingRatio: v.optional(DAMPING_RATIO, 1), maxTorque: UNBOUNDED }),
  joint('filter', {}),
] as const;

/** The fields of each type. */
export const JOINT_FIELDS: ReadonlyMap<unknown, ReadonlySet<string>> = new Map(
  TYPES.map(({ entries }) => [entries.type.literal, new Set(Object.keys(entries))]),
);

/** What a row may override, of whichever type it is. */
export const JOINT_OVERRIDES: ReadonlySet<string> = new Set(TYPES.flatMap(({ entries }) => Object.keys(entries)));

const ANY_TYPE = v.variant('type', TYPES, must(`one of ${[...JOINT_FIELDS.keys()].join(', ')}`));

/** What the joints of a kind are made from. */
export type JointEntry = v.InferInput<typeof ANY_TYPE>;
export type FullJoint = v.InferOutput<typeof ANY_TYPE>;
export type JointOf<Type extends FullJoint['type']> = Extract<FullJoint, { type: Type }>;

/** Each limit's switch, and its two bounds. */
const LIMITS = [
  ['enableLimit', 'minLength', 'maxLength'],
  ['enableLimit', 'lowerAngle', 'upperAngle'],
  ['enableLimit', 'lowerTranslation', 'upperTranslation'],
  ['enableSuspensionLimit', 'lowerSuspensionLimit', 'upperSuspensionLimit'],
  ['enableSteeringLimit', 'lowerSteeringLimit', 'upperSteeringLimit'],
  ['enableTwistLimit', 'lowerTwistAngle', 'upperTwistAngle'],
];

function crossedLimit(entry: Record<string, unknown>): string | undefined {
  const crossed = LIMITS.find(([on, lower, upper]) => entry[on] && Number(entry[lower]) > Number(entry[upper]));
  return crossed && `has its ${crossed[1]} above its ${crossed[2]}. Swap them.`;
}

export const JOINT: v.GenericSchema<JointEntry, FullJoint> = v.pipe(
  object(ANY_TYPE),
  v.check(
    (entry) => !crossedLimit(entry),
    ({ input }) => crossedLimit(input) as string,
  ),
);

const ID = v.nullish(number({ min: -MAX_ID, max: MAX_ID, integer: true }));

export const ENDS = someFields({
  /** The id of body A: a row's, or a static body's. */
  a: ID,
  /** The id of body B. */
  b: ID,
});
