import * as v from 'valibot';
import { FACTOR, MASS } from '../../internal.js';
import { SHAPE } from './shape.js';
import { AMOUNT, COEFFICIENT, NO_TURN, NOT_NEGATIVE, OFF, ON, POINT, ROTATION, SWITCH, TEXT } from './values.js';
import { VECTOR, ZERO, choice, fields, list, number, someFields } from './values.js';

/** What an entry sets, and a row may override at any step. */
const SETTINGS = {
  /** How it moves. @default 'dynamic' */
  type: v.optional(choice(['dynamic', 'kinematic', 'static']), 'dynamic'),
  /** The rate at which its velocity decays, in 1/s. @default 0 */
  linearDamping: v.optional(COEFFICIENT, 0),
  /** The rate at which its spin decays, in 1/s. @default 0 */
  angularDamping: v.optional(COEFFICIENT, 0),
  /** Multiplies the world's gravity. @default 1 */
  gravityScale: v.optional(number(FACTOR), 1),
  /** It is still while it is slower than this, in m/s. @default 0.05 */
  sleepThreshold: v.optional(COEFFICIENT, 0.05),
  /** The world axes that it may not move along or turn about. */
  motionLocks: v.optional(
    fields({ linearX: OFF, linearY: OFF, linearZ: OFF, angularX: OFF, angularY: OFF, angularZ: OFF }),
    {},
  ),
  /** Whether it falls asleep once it is still. @default true */
  enableSleep: ON,
  /** Has no effect: no fast body passes through anything while the world has `enableContinuous`. @default false */
  isBullet: OFF,
  /** Lifts the limit on its spin, for a wheel. @default false */
  allowFastRotation: OFF,
  /** Whether its contacts are kept while it has barely moved. @default true */
  enableContactRecycling: ON,
  /** Turns `hits` on or off for all its shapes. By default, each shape decides. */
  enableHitEvents: v.optional(SWITCH),
};

const INERTIA = fields({ cx: AMOUNT, cy: AMOUNT, cz: AMOUNT });

const MASS_DATA = fields({
  /** In kg. */
  mass: number(MASS),
  /** The centre of mass, in the body's frame. By default, that of its shapes. */
  center: v.optional(POINT),
  /** The columns of the inertia tensor about that centre, in kg·m². By default, its shapes' at this mass. */
  inertia: v.optional(INERTIA),
});

export const BODY = fields({
  /** What it collides as, and is weighed from. */
  shapes: v.optional(list(SHAPE), []),
  /** Takes the place of what its shapes weigh. */
  mass: v.optional(MASS_DATA),
  /** Yours to use. */
  name: v.optional(TEXT),
  ...SETTINGS,
});

export const STATIC_BODY = fields({
  /** Where it is. */
  pos: v.optional(VECTOR, ZERO),
  /** How it is turned. */
  rot: v.optional(ROTATION, NO_TURN),
  /** What it collides as. */
  shapes: list(SHAPE),
  /** Yours to use. */
  name: v.optional(TEXT),
});

const ROW_SETTINGS = {
  ...SETTINGS,
  /** While false, it is out of the simulation. @default true */
  enabled: ON,
  /** The friction of all its shapes. By default, each has its own. */
  friction: v.optional(COEFFICIENT),
};

export const BODY_SETTINGS = someFields(ROW_SETTINGS);
export const BODY_OVERRIDES: ReadonlySet<string> = new Set(Object.keys(ROW_SETTINGS));

const MOTION_FIELDS = {
  pos: v.nullish(VECTOR, ZERO),
  rot: v.nullish(ROTATION, NO_TURN),
  vel: v.nullish(VECTOR, ZERO),
  spin: v.nullish(VECTOR, ZERO),
  awake: v.nullish(SWITCH, true),
};

const LOAD_FIELDS = {
  /** Acts at its centre of mass in every step, in N. */
  force: v.nullish(AMOUNT),
  /** Acts in every step, in N·m. */
  torque: v.nullish(AMOUNT),
  /** A frame to reach in each step. A part that is left out is held as it is. */
  target: v.nullish(fields({ pos: v.optional(VECTOR), rot: v.optional(ROTATION) })),
  /** Air that blows on it in every step, at `wind` m/s. */
  wind: v.nullish(
    fields({
      wind: v.optional(VECTOR, ZERO),
      drag: v.optional(COEFFICIENT, 1),
      lift: v.optional(COEFFICIENT, 0),
      maxSpeed: v.optional(NOT_NEGATIVE),
    }),
  ),
  /** Impulses that act once, each at a point of the world or at the centre of mass. The step deletes them. */
  pushes: v.nullish(
    list(fields({ impulse: v.optional(AMOUNT), point: v.optional(VECTOR), angular: v.optional(AMOUNT) })),
  ),
};

export const MOTION = someFields(MOTION_FIELDS);
export const LOADS = someFields(LOAD_FIELDS);
/** All that is read from a body's row. */
export const BODY_INPUTS = Object.keys({ ...ROW_SETTINGS, ...MOTION_FIELDS, ...LOAD_FIELDS });

/**
 * What the bodies of a kind are made from.
 * @interface
 */
export type BodyEntry = v.InferInput<typeof BODY>;
/**
 * A fixed body: an entry of `static`, a chunk of ground, or its props.
 * @interface
 */
export type StaticBody = v.InferInput<typeof STATIC_BODY>;
/**
 * A body's mass, centre of mass and inertia.
 * @interface
 */
export type MassData = Required<v.InferOutput<typeof MASS_DATA>>;

export type FullBody = v.InferOutput<typeof BODY>;
export type FullStaticBody = v.InferOutput<typeof STATIC_BODY>;
export type BodySettings = v.InferOutput<typeof BODY_SETTINGS>;
export type Motion = v.InferOutput<typeof MOTION>;
export type Loads = v.InferOutput<typeof LOADS>;
