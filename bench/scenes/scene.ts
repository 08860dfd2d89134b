// What a scene is, and what an engine must offer to run one. Metres, kilograms and seconds; sizes are full extents.
import type { InstancedMesh } from 'three';
import type { Rotation, Vector } from './math.js';

export interface TriangleMesh {
  kind: 'mesh';
  positions: Float32Array;
  indices: Uint32Array;
}

export type ConvexShape =
  | { kind: 'box'; size: Vector }
  | { kind: 'sphere'; radius: number }
  | { kind: 'capsule'; radius: number; length: number }
  | { kind: 'cylinder'; radius: number; height: number }
  | { kind: 'hull'; points: Vector[] };

/** An unturned shape, placed in its body's frame. */
export interface Part<Kind = ConvexShape> {
  shape: Kind;
  offset: Vector;
}

/** Several shapes on one body, whose centre of mass is at the origin. */
export interface Compound {
  kind: 'compound';
  parts: Part[];
}

/** What one collider can be. */
export type SimpleShape = ConvexShape | TriangleMesh;

export type Shape = SimpleShape | Compound;

export interface SceneBody {
  dynamic: boolean;
  /** Bodies that share a shape object share their friction and restitution too. */
  shape: Shape;
  position: Vector;
  rotation: Rotation;
  velocity: Vector;
  spin: Vector;
  density: number;
  friction: number;
  restitution: number;
  /** It slides over seams, so a peer that can smooth them for one body is told to. */
  skates: boolean;
  /** It is not dynamic, but moves at its velocity. */
  kinematic: boolean;
  /** It pushes nothing, and casts pass through it. Its shape object is for sensors alone. */
  sensor: boolean;
}

/** A spring and a damper that turn a hinge toward an angle. */
export interface Motor {
  /** In radians. */
  target: number;
  /** In N·m/rad. */
  stiffness: number;
  /** In N·m·s/rad. */
  damping: number;
}

/**
 * A ball joint, or with a `limit` a hinge about z. Its bodies do not collide. They start turned about z alone, and
 * nearly alike, as the engines differ on whether a hinge's angle counts from the start.
 */
export interface SceneJoint {
  /** Indices into the scene's bodies. */
  a: number;
  b: number;
  /** In world space. */
  anchor: Vector;
  /** Radians either way. */
  limit?: number;
  /** Only a hinge has one. */
  motor?: Motor;
}

/** Hears when two bodies start and stop touching, or overlapping if one is a sensor. Either may come first. */
export interface Listener {
  /** A contact has a point, and an overlap has none. */
  begin(a: number, b: number, point?: Vector): void;
  end(a: number, b: number): void;
}

export interface Scene {
  bodies: SceneBody[];
  joints: SceneJoint[];
  /** Downward, in m/s². */
  gravity: number;
  /** Whether bodies may fall asleep. */
  sleep: boolean;
  /** Whether each step also writes the dynamic bodies into an InstancedMesh. */
  drawn: boolean;
  /** Without one, the engine is asked for no events. */
  listener?: Listener;
}

/** The distance to the first hit. `direction` is a unit vector. */
export type Cast = (origin: Vector, direction: Vector, reach: number) => number | undefined;

/** A scene running on one engine, at 60 steps a second. Bodies are named by their index in the scene. */
export interface Simulation {
  step(): void;
  position(body: number): Vector;
  rotation(body: number): Rotation;
  velocity(body: number): Vector;
  spin(body: number): Vector;
  isAwake(body: number): boolean;
  castRay: Cast;
  /** Sweeps a sphere of `CAST_RADIUS`. */
  castSphere: Cast;
  /** Wakes the body too. */
  setVelocity(body: number, velocity: Vector): void;
  remove(body: number): void;
  /**
   * Makes a new body under a removed dynamic one's index, as the scene describes it but for its position. Those that
   * share a shape object must be alike in all else.
   */
  respawn(body: number, position: Vector): void;
  /** Joints are named by their index too. */
  setMotorTarget(joint: number, angle: number): void;
  /** Present if the scene is drawn. */
  instances?: InstancedMesh;
}

/** The default export of each file in engines/. */
export type Engine = (scene: Scene) => Simulation | Promise<Simulation>;

export interface SpeedScene extends Scene {
  /** Steps before the clock starts. */
  warmUp: number;
  /** Steps that are timed. */
  steps: number;
  /** More timed work, after every step. */
  afterStep?(world: Simulation): void;
  /** What went wrong, if anything: a fast wrong answer is no result. */
  check(world: Simulation, scene: Scene): string | undefined;
}

export interface AccuracyScene extends Scene {
  unit: string;
  /** Plays the scene and returns the error in `unit`: 0 is perfect, and Infinity means that it did not play out. */
  measure(world: Simulation): number;
}
