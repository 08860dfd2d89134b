// The tarball in react/, a game in React Three Fiber that draws frames on demand, under StrictMode.
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launchChromium } from '../../scripts/lib/chromium.js';
import { root } from '../../scripts/lib/system.js';
import { serveWithVite, type Site } from './browser.js';
import { installTarball, read, runInNode, shell, useProject } from './support.js';

const project = useProject();

beforeAll(async () => {
  cpSync(join(import.meta.dirname, 'react'), project, { recursive: true });
  await installTarball(project, '--include=dev');
}, 600_000);

test('its types accept the game and refuse a mistake', async () => {
  const mistake = `import { RigidBody } from 'clatter/react';\n// @ts-expect-error\nexport default <RigidBody colliders="cube" />;`;
  writeFileSync(join(project, 'mistake.tsx'), mistake);
  const flags = '--noEmit --strict --skipLibCheck --jsx react-jsx --module preserve --target es2022';
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  expect(await shell(`node "${tsc}" ${flags} src/main.tsx mistake.tsx`, project)).toBe('');
});

test('a server renders the page', async () => {
  expect(await shell('node src/server.js', project)).toContain('<canvas');
});

test('a bundle holds only the components that it imports', async () => {
  writeFileSync(join(project, 'few.js'), "export { Physics, RigidBody } from 'clatter/react';");
  const code = `
    import { build } from 'vite';
    const rolldownOptions = { external: /^(react|three|@react-three)/ };
    const options = { lib: { entry: 'few.js', formats: ['es'] }, write: false, rolldownOptions };
    const [{ output }] = await build({ configFile: false, logLevel: 'silent', build: options });
    console.log(output[0].code.match(/CuboidCollider|RigidBody|RaycastVehicle|CharacterController|Deformable/g).join());`;
  expect(new Set((await runInNode(project, code)).split(','))).toEqual(new Set(['RigidBody']));
});

describe("in Chromium, under Vite's dev server,", () => {
  let [browser, site, page] = [] as unknown as [Browser, Site, Page];
  const errors: string[] = [];

  /** Waits until ten of the browser's frames pass without one of fiber's. */
  const rest = () =>
    page.evaluate(async () => {
      for (let [quiet, frames] = [0, -1]; quiet < 10; frames = globalThis.game.frames) {
        await new Promise(requestAnimationFrame);
        quiet = globalThis.game.frames === frames ? quiet + 1 : 0;
      }
    });
  const state = () =>
    page.evaluate(() => {
      const { world, crate } = globalThis.game;
      return { bodies: world.bodies.length, joints: world.joints.length, isAsleep: crate.isSleeping, mass: crate.mass };
    });
  const AT_REST = { bodies: 3, joints: 1, isAsleep: true, mass: 1 };

  beforeAll(async () => {
    [browser, site] = await Promise.all([launchChromium(), serveWithVite(project, 'dev')]);
    page = await browser.newPage({ viewport: { width: 200, height: 150 } });
    page.setDefaultTimeout(120_000);
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    page.on('pageerror', (error) => errors.push(error.stack ?? error.message));
    await page.goto(site.url);
    await page.waitForFunction('globalThis.game?.crate');
    await rest();
  }, 600_000);
  afterAll(() => Promise.all([browser?.close(), site?.close()]));

  test('the crate is drawn where it lands, and then no frame is', async () => {
    expect(await state()).toEqual(AT_REST);
    expect(await page.evaluate('game.crate.object.position.y')).toBeCloseTo(0.5, 2);
    const [red, green] = await page.evaluate(() => {
      const copy = new OffscreenCanvas(160, 120).getContext('2d')!;
      copy.drawImage(document.querySelector('canvas')!, 0, 0);
      return [...copy.getImageData(80, 50, 1, 1).data];
    });
    expect(red).toBeGreaterThan(3 * green + 100);
  });

  test('an impulse starts the frames again, without a jump', async () => {
    const stepsInFirstFrame = await page.evaluate(async () => {
      const { game } = globalThis;
      const [frames, steps] = [game.frames, game.world.stepCount];
      game.crate.applyImpulse({ x: 0, y: 0, z: -3 });
      while (game.frames === frames) await new Promise(requestAnimationFrame);
      return game.world.stepCount - steps;
    });
    expect(stepsInFirstFrame).toBeLessThanOrEqual(1);
    await rest();
    // It slides v² / (2 μ g).
    expect(await page.evaluate('game.crate.object.position.z')).toBeCloseTo(-9 / 9.81, 1);
  });

  test("so do a character's controls", async () => {
    await page.evaluate('game.player.walk({ x: 2, y: 0, z: 0 })');
    await page.waitForFunction('game.player.position.x > 5.5');
    await page.evaluate('game.player.walk({ x: 0, y: 0, z: 0 })');
    await rest();
    expect(await page.evaluate('game.player.jump()')).toBe(true);
    await page.waitForFunction('!game.player.isGrounded');
    await rest();
    expect(await page.evaluate('game.player.isGrounded')).toBe(true);
  });

  test('a hot reload changes the body in place', async () => {
    const place = await page.evaluate('(globalThis.before = game.crate).position.z');
    writeFileSync(join(project, 'src/level.tsx'), read(project, 'src/level.tsx').replace('mass={1}', 'mass={2}'));
    await page.waitForFunction('game.crate.mass === 2');
    await rest();
    expect(await state()).toEqual({ ...AT_REST, mass: 2 });
    expect(await page.evaluate('before === game.crate && before.position.z')).toBeCloseTo(place as number, 3);
  });

  test('a change of route empties the old world', async () => {
    await page.evaluate('globalThis.old = { ...game }, setRoute(1)');
    await page.waitForFunction('game.world !== old.world');
    await page.evaluate('old.crate.applyImpulse({ x: 1, y: 0, z: 0 })');
    await rest();
    expect(await page.evaluate('[old.world.stats.bytes, old.world.plugins.length]')).toEqual([0, 0]);
    expect(await state()).toMatchObject({ bodies: 3, joints: 1, isAsleep: true });
    expect(errors).toEqual([]);
  });
});

describe('beside React 18 and fiber 8', () => {
  const old = useProject();

  test('a crate lands', { timeout: 600_000 }, async () => {
    await installTarball(
      old,
      'react@18.3.1 react-dom@18.3.1 @react-three/fiber@8.18.0 @react-three/test-renderer@8.2.4 three@0.160.0',
    );
    const code = `
      import renderer from '@react-three/test-renderer';
      import { CuboidCollider, Physics, RigidBody } from 'clatter/react';
      import { createElement as h, createRef, StrictMode } from 'react';
      globalThis.IS_REACT_ACT_ENVIRONMENT = true;
      const ref = createRef();
      const floor = h(CuboidCollider, { args: [5, 0.5, 5], position: [0, -0.5, 0] });
      const crate = h(RigidBody, { ref, position: [0, 2, 0] }, h('mesh', null, h('boxGeometry')));
      const root = await renderer.create(h(StrictMode, null, h(Physics, null, floor, crate)));
      await root.advanceFrames(120, 1 / 60);
      console.log(ref.current.object.position.y.toFixed(2));
      process.exit();`;
    expect(await runInNode(old, code)).toBe('0.50');
  });
});
