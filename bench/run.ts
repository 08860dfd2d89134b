// Runs the same scenes on clatter and its peers, each through its public JavaScript API.
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { accuracyScenes } from './scenes/accuracy.js';
import { gameScenes } from './scenes/game.js';
import { hardScenes } from './scenes/hard.js';
import { hingeScenes } from './scenes/hinges.js';
import { randomFamilies } from './scenes/random/families.js';
import { smallScenes, speedScenes } from './scenes/speed.js';
import { compareAccuracy } from './suites/accuracy.js';
import { compareInBrowser } from './suites/browser.js';
import { compareCharacters } from './suites/characters.js';
import { compareVehicles } from './suites/vehicles.js';
import { compareConcave } from './suites/concave.js';
import { measureCooking } from './suites/cooking.js';
import { measureEditing } from './suites/editing.js';
import type { Plan } from './suites/plan.js';
import { compareRandom } from './suites/random.js';
import { compareReact } from './suites/react.js';
import { compareRollback } from './suites/rollback.js';
import { compareBytes } from './suites/bytes.js';
import { measureScale } from './suites/scale.js';
import { measureSize } from './suites/size.js';
import { compareSoft } from './suites/soft.js';
import { compareSpeed, compareThreads } from './suites/speed.js';

/** A suite, and its plan where the command line does not say. */
interface Suite extends Partial<Plan> {
  run(plan: Plan): Promise<void>;
}

const ENGINES = ['clatter', 'clatter-xpbd', 'rapier', 'jolt', 'havok'];
const [SPEED, SMALL, GAME, HINGE, ACCURACY, HARD, RANDOM] = [
  speedScenes,
  smallScenes,
  gameScenes,
  hingeScenes,
  accuracyScenes,
  hardScenes,
  randomFamilies,
].map(Object.keys);

const DEFAULT_PLAN: Plan = {
  scenes: [],
  engines: ENGINES.filter((name) => name !== 'clatter-xpbd'),
  rounds: 3,
  threads: Math.min(availableParallelism(), 8),
  seed: 1,
};

const SUITES: Record<string, Suite> = {
  speed: { run: (plan) => compareSpeed('Speed', plan), scenes: SPEED },
  small: { run: (plan) => compareSpeed('A small world', plan), scenes: SMALL },
  game: { run: (plan) => compareSpeed('Scenes from games', plan), scenes: GAME },
  hinges: { run: (plan) => compareSpeed('Hinges', plan), scenes: HINGE },
  characters: { run: compareCharacters },
  vehicles: { run: compareVehicles },
  soft: { run: compareSoft },
  react: { run: compareReact },
  accuracy: { run: (plan) => compareAccuracy('Accuracy', plan), scenes: ACCURACY, engines: ENGINES },
  hard: { run: (plan) => compareAccuracy('Hard scenes', plan), scenes: HARD, engines: ENGINES },
  random: { run: compareRandom, scenes: RANDOM, engines: ENGINES },
  cooking: { run: measureCooking },
  concave: { run: compareConcave, rounds: 1 },
  editing: { run: measureEditing },
  scale: { run: measureScale },
  threads: { run: compareThreads, scenes: [...SPEED, ...SMALL] },
  rollback: { run: compareRollback },
  bytes: { run: compareBytes },
  browser: { run: compareInBrowser, scenes: SPEED, rounds: 1 },
  size: { run: measureSize },
};

const USAGE = `Usage: npm run bench -- [suite]... [scene]... [--engines a,b] [--rounds n] [--threads n] [--seed n]

  suites            ${Object.keys(SUITES).join(' ')}
  speed scenes      ${SPEED.join(' ')}
  small scenes      ${SMALL.join(' ')}
  game scenes       ${GAME.join(' ')}
  hinge scenes      ${HINGE.join(' ')}
  accuracy scenes   ${ACCURACY.join(' ')}
  hard scenes       ${HARD.join(' ')}
  random scenes     ${RANDOM.join(' ')}
  engines           ${ENGINES.join(' ')}`;

function refuse(reason: string): never {
  console.error(`${reason}\n\n${USAGE}`);
  process.exit(2);
}

function readArguments() {
  const text = { type: 'string' } as const;
  const options = { engines: text, rounds: text, threads: text, seed: text };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return refuse((error as Error).message);
  }
}

const { values, positionals } = readArguments();
const chosen: Partial<Plan> = {};
if (values.engines !== undefined) chosen.engines = values.engines.split(',');
for (const name of chosen.engines ?? []) if (!ENGINES.includes(name)) refuse(`There is no engine "${name}".`);
for (const option of ['rounds', 'threads', 'seed'] as const) {
  const text = values[option];
  if (text === undefined) continue;
  if (!/^[1-9]\d*$/.test(text)) refuse(`--${option} takes a whole number from 1 up, not "${text}".`);
  chosen[option] = Number(text);
}

// A scene narrows the named suites that have it. If there is none, it runs in the first suite that does.
const names = Object.keys(SUITES);
const namedSuites = positionals.length > 0 ? positionals.filter((name) => names.includes(name)) : names;
const namedScenes = positionals.filter((name) => !names.includes(name));
const wanted = new Set(namedSuites);
for (const scene of namedScenes) {
  const suite = [...namedSuites, ...names].find((name) => SUITES[name].scenes?.includes(scene));
  wanted.add(suite ?? refuse(`There is no suite or scene "${scene}".`));
}

console.log(
  `Node ${process.versions.node} on ${availableParallelism()} cores of ${cpus()[0]?.model.trim() ?? process.arch}`,
);
for (const name of wanted) {
  const plan = { ...DEFAULT_PLAN, ...SUITES[name], ...chosen };
  const scenes = plan.scenes.filter((scene) => namedScenes.includes(scene));
  try {
    await plan.run(scenes.length > 0 ? { ...plan, scenes } : plan);
  } catch (error) {
    console.error(`The ${name} suite failed: ${(error as Error).message}`);
    process.exitCode = 1;
  }
}
