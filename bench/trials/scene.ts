// One scene on one engine.
import { report } from '../isolate.js';
import { accuracyScenes } from '../scenes/accuracy.js';
import { distance } from '../scenes/math.js';
import { moving, sphere } from '../scenes/parts.js';
import type { Engine, Simulation, SpeedScene } from '../scenes/scene.js';
import { speedScenes } from '../scenes/speed.js';

export interface SceneResult {
  value: number;
  /** Why the value does not count. */
  fault?: string;
}

/** Thrown far from everything else, to show that time passes in scenes where nothing should move. */
const witness = moving(sphere(0.5), [0, 50, -900], { velocity: [10, 0, 0] });

function timeSteps(world: Simulation, scene: SpeedScene): SceneResult {
  const play = (steps: number) => {
    for (let step = 0; step < steps; step++) {
      world.step();
      scene.afterStep?.(world);
    }
  };
  play(scene.warmUp);
  const start = performance.now();
  play(scene.steps);
  const value = (performance.now() - start) / scene.steps;
  return { value, fault: scene.check(world, scene) };
}

const [engine, name] = process.argv.slice(2);
const scene = name in speedScenes ? speedScenes[name]() : accuracyScenes[name]();
const { default: build } = (await import(`../engines/${engine}.js`)) as { default: Engine };
const world = await build({ ...scene, bodies: [...scene.bodies, witness] });
const result: SceneResult = 'measure' in scene ? { value: scene.measure(world) } : timeSteps(world, scene);
if (distance(world.position(scene.bodies.length), witness.position) < 1) result.fault = 'time stood still';
report(result);
