// One family of random scenes on one engine.
import { report } from '../isolate.js';
import type { SceneResult } from '../play.js';
import { randomFamilies } from '../scenes/random/families.js';
import { drawTrials, sideBySide } from '../scenes/random/trials.js';
import type { Engine } from '../scenes/scene.js';

const [engine, name, seed] = process.argv.slice(2);
const { default: build } = (await import(`../engines/${engine}.js`)) as { default: Engine };
const family = randomFamilies[name];
const scene = sideBySide(family, drawTrials(family, Number(seed)));
report<SceneResult>({ value: scene.judge(await build(scene)).filter(Boolean).length });
