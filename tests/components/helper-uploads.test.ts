import { expect, test } from 'vitest';
import { root } from '../../scripts/lib/system.js';
import { serveFiles, useBrowser } from '../package/browser.js';

const open = useBrowser();

const imports = {
  clatter: '/dist/index.js',
  three: '/node_modules/three/build/three.webgpu.js',
};

/** Many balls are drawn as instances, and the first few on the shared sheet. */
const PROGRAM = `
  import { Body, PhysicsHelper, SphereCollider, World } from 'clatter';
  import { PerspectiveCamera, Scene, WebGPURenderer } from 'three';

  // What is uploaded is decided above the backend, so the one that needs no GPU will do.
  const renderer = await new WebGPURenderer({ forceWebGL: true }).init();
  let uploads = 0;
  const { backend } = renderer;
  const { updateAttribute } = backend;
  backend.updateAttribute = (attribute) => (uploads++, updateAttribute.call(backend, attribute));

  const world = new World();
  const colliders = [new SphereCollider({ radius: 0.4 })];
  const balls = Array.from({ length: 100 }, (_, x) => world.addBody(new Body({ position: { x, y: 0, z: -9 }, colliders })));
  const scene = new Scene().add(new PhysicsHelper(world));
  const camera = new PerspectiveCamera();
  async function uploadsOfFrame() {
    await new Promise(requestAnimationFrame);
    uploads = 0;
    renderer.render(scene, camera);
    return uploads;
  }

  await uploadsOfFrame();
  const counts = [await uploadsOfFrame()];
  for (const ball of [balls[0], balls[99]]) {
    ball.position.y = 1;
    counts.push(await uploadsOfFrame(), await uploadsOfFrame());
  }
  window.result = counts;`;

test('WebGPURenderer uploads a part of the helper only in the frame in which it moves', async () => {
  const scripts = `<script type="importmap">${JSON.stringify({ imports })}</script><script type="module">${PROGRAM}</script>`;
  // A part has two attributes: where it is, and its colour.
  expect(await open(await serveFiles(root, scripts))).toEqual([0, 2, 0, 2, 0]);
});
