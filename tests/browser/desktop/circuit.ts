import { beforeAll, expect, test } from 'vitest';
import { expectPicture, play, runFrame } from '../gallery.js';
import { openExample } from '../session.js';

let page;
beforeAll(async () => (page = await openExample('circuit')) && (() => page.close()));

/** Runs in the page. Drives by pressing keys, for the road some way ahead, until a condition holds. Returns what it met. */
function driveUntil(condition) {
  const { car } = race;
  const { chassis } = car;
  const hold = (code, isDown) => dispatchEvent(new KeyboardEvent(isDown ? 'keydown' : 'keyup', { code }));
  const met = { lowestUp: 1, longestFlight: 0, topGear: 1, materials: [], setbacks: 0 };
  const isDone = { top: () => met.lowestUp < -0.9, lap: () => race.laps.length > 0 }[condition];
  for (let step = 0, flight = 0; step < 3600 && !isDone(); step++) {
    const { progress } = race;
    const station = stationFrom(progress, 0);
    const target = stationFrom(progress, 5 + 0.3 * car.speed);
    const left = chassis.directionToWorld(chassis.position.clone().set(1, 0, 0));
    // It aims for the left kerb in turns.
    const aim = target.position.clone().addScaledVector(target.across, target.piece === 'turn' ? 4.3 : 0);
    const error = aim.sub(chassis.position).normalize().dot(left) - 0.15 * chassis.angularVelocity.y;
    const steers = station.piece !== 'loop' && target.piece !== 'loop';
    const limit = [0, 25].some((metres) => stationFrom(progress, metres).piece === 'turn') ? 14 : 28;
    hold('KeyA', steers && error > 0.015);
    hold('KeyD', steers && error < -0.015);
    hold('KeyW', car.speed < limit);
    hold('KeyS', car.speed > limit + 2);
    stage.world.fixedStep();
    flight = car.wheels.some(({ load }) => load > 0) ? 0 : flight + 1 / 60;
    met.longestFlight = Math.max(met.longestFlight, flight);
    met.lowestUp = Math.min(met.lowestUp, chassis.directionToWorld(left.set(0, 1, 0)).y);
    met.topGear = Math.max(met.topGear, car.gear);
    met.materials = [...new Set([...met.materials, ...car.wheels.flatMap((wheel) => wheel.materialIndex ?? [])])];
    met.setbacks += race.progress < progress;
  }
  for (const key of 'WASD') hold(`Key${key}`, false);
  return met;
}

test('the keys drive a lap, through the loop, over the jump and along the kerbs', async () => {
  await expectPicture(page, 'circuit-start');
  const start = await page.evaluate(driveUntil, 'top');
  expect([start.setbacks, start.topGear > 1, start.lowestUp < -0.9]).toEqual([0, true, true]);
  await expectPicture(page, 'circuit-loop');
  const met = await page.evaluate(driveUntil, 'lap');
  expect(met.setbacks).toBe(0);
  expect(met.longestFlight).toBeGreaterThan(0.5);
  expect(met.materials).toEqual(expect.arrayContaining([0, 2, 3, 4]));
  await runFrame(page, 0);
  expect(parseFloat(await page.textContent('#best'))).toBeLessThan(45);
});

test('grass has less grip than tarmac, and R puts the car back on the road', async () => {
  const slowing = (x) =>
    page.evaluate((x) => {
      race.recover();
      const { chassis, wheels } = race.car;
      chassis.position.x = x;
      for (let step = 0; step < 60; step++) stage.world.fixedStep();
      chassis.velocity.z = 10;
      for (const wheel of wheels) wheel.brakeTorque = 1e4;
      for (let step = 0; step < 30; step++) stage.world.fixedStep();
      for (const wheel of wheels) wheel.brakeTorque = 0;
      return 10 - race.car.speed;
    }, x);
  const [onTarmac, onGrass] = [await slowing(0), await slowing(-10)];
  // The harder stop loses a little of its grip to the weight that it moves forward.
  expect(onGrass / onTarmac / Math.sqrt(0.14 / 0.5)).toSatisfy((ratio) => ratio > 1 && ratio < 1.15);
  await page.keyboard.press('r');
  await play(page, 1);
  expect(await page.evaluate(() => race.car.chassis.position.x)).toBeCloseTo(0, 1);
});

test('a car that lies on its roof is put back', async () => {
  await page.evaluate(() => race.car.chassis.setPose({ x: -10, y: 1, z: 9 }, { x: 0, y: 0, z: 1, w: 0 }));
  await play(page, 200);
  expect(await page.evaluate(() => race.car.wheels.map(({ materialIndex }) => materialIndex === 1))).not.toContain(
    true,
  );
  expect(await page.evaluate(() => race.car.wheels.every(({ load }) => load > 0))).toBe(true);
});
