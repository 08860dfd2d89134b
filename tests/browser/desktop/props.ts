import { beforeAll, describe, expect, test } from 'vitest';
import { expectPicture, play, readStats, runFrame } from '../gallery.js';
import { openExample } from '../session.js';
import { watchDrop } from '../settling.js';

// The tests follow each other on one page, as a visitor would.
let page;
beforeAll(async () => (page = await openExample('props')) && (() => page.close()));

const props = () =>
  page.evaluate(() =>
    stage.world.bodies
      .filter((body) => body.isDynamic)
      .map(({ position, isSleeping, object }) => ({
        y: position.y,
        isSleeping,
        color: object.material.color.getHex(),
      })),
  );

describe('300 props dropped on a glTF level', () => {
  let before, outcome;
  beforeAll(async () => {
    before = await props();
    outcome = await (await page.evaluateHandle(() => stage.world)).evaluate(watchDrop);
  });

  test('are all asleep within 30 s', () => expect(outcome).toMatchObject({ props: 300, awake: [] }));
  test('end up neither under the ground nor inside a piece of the level', () => expect(outcome.sunk).toEqual([]));
  test('never move at more than 1.5 times the speed of their free fall', () => expect(outcome.tooFast).toEqual([]));

  test('are tinted where they sleep, and the panel counts the rest', async () => {
    await expectPicture(page, 'props');
    const after = await props();
    const sleeping = after.map(({ isSleeping }) => isSleeping);
    expect(sleeping).toContain(true);
    expect(after.map(({ color }, n) => color !== before[n].color)).toEqual(sleeping);
    expect((await readStats(page)).awake).toBe(`${sleeping.filter((isSleeping) => !isSleeping).length}`);
  });

  test('go back up at the press of a button, awake and in their own colours', async () => {
    await page.getByRole('button', { name: 'Drop again' }).click();
    await play(page, 1);
    await runFrame(page, 0);
    const after = await props();
    expect(after.filter(({ y, isSleeping }) => y < 6 || isSleeping)).toEqual([]);
    expect(after.map(({ color }) => color)).toEqual(before.map(({ color }) => color));
  });
});
