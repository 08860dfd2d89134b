import { expect, test } from 'vitest';
import { PHONE, saveScreenshot } from '../gallery.js';
import { openBroken } from '../session.js';

const causeOn = (page) => page.locator('.failure p').textContent();

test('without WebGL it says so, and leads back to the index', async () => {
  const page = await openBroken('joints', PHONE, (page) =>
    page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null)),
  );
  expect(await causeOn(page)).toBe('It needs WebGL 2, which is missing or turned off in this browser.');
  await saveScreenshot(page, 'phone-failure');
  await page.getByRole('alert').getByRole('link', { name: 'Examples' }).tap();
  await expect.poll(() => page.title(), { timeout: 60_000 }).toBe('clatter examples');
  await page.close();
});

test('a missing model is named, as is a damaged one, whose text stays text', async () => {
  const answers = [{ status: 404 }, { body: '<img src>' }];
  const page = await openBroken('pour', PHONE, (page) =>
    page.route(/\.glb$/, (route) => route.fulfill(answers.shift())),
  );
  expect(await causeOn(page)).toMatch(/^The model anvil.*\.glb could not be loaded\..*404/);
  await Promise.all([page.waitForEvent('load'), page.getByRole('button', { name: 'Try again' }).tap()]);
  expect(await causeOn(page)).toMatch(/^The model anvil.*\.glb could not be loaded\..*<img src>/);
  expect(await page.locator('img').count()).toBe(0);
  await page.close();
});

test('an engine that cannot be compiled is reported', async () => {
  const page = await openBroken('joints', PHONE, (page) =>
    page.addInitScript(() => {
      WebAssembly.Module = function () {
        throw new WebAssembly.CompileError('No SIMD here.');
      };
    }),
  );
  expect(await causeOn(page)).toMatch(/^clatter could not compile its WebAssembly/);
  await page.close();
});

test('a script that does not load is named, and the message can be closed', async () => {
  const page = await openBroken('joints', PHONE, (page) => page.route(/\.[jt]s$/, (route) => route.abort()));
  expect(await causeOn(page)).toMatch(/^The script http.*, or one that it imports, did not load\.$/);
  await page.getByRole('button', { name: 'Close' }).tap();
  expect(await page.locator('.failure').count()).toBe(0);
  await page.close();
});
