// Takes each example's thumbnail, and the README's picture: `node scripts/gallery/thumbnails.js [name…]`.
import { join } from 'node:path';
import { fail, root } from '../lib/system.js';
import { EXAMPLES, launchBrowser, serveExamples, takeOverFrames } from './browser.js';

/**
 * @typedef {object} Shot
 * @property {string} [example] The folder, if it is not the shot's name.
 * @property {[steps: number, ...keys: string[]][]} play How long to play for, and with which keys held.
 * @property {number[]} [eye] With `target`, a view in place of the example's own.
 * @property {number[]} [target]
 * @property {{ width: number, height: number }} [size]
 * @property {string} [path]
 */

/** @type {Record<string, Shot>} */
const SHOTS = {
  pour: { play: [[420]] },
  stress: { play: [[480]], eye: [0, 23, 25], target: [0, 0, 0] },
  pool: { play: [[465]], eye: [2.2, 6, 7], target: [-0.6, 1.6, -0.6] },
  terrain: { play: [[700]], eye: [3, 10, 23], target: [-1, 0.5, 0] },
  props: { play: [[100]], eye: [6, 11, 19], target: [-0.5, 0, -1] },
  dig: { play: [[520]], eye: [3, 13, 22], target: [0, 1.6, -2] },
  joints: { play: [[248]], eye: [2, 7.5, 18], target: [0, 2.4, 0] },
  soft: { play: [[240]], eye: [-3.9, 2.8, 7.6], target: [-0.2, 1.2, 0] },
  billiards: { play: [[10], [32, 'b']], eye: [0, 1.7, 1.45], target: [0.65, 0.76, -0.35] },
  sensors: { play: [[400]], eye: [0, 9.5, 14], target: [-1, 0.5, 0] },
  queries: { play: [[190]], eye: [0, 13, 15], target: [-0.5, -1, 1] },
  level: {
    play: [
      [285, 'w'],
      [100, 'w', 'c'],
      [72, 'w'],
      [10, 'w', 'Space'],
      [42, 'w'],
      [17, 'w', 'Space'],
    ],
    eye: [-2.6, 3.1, -24.9],
    target: [0.7, 1.6, -35],
  },
  circuit: { play: [[30], [305, 'w']], eye: [-15, 6, 70], target: [3, 6.5, 88] },
  drive: { play: [[60], [205, 'w']] },
  multiplayer: { play: [[72, 'a']], eye: [7, 9, 15], target: [1.5, 0, 1] },
  readme: {
    example: 'pour',
    play: [[670]],
    eye: [7, 7, 12.5],
    target: [0, 2.7, 0],
    size: { width: 1600, height: 640 },
    path: join(root, 'docs/pour.jpg'),
  },
};

/**
 * Runs in the page, which is paused. A long second frame lets a following camera catch up.
 * @param {Pick<Shot, 'eye' | 'target'>} view
 */
function develop({ eye, target }) {
  /** @type {import('../../examples/common/stage.js').Stage} */
  const stage = Reflect.get(globalThis, 'stage');
  const drawFrame = Reflect.get(globalThis, 'drawFrame');
  // The view was fitted around the panel, which is now hidden.
  globalThis.dispatchEvent(new Event('resize'));
  stage.onFrame(() => {
    if (!eye || !target) return;
    stage.camera.position.fromArray(eye);
    stage.camera.up.set(0, 1, 0);
    stage.camera.lookAt(target[0], target[1], target[2]);
  });
  drawFrame(0);
  drawFrame(1000);
}

/**
 * @param {import('playwright-core').Page} page
 * @param {Shot['play']} moves
 */
async function play(page, moves) {
  for (const [steps, ...keys] of moves) {
    for (const key of keys) await page.keyboard.down(key);
    await page.getByRole('button', { name: 'Step' }).evaluate((/** @type {HTMLElement} */ button, steps) => {
      for (let step = 0; step < steps; step++) button.click();
    }, steps);
    for (const key of keys) await page.keyboard.up(key);
  }
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SHOTS);
for (const name of names) {
  if (!Object.hasOwn(SHOTS, name)) fail(`there is no shot named "${name}". Use: ${Object.keys(SHOTS).join(', ')}.`);
}

const [server, browser] = await Promise.all([serveExamples(), launchBrowser()]);
try {
  for (const name of names) {
    const {
      example = name,
      size = { width: 720, height: 450 },
      path = join(EXAMPLES, name, 'thumbnail.jpg'),
      ...shot
    } = SHOTS[name];
    const page = await browser.newPage({ viewport: size });
    page.setDefaultTimeout(180_000);
    await page.addInitScript(takeOverFrames);
    await page.goto(`${server.url}${example}/`);
    await play(page, shot.play);
    await page.addStyleTag({ content: '.hud, .labels, .pad { display: none }' });
    await page.evaluate(develop, shot);
    await page.screenshot({ path, quality: 84 });
    await page.close();
    console.log(path);
  }
} finally {
  await Promise.all([browser.close(), server.close()]);
}
