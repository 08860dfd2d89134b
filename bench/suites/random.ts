import { isolate } from '../isolate.js';
import type { SceneResult } from '../play.js';
import { randomFamilies } from '../scenes/random/families.js';
import type { Plan } from './plan.js';
import { asFault, printScenes } from './scenes.js';

/** How many of each family's trials break a law. */
export function compareRandom({ scenes, engines, seed }: Plan): Promise<void> {
  return printScenes({
    title: `Random scenes from seed ${seed}: the trials that break a law`,
    scenes,
    columns: engines,
    async row(scene) {
      const results: SceneResult[] = [];
      for (const engine of engines)
        results.push(await isolate<SceneResult>('random', engine, scene, seed).catch(asFault));
      return [results, `of ${randomFamilies[scene].count}`];
    },
  });
}
