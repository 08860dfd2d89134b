import { accuracyScenes, targets } from '../scenes/accuracy.js';
import type { Plan } from './plan.js';
import { inNode, printScenes } from './scenes.js';

/** Error against a known answer, and whether the first engine meets the target. */
export function compareAccuracy({ scenes, engines }: Plan): Promise<void> {
  return printScenes({
    title: 'Accuracy: the error',
    scenes,
    columns: engines,
    async row(scene) {
      // Nothing is timed, so the engines may share the machine.
      const results = await Promise.all(engines.map((engine) => inNode(engine, scene)));
      const isMet = !results[0].fault && results[0].value <= targets[scene];
      return [results, `${accuracyScenes[scene]().unit.padEnd(8)}target ${targets[scene]}${isMet ? '' : ', missed'}`];
    },
  });
}
