import type { Vector3 } from 'three';
import type { Body } from '../body/body.js';
import type { Collider } from '../colliders/collider.js';
import type { Joint } from '../joints/joint.js';
import type { TouchedFace } from '../queries/types.js';

/** Two colliders that touch, and their bodies. */
export interface ContactPair {
  /** The body of `colliderA`. */
  bodyA: Body;
  /** The body of `colliderB`. */
  bodyB: Body;
  /** One of the two. */
  colliderA: Collider;
  /** The other. */
  colliderB: Collider;
}

/** One point at which two colliders pushed on each other. */
export interface Contact extends ContactPair, TouchedFace {
  /** Where, in the world. */
  point: Vector3;
  /** The unit vector from B toward A. */
  normal: Vector3;
  /** How far they overlapped when the point was found, in metres. It is negative for a gap. */
  depth: number;
  /** The push along the normal over the whole step, in N·s. Divided by the timestep, it is the mean force. */
  normalImpulse: number;
}

/**
 * Two colliders began to push on each other, or stopped touching. A and B are the same way round in both events.
 * Its face is that of the contact that pushed hardest.
 */
export interface ContactEvent extends ContactPair, TouchedFace {
  /** Where they touched in the step that they began to. It is empty at the end. */
  contacts: Contact[];
  /** How fast they were closing just before they began, in m/s. It is 0 at the end. */
  speed: number;
}

/** A collider came into a sensor, or left it. */
export interface SensorEvent {
  /** The sensor. */
  sensor: Collider;
  /** The body that the sensor is on. */
  sensorBody: Body;
  /** What came or left. */
  collider: Collider;
  /** The body that it is on. */
  body: Body;
}

/** A joint broke, and the world has removed it. */
export interface JointBreakEvent {
  /** The joint. */
  joint: Joint;
  /** What it carried in that step, in N. */
  force: number;
  /** What it carried in that step, in N·m. */
  torque: number;
}

/** What a world's listeners are given, by the name of the event. */
export interface WorldEventMap {
  /** A joint broke. */
  jointBreak: JointBreakEvent;
  /** Two colliders began to push on each other. */
  contactBegin: ContactEvent;
  /** They stopped touching, or one was removed. Falling asleep ends nothing. */
  contactEnd: ContactEvent;
  /** A collider began to overlap a sensor. */
  sensorEnter: SensorEvent;
  /** It stopped overlapping, or one was removed. Falling asleep ends nothing. */
  sensorExit: SensorEvent;
}

/** Hears one kind of event. It may add, remove, edit and query anything. */
export type WorldListener<Name extends keyof WorldEventMap> = (event: WorldEventMap[Name]) => void;
