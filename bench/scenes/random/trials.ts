// Trials are small scenes drawn at random. They are judged by laws of physics, so none needs a tuned figure.
import { add, subtract, times, type Vector } from '../math.js';
import { GRAVITY, sceneOf } from '../parts.js';
import type { Scene, SceneBody, SceneJoint, Simulation } from '../scene.js';
import { Dice } from './dice.js';

export type Law =
  | 'energy' // Nothing gains energy.
  | 'ground' // Nothing ends under or inside the scenery.
  | 'rest' // What is not round comes to rest.
  | 'depth' // What rests has not sunk in.
  | 'speed' // A track or a seam takes no more speed than it must.
  | 'stack' // A stack stands.
  | 'joint' // A joint stays closed.
  | 'bounce' // Bodies part as their restitution says.
  | 'tunnel' // Nothing passes through anything.
  | 'parting' // Overlapping bodies come apart, gently.
  | 'momentum' // Momentum is conserved.
  | 'likeness' // A mesh acts as its hull does.
  | 'cast'; // A cast hits what is in its way, and nothing else.

export interface Breach {
  law: Law;
  detail: string;
}

export const breach = (law: Law, detail: string): Breach => ({ law, detail });

/** The state of one trial's bodies, by their index in the trial and about the trial's own origin. */
export type View = Pick<Simulation, 'position' | 'rotation' | 'velocity'>;

export interface Trial {
  description: string;
  bodies: SceneBody[];
  joints?: SceneJoint[];
  afterStep?(view: View, step: number): Breach | undefined;
  atEnd?(view: View): Breach | undefined;
}

export interface PlacedTrial extends Trial {
  origin: Vector;
}

export interface RandomFamily {
  /** Trials to a seed. */
  count: number;
  seconds: number;
  gravity?: number;
  /** If its bodies fly far along x, the trials lie side by side in lanes of this width, so that they cannot collide. */
  laneWidth?: number;
  /** Builds a trial about the origin, within 20 m of it. */
  draw(dice: Dice): Trial;
}

export interface RandomScene extends Scene {
  /** Plays the scene, and returns the first law that each trial broke. */
  judge(world: Simulation): (Breach | undefined)[];
}

/** A seed's trials, 40 m apart or in lanes. They keep notes as they are judged, so each can be played only once. */
export function drawTrials(family: RandomFamily, seed: number): PlacedTrial[] {
  const [dice, { count, laneWidth }] = [new Dice(seed), family];
  return times(count, (n) => ({
    ...family.draw(dice),
    origin: laneWidth ? [0, 0, (n - count / 2) * laneWidth] : [(n % 10) * 40 - 180, 0, Math.floor(n / 10) * 40 - 180],
  }));
}

function viewOf(world: Simulation, first: number, origin: Vector): View {
  return {
    position: (body) => subtract(world.position(first + body), origin),
    rotation: (body) => world.rotation(first + body),
    velocity: (body) => world.velocity(first + body),
  };
}

/** One scene that holds the trials, with their bodies in order. */
export function sideBySide({ seconds, gravity = GRAVITY }: RandomFamily, trials: PlacedTrial[]): RandomScene {
  const scene = sceneOf([], { gravity });
  const firsts = trials.map(({ bodies, joints = [], origin }) => {
    const first = scene.bodies.length;
    for (const body of bodies) scene.bodies.push({ ...body, position: add(body.position, origin) });
    for (const joint of joints) {
      scene.joints.push({ ...joint, a: first + joint.a, b: first + joint.b, anchor: add(joint.anchor, origin) });
    }
    return first;
  });
  const judge = (world: Simulation) => {
    const views = trials.map(({ origin }, n) => viewOf(world, firsts[n], origin));
    const breaches: (Breach | undefined)[] = [];
    for (let step = 0; step < seconds * 60; step++) {
      world.step();
      trials.forEach((trial, n) => (breaches[n] ??= trial.afterStep?.(views[n], step)));
    }
    return trials.map((trial, n) => breaches[n] ?? trial.atEnd?.(views[n]));
  };
  return { ...scene, judge };
}
