// Plays a scene on an engine, in Node or in a browser.
import { accuracyScenes } from './scenes/accuracy.js';
import { gameScenes } from './scenes/game.js';
import { hardScenes } from './scenes/hard.js';
import { hingeScenes } from './scenes/hinges.js';
import { distance, times } from './scenes/math.js';
import { moving, sphere } from './scenes/parts.js';
import type { Engine, Simulation, SpeedScene } from './scenes/scene.js';
import { smallScenes, speedScenes } from './scenes/speed.js';

export interface SceneResult {
  /** The mean milliseconds of a step, or an accuracy scene's error. */
  value: number;
  /** The milliseconds of the longest step. */
  worst?: number;
  /** The same among the first steps after loading, which the other two figures leave out. */
  first?: number;
  /** Why the value does not count. */
  fault?: string;
}

const FIRST_STEPS = 10;

/** Thrown far from everything else, to show that time passes in scenes where nothing should move. */
const witness = moving(sphere(0.5), [0, 50, -900], { velocity: [10, 0, 0] });

export function timeOf(work: () => void): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

export function timeSteps(world: Simulation, scene: SpeedScene): SceneResult & { worst: number } {
  const step = () => {
    world.step();
    scene.afterStep?.(world);
  };
  const first = Math.max(...times(scene.warmUp, () => timeOf(step)).slice(0, FIRST_STEPS));
  let total = 0;
  let worst = 0;
  for (let count = 0; count < scene.steps; count++) {
    const time = timeOf(step);
    total += time;
    worst = Math.max(worst, time);
  }
  return { value: total / scene.steps, worst, first, fault: scene.check(world, scene) };
}

export async function play(build: Engine, name: string): Promise<SceneResult> {
  const scene = { ...speedScenes, ...smallScenes, ...gameScenes, ...hingeScenes, ...accuracyScenes, ...hardScenes }[
    name
  ]();
  const world = await build({ ...scene, bodies: [...scene.bodies, witness] });
  const result: SceneResult = 'measure' in scene ? { value: scene.measure(world) } : timeSteps(world, scene);
  if (distance(world.position(scene.bodies.length), witness.position) < 1) result.fault = 'time stood still';
  return result;
}
