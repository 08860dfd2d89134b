import { accuracyScenes, targets } from '../scenes/accuracy.js';
import { hardScenes, hardTargets } from '../scenes/hard.js';
import type { Plan } from './plan.js';
import { inNode, printScenes } from './scenes.js';

const SCENES = { ...accuracyScenes, ...hardScenes };
const TARGETS = { ...targets, ...hardTargets };

/** Error against a known answer, and whether the first engine meets the target. */
export function compareAccuracy(title: string, { scenes, engines }: Plan): Promise<void> {
  return printScenes({
    title: `${title}: the error`,
    scenes,
    columns: engines,
    async row(scene) {
      // Nothing is timed, so the engines may share the machine.
      const results = await Promise.all(engines.map((engine) => inNode(engine, scene)));
      const isMet = !results[0].fault && results[0].value <= TARGETS[scene];
      return [results, `${SCENES[scene]().unit.padEnd(8)}target ${TARGETS[scene]}${isMet ? '' : ', missed'}`];
    },
  });
}
