import { expect, test } from 'vitest';
import { nearestAllowed, shortfall } from '../../ts/game/character/bounds.js';
import { atan2, cos, sin } from '../../ts/trig.js';
import { expectNear, expectVector, vec } from '../api/support.js';
import { seeded } from './course.js';

test("sin, cos and atan2 agree with the host's", () => {
  for (let angle = -20; angle < 20; angle += 0.01) {
    expectNear(sin(angle), Math.sin(angle), 1e-13);
    expectNear(cos(angle), Math.cos(angle), 1e-13);
    for (const x of [0, 0.3, 50]) expectNear(atan2(angle, x), Math.atan2(angle, x), 1e-14);
  }
});

test('the nearest allowed move is the one that many sweeps of projections converge on', () => {
  const random = seeded(1);
  const any = () => vec(random(), random(), random()).subScalar(0.5);
  for (let round = 0; round < 200; round++) {
    const bounds = Array.from({ length: 1 + (round % 6) }, () => ({
      normal: any().normalize(),
      least: -0.1 * random(),
    }));
    const goal = any();
    const swept = goal.clone();
    const pushes = bounds.map(() => 0);
    for (let sweep = 0; sweep < 5000; sweep++) {
      bounds.forEach((bound, index) => {
        const change = Math.max(shortfall(bound, swept), -pushes[index]);
        pushes[index] += change;
        swept.addScaledVector(bound.normal, change);
      });
    }
    const found = nearestAllowed(goal, bounds, vec());
    expectVector(found, swept, 1e-6);
    expect(Math.max(...bounds.map((bound) => shortfall(bound, found)))).toBeLessThan(1e-12);
  }
});
