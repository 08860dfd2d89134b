// What holds for every example.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { EXAMPLES } from '../../../scripts/gallery/browser.js';
import { expectPicture, PHONE, play, readStats, runFrame, saveScreenshot } from '../gallery.js';
import { openExample, untilStarted } from '../session.js';
import { layoutFaults } from './layout.js';
import { names } from './names.js';
import { fingersOn, tap, TOUCHES } from './touches.js';

/** The steps before a picture, where not the usual. Rows are stepped by their game alone, and a shared world by its client. */
const LEAD_INS = { drive: 0, multiplayer: 0, stress: 0 };

describe.each(names)('%s', (name) => {
  let page;
  beforeAll(async () => (page = await openExample(name, PHONE)) && (() => page.close()));

  const stepCount = () => page.evaluate(() => stage.world.stepCount);

  test('it draws, fills in its stats, and keeps its controls on the screen', async () => {
    await play(page, LEAD_INS[name] ?? 70);
    await expectPicture(page, `phone-${name}`);
    expect(Object.values(await readStats(page)).filter((figure) => !/^\d[\d,.]*$/.test(figure))).toEqual([]);
    expect(await layoutFaults(page)).toEqual([]);
  });

  test('its controls also fit a phone on its side', async () => {
    const { width, height } = PHONE.viewport;
    await page.setViewportSize({ width: height, height: width });
    const faults = await layoutFaults(page);
    await page.setViewportSize({ width, height });
    // The camera follows on the event, which comes later.
    await page.evaluate(() => dispatchEvent(new Event('resize')));
    expect(faults).toEqual([]);
  });

  test('it pauses, takes one step, and goes on', async () => {
    const start = await stepCount();
    await tap(page, 'Pause');
    await runFrame(page, 100);
    expect(await stepCount()).toBe(start);
    await tap(page, 'Step');
    await runFrame(page, 100);
    expect(await stepCount()).toBe(start + 1);
    await tap(page, 'Pause');
    await runFrame(page, 100);
    expect(await stepCount()).toBeGreaterThan(start + 1);
  });

  test('its debug view comes and goes', async () => {
    const helpers = () => page.evaluate(() => stage.scene.getObjectsByProperty('type', 'PhysicsHelper').length);
    await tap(page, 'Debug');
    await page.evaluate(() => drawFrame(0));
    await saveScreenshot(page, `phone-${name}-debug`);
    expect(await page.evaluate(() => stage.renderer.info.render.lines)).toBeGreaterThan(300);
    expect(await helpers()).toBe(1);
    await tap(page, 'Debug');
    expect(await helpers()).toBe(0);
  });

  test('it answers to touch', async () => TOUCHES[name](page, await fingersOn(page)));

  test('it restarts with a new world, and not paused', async () => {
    await tap(page, 'Step');
    await page.evaluate(() => (stage.world.isOld = true));
    await Promise.all([page.waitForEvent('load'), tap(page, 'Restart')]);
    await untilStarted(page);
    expect(await page.evaluate(() => ['isOld' in stage.world, stage.isPaused])).toEqual([false, false]);
  });

  test('it links back to the index', async () => {
    const target = await page.getByRole('link', { name: '← Examples' }).evaluate(({ href }) => href);
    expect(new URL(target).pathname).toBe('/some/folder/');
  });

  test('it links to its source, which is shown to the letter', async () => {
    await page.getByRole('link', { name: 'Source' }).click();
    await page.waitForURL(/source/);
    const shown = await page.$$eval('h2', (titles) =>
      titles.map((title) => [title.textContent, title.nextSibling.textContent]),
    );
    const files = readdirSync(join(EXAMPLES, name)).filter((file) => /\.(ts|json)$/.test(file));
    expect(shown[0][0]).toBe('main.ts');
    expect(shown.sort()).toEqual(files.sort().map((file) => [file, readFileSync(join(EXAMPLES, name, file), 'utf8')]));
    if (name === 'pour') await saveScreenshot(page, 'phone-source');
  });
});
