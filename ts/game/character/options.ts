import type { Object3D, Vector3, Vector3Like } from 'three';
import { PhysicsError, type Body, type Collider } from '../../index.js';
import { checkNumber, cos, mustBe, NOT_NEGATIVE, sin, type Names, type Range } from '../../internal.js';
import { checkAxis, MASS, SIZE } from '../limits.js';

/** What `new CharacterController` takes. */
export interface CharacterControllerOptions {
  /** An object that follows it, whose origin is at the feet. */
  object?: Object3D;
  /** Where its feet are, in metres. By default where the object is, or else the origin. */
  position?: Vector3Like;
  /** From tip to tip, in metres. @default 1.8 */
  height?: number;
  /** In metres. By default, a sixth of the height. */
  radius?: number;
  /** Its height while it crouches, in metres. By default, 0.6 of the height. */
  crouchHeight?: number;
  /**
   * The tallest step that it climbs, and the deepest that it follows down, in metres. By default, a sixth of the
   * height.
   */
  stepHeight?: number;
  /** The steepest slope that it stands on, in radians. @default Math.PI / 4 */
  maxSlope?: number;
  /**
   * What it weighs on dynamic bodies, and how hard it is to knock aside, in kg. By default 80, scaled with its size.
   */
  mass?: number;
  /** The most that it pushes a body with, in N. By default, 8 for each kg. */
  pushForce?: number;
  /** The direction that it stands along at first. @default (0, 1, 0) */
  up?: Vector3Like;
  /** The groups that it is in. @default 1 */
  collisionGroups?: number;
  /** The groups that it meets. By default, all. */
  collidesWith?: number;
  /** Returns false for a collider that is no obstacle to it. */
  filter?: (body: Body, collider: Collider) => boolean;
  /** Whether the world's `saveState` and `restoreState` take in its own state too. @default false */
  rewindsWithWorld?: boolean;
}

export const CHARACTER_OPTIONS: Names<CharacterControllerOptions> = {
  object: 1,
  position: 1,
  height: 1,
  radius: 1,
  crouchHeight: 1,
  stepHeight: 1,
  maxSlope: 1,
  mass: 1,
  pushForce: 1,
  up: 1,
  collisionGroups: 1,
  collidesWith: 1,
  filter: 1,
  rewindsWithWorld: 1,
};

/** A slope that is exactly at the limit is within it, whatever the rounding. In radians. */
const SLOPE_ROUNDING = 1e-3;
const SLOPE: Range = { min: 0, max: 1.5 };
/** 80 kg over the height and the squared radius of the default capsule. */
const BULK = 80 / (1.8 * 0.3 * 0.3);

/** The options that give a character its size and its strength. */
export type BuildOptions = Required<
  Pick<
    CharacterControllerOptions,
    'height' | 'radius' | 'crouchHeight' | 'stepHeight' | 'maxSlope' | 'mass' | 'pushForce'
  >
>;

export function checkFilter(filter: CharacterControllerOptions['filter'], label: string): typeof filter {
  if (filter === undefined || typeof filter === 'function') return filter;
  throw new PhysicsError(mustBe(label, 'a function', filter));
}

/** A character's options, checked and with their defaults. */
export class Build {
  readonly height: number;
  readonly radius: number;
  readonly crouchHeight: number;
  readonly stepHeight: number;
  readonly maxSlope: number;
  readonly mass: number;
  readonly pushForce: number;
  readonly up: Vector3;
  filter: CharacterControllerOptions['filter'];
  readonly slopeCosine: number;
  readonly slopeSine: number;

  constructor(options: CharacterControllerOptions) {
    const call = 'CharacterController';
    const { height = 1.8, maxSlope = Math.PI / 4, up = { x: 0, y: 1, z: 0 }, filter } = options;
    this.height = checkNumber(height, SIZE, `${call}: height`);
    const { radius = height / 6, stepHeight = height / 6 } = options;
    this.radius = checkNumber(radius, { min: height / 1000, max: height / 2 }, `${call}: radius`);
    const { crouchHeight = Math.max(0.6 * height, 2 * radius), mass = BULK * height * radius * radius } = options;
    this.crouchHeight = checkNumber(crouchHeight, { min: 2 * radius, max: height }, `${call}: crouchHeight`);
    this.stepHeight = checkNumber(stepHeight, { min: 0, max: height }, `${call}: stepHeight`);
    this.mass = checkNumber(mass, MASS, `${call}: mass`);
    this.pushForce = checkNumber(options.pushForce ?? 8 * mass, NOT_NEGATIVE, `${call}: pushForce`);
    this.up = checkAxis(up, `${call}: up`);
    this.filter = checkFilter(filter, `${call}: filter`);
    this.maxSlope = checkNumber(maxSlope, SLOPE, `${call}: maxSlope`);
    this.slopeCosine = cos(maxSlope + SLOPE_ROUNDING);
    this.slopeSine = sin(maxSlope + SLOPE_ROUNDING);
  }

  get options(): BuildOptions {
    const { height, radius, crouchHeight, stepHeight, maxSlope, mass, pushForce } = this;
    return { height, radius, crouchHeight, stepHeight, maxSlope, mass, pushForce };
  }
}
