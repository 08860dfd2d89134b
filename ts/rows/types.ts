import type * as v from 'valibot';
import type { BODY_SETTINGS, BodyEntry, LOADS, StaticBody } from './format/body.js';
import type { ENDS, JointEntry } from './format/joint.js';
import type { SceneSource } from './format/scene.js';
import type { Quat, Vec3 } from './format/values.js';
import type { Chunk, Explosion, WORLD_SETTINGS } from './format/world.js';
import type { Rows } from './rows.js';

/** An impact on a body. */
export interface Hit {
  /** The other body's id. */
  with: number;
  /** Where, in the world. */
  point: Vec3;
  /** Points into this body. */
  normal: Vec3;
  /** How fast the two were closing, in m/s. */
  speed: number;
}

/** What a joint carried in the last step that it was awake for, and where it stands. Its type adds more. */
export interface Measured {
  /** On body B, in N. */
  constraintForce: Vec3;
  /** On body B, in N·m. */
  constraintTorque: Vec3;
  /** How far it is from where its locks and limits allow, in metres. */
  linearSeparation: number;
  /** The same in radians. */
  angularSeparation: number;
  /** Of a distance joint, in metres. */
  currentLength?: number;
  /** Of a distance or prismatic joint, in N. */
  motorForce?: number;
  /** Of a revolute joint, in radians. */
  angle?: number;
  /** In N·m: a number for a revolute joint, and a vector for a spherical one. */
  motorTorque?: number | Vec3;
  /** Of a prismatic joint, in metres. */
  translation?: number;
  /** Of a prismatic joint, in m/s. */
  speed?: number;
  /** Of a wheel joint, in rad/s. */
  spinSpeed?: number;
  /** Of a wheel joint, in N·m. */
  spinTorque?: number;
  /** Of a wheel joint, in radians. */
  steeringAngle?: number;
  /** Of a wheel joint, in N·m. */
  steeringTorque?: number;
  /** Of a spherical joint, in radians. */
  twistAngle?: number;
  /** Of a spherical joint, in radians. */
  coneAngle?: number;
}

/** The fields that the physics reads and writes. Any others are the game's own, and hold what JSON can. */
export interface RowData
  extends
    Omit<v.InferInput<typeof BODY_SETTINGS>, 'type'>,
    v.InferInput<typeof LOADS>,
    v.InferInput<typeof ENDS>,
    v.InferInput<typeof WORLD_SETTINGS> {
  /** Where a body is. Each step writes into the same array, as it does for `rot`, `vel` and `spin`. */
  pos?: Vec3;
  /** How it is turned. */
  rot?: Quat;
  /** Of its centre of mass, in m/s. */
  vel?: Vec3;
  /** About the world's axes, in rad/s. */
  spin?: Vec3;
  /** Whether it is being simulated. */
  awake?: boolean;
  /** The ids of what it touches, sorted. */
  touching?: number[];
  /** Its impacts in the last step. */
  hits?: Hit[];
  /** The ids of what is in its sensors, sorted. */
  visitors?: number[];
  /** What a joint carried, and where it stands. */
  measured?: Measured;
  /** Whether a joint reached one of its thresholds in the last step. */
  strained?: true;
  /** On the world row: the chunks to keep. */
  ground?: Chunk[];
  /** On the world row: what `explode` has left for the next step. */
  explosions?: Explosion[];
  [field: string]: unknown;
}

/** One thing in a game, with all its state. */
export interface Row {
  /** Counts from 1, and is never used again. */
  readonly id: number;
  /** Names its prefab, its rules, and its body or joint entry. */
  readonly kind: string;
  /** Its state, to read and to write. */
  data: RowData;
}

/** Runs for one row, once in each step of `dt` seconds. */
export type Rule = (row: Row, dt: number, w: Rows) => void;

/** The rules of each kind, which run before the physics and after it. */
export type Sim = Readonly<Record<string, { before?: Rule; after?: Rule }>>;

/** The kinds that a mod makes. Each entry is asked for when its row's body or joint is made. */
export interface ModKinds {
  /** The kinds that are bodies. */
  bodies?: Readonly<Record<string, (row: Row) => BodyEntry>>;
  /** The kinds that are joints. */
  joints?: Readonly<Record<string, (row: Row) => JointEntry>>;
}

/** What a scene can name in `world.box3d.mods`. */
export interface Mod {
  /** One chunk of the ground. */
  ground?(w: Rows, chunk: Chunk): StaticBody | undefined;
  /** The fixed things whose middles are in a chunk. */
  props?(w: Rows, chunk: Chunk): StaticBody | undefined;
  /** Kinds that are made from the mod's own numbers. */
  kinds?(w: Rows): ModKinds;
}

/** The data of a mesh or a height field that shapes name. */
export type Asset =
  | { positions: ArrayLike<number>; indices: ArrayLike<number> }
  | { heights: ArrayLike<number>; countX: number; countZ: number };

export type Assets = Readonly<Record<string, Asset>>;

/** What `boot` takes. */
export interface BootOptions {
  /** The mods that the scene names. */
  mods?: Readonly<Record<string, Mod>>;
  /** The meshes and height fields that its shapes name. */
  assets?: Assets;
  /** A scene whose `world.box3d` is inherited. */
  parent?: SceneSource;
}
