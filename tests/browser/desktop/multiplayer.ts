import { expect, test } from 'vitest';
import { MAX_LEAD } from '../../../examples/multiplayer/protocol.js';
import { host, until, watchCrates } from '../../network/host.js';
import { expectPicture, runFrame } from '../gallery.js';
import { open, untilStarted } from '../session.js';

const MARKUP = '<i>Red</i>';

async function join({ port }, name) {
  const page = await open(`multiplayer/?${new URLSearchParams({ port, name })}`);
  await untilStarted(page);
  await runFrame(page, 0);
  return page;
}

/** Each page predicts some steps with a key down, and then the server runs them. Pages are given in the order of their seats. */
async function play(game, steps, ...moves) {
  const end = game.server.world.stepCount + steps;
  for (const [page, key] of moves) {
    await until(() => page.evaluate((least) => (client.reconcile(), client.confirmed >= least), end - MAX_LEAD));
    await page.keyboard.down(key);
    await page.getByRole('button', { name: 'Step' }).evaluate((button, end) => {
      for (let step = client.world.stepCount; step < end; step++) button.click();
    }, end);
    await page.keyboard.up(key);
  }
  for (const seat of moves.keys()) await game.hear(seat, end);
  game.tickTo(end);
}

test('two pages push crates on one Node server, agree with it, and say so when it is gone', async () => {
  const game = await host();
  const { world } = game.server;
  const pushed = watchCrates(world);
  const first = await join(game, MARKUP);
  await play(game, 25, [first, 's']);
  await play(game, 60, [first, 'd']);
  expect([pushed(-1) > 0, pushed(1)]).toEqual([true, 0]);

  const second = await join(game, 'Blue');
  await second.locator('#delay').fill('300');
  await second.locator('#delay').blur();
  await play(game, 25, [first, 'a'], [second, 'ArrowUp']);
  await play(game, 60, [first, 'w'], [second, 'ArrowLeft']);
  expect(pushed(1)).toBeGreaterThan(0);

  for (const page of [first, second]) {
    // A frame of no length takes in the server's messages, and predicts nothing.
    await page.getByRole('button', { name: 'Pause' }).click();
    await until(() => runFrame(page, 0).then(() => page.evaluate((end) => client.confirmed === end, world.stepCount)));
    const state = await page.evaluate(() => [stage.world.stepCount, stage.world.stateHash()]);
    expect(state).toEqual([world.stepCount, world.stateHash()]);
    expect(Number(await page.textContent('#rollback'))).toBeGreaterThan(0);
    expect(await page.textContent('#corrections')).toBe('0');
    expect(await page.isVisible('#notice')).toBe(false);
  }

  await expectPicture(second, 'multiplayer');
  expect(await second.locator('.labels div:visible').allTextContents()).toEqual([`${MARKUP} ✓`, 'You ✓']);
  expect(await second.locator('.labels i').count()).toBe(0);

  await game.close();
  for (const page of [first, second]) await page.getByText('The connection to the server is lost.').waitFor();
});
