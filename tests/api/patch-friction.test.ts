// Sliding and twisting share one load: a patch that does one has less left for the other.
import { Body, BoxCollider } from 'clatter';
import { expect, it } from 'vitest';
import { Random } from './random-shapes.js';
import { addFloor, bySolver, expectNear, GRAVITY, makeWorld, run, vec } from './support.js';

const SEEDS = [1, 2, 3, 4, 5, 6];
const friction = 0.5;

/** How fast opposite tracks turn a tank, over the rate at which the friction of their corners balances. */
function pivot(random: Random, [narrowest, widest]: number[]) {
  const world = makeWorld();
  addFloor(world, { friction });
  const [length, speed] = [random.between(0.5, 5), random.between(0.1, 2)];
  const [gauge, width] = [length * random.between(narrowest, widest), length / 8];
  const size = vec(width, length / 5, length);
  const colliders = [1, -1].map(
    (side) =>
      new BoxCollider({ size, friction, offset: vec((side * gauge) / 2), surfaceVelocity: vec(0, 0, side * speed) }),
  );
  const tank = world.addBody(new Body({ colliders, position: vec(0, size.y / 2), mass: 10 ** random.between(0, 5) }));
  run(world, 240);
  const rate = (2 * speed * gauge) / (length ** 2 + width ** 2 + gauge ** 2);
  return tank.angularVelocity.y / rate;
}

it.each(SEEDS)('opposite tracks turn a tank (%i)', (seed) => {
  expect(pivot(new Random(seed), [0.7, 1])).toBeGreaterThan(0.7);
});

// XPBD's cold start puts more weight on one track, which drags the tank along, and stops a narrow one from turning.
bySolver(it, it.fails)('tanks of any gauge turn at the rate that balances their corners', () => {
  for (const seed of SEEDS) expectNear(pivot(new Random(seed), [0.3, 1]), 1, 0.06);
});

it.each(SEEDS)('a fast spin lets a tile glide, as it leaves little friction for sliding (%i)', (seed) => {
  const random = new Random(seed);
  const world = makeWorld();
  addFloor(world, { friction });
  const edge = random.between(0.5, 2);
  const [speed, rimSpeed] = [random.between(0.5, 3), random.between(4, 6)];
  const radius = edge / Math.SQRT2;
  const colliders = [new BoxCollider({ size: vec(edge, edge / 20, edge), friction })];
  const motion = { velocity: vec(speed), angularVelocity: vec(0, rimSpeed / radius) };
  const tile = world.addBody(new Body({ colliders, position: vec(0, edge / 40), ...motion }));
  run(world, 12);
  // The force opposes the slip, and the rim has a third of the tile's mass.
  let [v, u] = [speed, rimSpeed];
  for (let tick = 0; tick < 200; tick++) {
    const loss = (friction * GRAVITY * 0.001) / Math.hypot(v, u);
    [v, u] = [v * (1 - loss), u * (1 - 3 * loss)];
  }
  expectNear(tile.velocity.x, v, 0.03);
  expectNear(tile.angularVelocity.y * radius, u, 0.1);
});

it.each(SEEDS)('a lopsided slab holds on a slope, or slides without turning, as an even one does (%i)', (seed) => {
  const random = new Random(seed);
  for (const steepness of [0.97, 1.5]) {
    const downhill = random
      .direction()
      .setY(0)
      .setLength(10 * friction * steepness);
    const world = makeWorld({ gravity: downhill.setY(-10) });
    addFloor(world, { friction });
    const colliders = [new BoxCollider({ size: vec(1, 0.1, 1), friction })];
    const massProperties = new Body({ colliders }).massProperties!.placed(random.vector(0.35).setY(0));
    const locks = { angularY: seed % 3 === 0 };
    const slab = world.addBody(new Body({ colliders, massProperties, locks, position: vec(0, 0.05), canSleep: false }));
    run(world, 120);
    expectNear(slab.velocity.length(), 20 * friction * Math.max(steepness - 1, 0), 0.02);
    expect(Math.abs(slab.quaternion.y)).toBeLessThan(0.002);
  }
});
