import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/lib/system.js';
import { play, saveScreenshot, useGallery } from '../browser/gallery.js';

const { openExample } = useGallery();

/** Runs in the page. Draws a frame, and counts the pixels that are near the colour of awake bodies. */
function countOrange() {
  drawFrame(0);
  const canvas = document.querySelector('canvas');
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
  copy.drawImage(canvas, 0, 0);
  const pixels = new Uint32Array(copy.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
  return pixels.filter((pixel) => (pixel & 0xff) - ((pixel >> 16) & 0xff) > 60).length;
}

test('Chromium draws the helper, as instanced lines and as solids', async () => {
  const page = await openExample('terrain');
  await page.addScriptTag({
    type: 'module',
    content: `import * as all from '/@fs/${join(root, 'ts/index.ts')}'; window.clatter = all;`,
  });
  await page.waitForFunction(() => window.clatter, undefined, { polling: 50 });
  await page.evaluate(() => {
    const { Body, CapsuleCollider, ConeCollider, PhysicsHelper } = window.clatter;
    for (let index = 0; index < 200; index++) {
      const radius = 0.3;
      const collider =
        index % 2 ? new CapsuleCollider({ radius, length: 0.6 }) : new ConeCollider({ radius, height: 1 });
      const position = { x: 1.2 * (index % 20) - 12, y: 9, z: 1.2 * Math.floor(index / 20) - 6 };
      stage.world.addBody(new Body({ position, colliders: [collider] }));
    }
    for (const child of stage.scene.children) child.visible = false;
    stage.scene.add((window.helper = new PhysicsHelper(stage.world, { mode: 'none' })));
  });
  await play(page, 30);
  const countIn = async (mode) => {
    await page.evaluate((mode) => void (helper.mode = mode), mode);
    const count = await page.evaluate(countOrange);
    await saveScreenshot(page, `helper-${mode}`);
    return count;
  };
  expect(await countIn('none')).toBe(0);
  const outlined = await countIn('outline');
  expect(outlined).toBeGreaterThan(5000);
  expect(await countIn('solid')).toBeGreaterThan(outlined);
  await page.close();
});
