// Runs the same scenes on clatter and its peers, each through its public JavaScript API.
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { accuracyScenes } from './scenes/accuracy.js';
import { speedScenes } from './scenes/speed.js';
import { compareAccuracy, compareSpeed, measureCooking } from './suites.js';

const ENGINES = ['clatter', 'clatter-xpbd', 'rapier', 'jolt', 'havok'];
const DEFAULT_ENGINES = { speed: ENGINES.filter((name) => name !== 'clatter-xpbd'), accuracy: ENGINES };
const SUITES = { speed: Object.keys(speedScenes), accuracy: Object.keys(accuracyScenes), cooking: [] };

const USAGE = `Usage: npm run bench -- [suite or scene]... [--engines ${ENGINES.join(',')}] [--rounds 3]

  speed      ${SUITES.speed.join(' ')}
  accuracy   ${SUITES.accuracy.join(' ')}
  cooking    the time and memory to build large mesh colliders`;

function refuse(reason: string): never {
  console.error(`${reason}\n\n${USAGE}`);
  process.exit(2);
}

function readArguments() {
  const options = {
    engines: { type: 'string' },
    rounds: { type: 'string', default: '3' },
  } as const;
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return refuse((error as Error).message);
  }
}

const { values, positionals } = readArguments();
const wanted = positionals.length > 0 ? positionals : Object.keys(SUITES);
const chosen = values.engines?.split(',');
const rounds = Number(values.rounds);

const known = Object.entries(SUITES).flat(2);
for (const name of wanted) if (!known.includes(name)) refuse(`There is no suite or scene "${name}".`);
for (const name of chosen ?? []) if (!ENGINES.includes(name)) refuse(`There is no engine "${name}".`);
if (!Number.isInteger(rounds) || rounds < 1) refuse(`--rounds takes a whole number from 1 up, not "${values.rounds}".`);

console.log(`Node ${process.versions.node} on ${cpus()[0]?.model.trim() ?? process.arch}, one thread`);
for (const [suite, compare] of [
  ['speed', compareSpeed],
  ['accuracy', compareAccuracy],
] as const) {
  const scenes = SUITES[suite].filter((scene) => wanted.includes(suite) || wanted.includes(scene));
  if (scenes.length > 0) compare({ scenes, engines: chosen ?? DEFAULT_ENGINES[suite], rounds });
}
if (wanted.includes('cooking') && (chosen ?? ENGINES).includes('clatter')) measureCooking(rounds);
