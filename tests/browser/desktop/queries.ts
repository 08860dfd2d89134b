import { beforeAll, expect, test } from 'vitest';
import { expectPicture, pixelOf, play } from '../gallery.js';
import { openExample } from '../session.js';

let page;
beforeAll(async () => (page = await openExample('queries')) && (() => page.close()));

test('the beams stop at props and walls, and the bubble lights what it covers', async () => {
  await play(page, 190);
  await expectPicture(page, 'queries');
  const { lengths, lit } = await page.evaluate(() => {
    const ends = stage.scene.getObjectByName('beams').geometry.attributes.position;
    const { position } = stage.scene.getObjectByName('bubble');
    return {
      lengths: Array.from({ length: ends.count / 2 }, (_, ray) =>
        Math.hypot(ends.getX(2 * ray + 1), ends.getZ(2 * ray + 1)),
      ),
      lit: bodiesNamed('prop')
        .filter(({ object }) => object.material.emissive.g > 0)
        .map((body) => body.position.distanceTo(position)),
    };
  });
  expect(Math.min(...lengths)).toBeGreaterThan(2.5);
  expect(Math.min(...lengths)).toBeLessThan(3.2);
  expect(Math.max(...lengths)).toBeGreaterThan(8.6);
  expect(Math.max(...lengths)).toBeLessThan(14.5);
  expect(lit.length).toBeGreaterThan(0);
  expect(Math.max(...lit)).toBeLessThan(2.7);
});

test('the walker climbs the ramp and goes round, with its ghost inside the walls', async () => {
  const path = await page.evaluate(() =>
    Array.from({ length: 1400 }, () => {
      stage.world.fixedStep();
      return ['walker', 'ghost'].map((name) => ({ ...stage.scene.getObjectByName(name).position }));
    }),
  );
  expect(Math.max(...path.map(([{ y }]) => y))).toBeGreaterThan(1.9);
  expect(Math.min(...path.map(([{ y }]) => y))).toBeCloseTo(0.895, 3);
  expect(new Set(path.map(([{ x, z }]) => `${x > 0} ${z > 0}`)).size).toBe(4);
  expect(path.filter(([, { x, y, z }]) => y < 1.2 && (Math.abs(x) > 11.201 || Math.abs(z) > 8.201))).toEqual([]);
});

test('a click sets off an explosion', async () => {
  const moving = () => page.evaluate(() => bodiesNamed('prop').filter(({ velocity }) => velocity.length() > 1).length);
  expect(await moving()).toBe(0);
  const { x, y } = await pixelOf(page, [2.8, 0, 0]);
  await page.mouse.click(x, y);
  expect(await moving()).toBeGreaterThan(3);
});

test('a prop that goes over a wall comes back', async () => {
  await page.evaluate(() => bodiesNamed('prop')[0].position.set(14, 0, 0));
  await play(page, 150);
  const { x, y } = await page.evaluate(() => ({ ...bodiesNamed('prop')[0].position }));
  expect(x).toBeLessThan(11.6);
  expect(y).toBeGreaterThan(0);
});

test.each([800, 360])('no label covers another in a whole round of the walker, %d px wide', async (width) => {
  await page.setViewportSize({ width, height: 500 });
  const { seen, clashes } = await page.evaluate(() => {
    dispatchEvent(new Event('resize'));
    // Hiding the scene would hide its labels too.
    stage.renderer.render = () => {};
    const [seen, clashes] = [new Set(), []];
    for (let frame = 0; frame < 140; frame++) {
      for (let step = 0; step < 10; step++) stage.world.fixedStep();
      drawFrame(0);
      const labels = [...document.querySelectorAll('.labels div')].filter(({ offsetWidth }) => offsetWidth > 0);
      const boxes = labels.map((label) => label.getBoundingClientRect());
      for (const [n, a] of boxes.entries()) {
        seen.add(labels[n].textContent);
        const covers = (b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        if (boxes.some(covers)) clashes.push(`${labels[n].textContent} in frame ${frame}`);
      }
    }
    return { seen: [...seen].sort(), clashes };
  });
  expect(seen).toEqual(['castRays', 'castShape', 'mover', 'overlap']);
  expect(clashes).toEqual([]);
});
