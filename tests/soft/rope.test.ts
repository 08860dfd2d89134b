import { Body, BoxCollider, CylinderCollider, World } from 'clatter';
import { Rope } from 'clatter/soft';
import { Box3, Line, Mesh } from 'three';
import { describe, expect, it } from 'vitest';
import { Random } from '../api/random-shapes.js';
import { addFloor, addStatic, ball, cube, expectNear, expectVector, GRAVITY, run, turn, vec } from '../api/support.js';
import { anyShape, logBetween, lengthOf, pointsOf, seeds, slab, sleepsWithin } from './support.js';

const ALONG_Z = turn(vec(1), Math.PI / 2);

/** Two loads on a rope over a beam at a height of 5 m. */
function overBeam(masses: number[], friction: number) {
  const world = new World();
  addStatic(world, new CylinderCollider({ radius: 0.2, height: 2, friction, rotation: ALONG_Z }), vec(0, 5));
  const [from, to] = masses.map((mass, side) =>
    world.addBody(ball(0.1, { mass, position: vec(0.42 * side - 0.21, 3) })),
  );
  const via = Array.from({ length: 9 }, (_, at) =>
    vec(-0.213)
      .applyAxisAngle(vec(0, 0, -1), (at * Math.PI) / 8)
      .add(vec(0, 5)),
  );
  const rope = world.use(
    new Rope({ from, to, via, friction, mass: 0.1, segments: 100, damping: 0, internalDamping: 0 }),
  );
  return { world, rope, load: to };
}

describe('a rope', () => {
  it.each([0.6, 1, 3])('hangs in the catenary of parameter %f', (a) => {
    const world = new World();
    const rope = world.use(
      new Rope({ from: vec(-1), to: vec(1), length: 2 * a * Math.sinh(1 / a), damping: 3, canSleep: false }),
    );
    run(world, 300);
    for (const { x, y } of pointsOf(rope)) expectNear(y, a * (Math.cosh(x / a) - Math.cosh(1 / a)), 0.006);
  });

  it.each([1, 100, 10_000])('swings %i kg from level without stretching, and gains no energy', (mass) => {
    const world = new World();
    const body = world.addBody(cube(0.5, { mass, position: vec(2) }));
    const rope = world.use(new Rope({ from: vec(), to: { body, anchor: vec(-0.25) }, mass: 0.05, damping: 0 }));
    let farthest = 0;
    run(world, 200, () => {
      expect(lengthOf(rope) / rope.length).toBeLessThan(1.01);
      expect(GRAVITY * body.position.y + body.velocity.lengthSq() / 2).toBeLessThan(0.5);
      farthest = Math.min(farthest, body.position.x);
    });
    expect(farthest).toBeLessThan(-1.9);
  });

  it('stretches by its stiffness', () => {
    const world = new World();
    const to = world.addBody(ball(0.1, { mass: 50, position: vec(0, -2), linearDamping: 8 }));
    const rope = world.use(new Rope({ from: vec(), to, mass: 0.1, stretchStiffness: 1e4 }));
    run(world, 240);
    expectNear(lengthOf(rope), 2 * (1 + (50 * GRAVITY) / 1e4), 0.003);
  });

  it('does not hold up a load that is thrown along it', () => {
    const world = new World();
    const to = world.addBody(ball(0.1, { mass: 20, position: vec(0, -3), velocity: vec(0, 5) }));
    world.use(new Rope({ from: vec(), to, mass: 0.1 }));
    run(world, 30);
    expectNear(to.position.y, -3 + 2.5 - GRAVITY / 8, 0.05);
  });

  it("makes Atwood's machine over a smooth beam", () => {
    const { world, load } = overBeam([10, 20], 0);
    run(world, 45);
    expectNear(load.velocity.y / ((-GRAVITY / 3) * 0.75), 1, 0.1);
  });

  it.each([
    [0.8, false],
    [1.3, true],
  ])("holds %f times the capstan equation's load over a rough beam, or slips: %s", (share, slips) => {
    const { world, rope, load } = overBeam([100, 100 * share * Math.exp(0.3 * Math.PI)], 0.3);
    run(world, 60);
    expect(load.position.y < 2.95).toBe(slips);
    expect(lengthOf(rope) / rope.length).toBeLessThan(1.005);
  });

  it('shares a load with another, and sleeps with it', () => {
    const world = new World();
    const body = world.addBody(
      new Body({ mass: 80, position: vec(0, -2), colliders: [new BoxCollider({ size: vec(1, 0.1, 0.4) })] }),
    );
    const ropes = [-0.5, 0.5].map((x) => world.use(new Rope({ from: vec(x), to: { body, anchor: vec(x, 0.05) } })));
    expect(ropes.every((rope) => sleepsWithin(world, rope, 5))).toBe(true);
    expectVector(body.position, vec(0, -2), 1e-3);
    body.applyImpulse(vec(0, 0, 80));
    run(world, 120);
    expectNear(body.position.length(), 2, 0.01);
    expect(ropes.some(({ isSleeping }) => isSleeping)).toBe(false);
  });

  /** The most stretch and the most gain of energy for each kilogram, as any load falls on it, and swings round a post. */
  function swing(seed: number) {
    const [world, random] = [new World(), new Random(seed)];
    const [mass, radius] = [logBetween(random, 5, 3000), random.between(0.1, 0.4)];
    const position = random.vector(1.5).add(vec(2));
    const body = world.addBody(
      new Body({ mass, position, angularVelocity: random.vector(3), colliders: [anyShape(random, radius)] }),
    );
    const anchor = random.vector(radius);
    const length = body.pointToWorld(anchor).length() * random.pick([1, 1.3]);
    const rope = world.use(new Rope({ from: vec(), to: { body, anchor }, length }));
    addStatic(
      world,
      new CylinderCollider({ radius: logBetween(random, 0.02, 0.3), height: 9, rotation: ALONG_Z }),
      vec(0, -1.2),
    );
    const energy = () => GRAVITY * body.position.y + body.velocity.lengthSq() / 2;
    const first = energy();
    let [stretch, gain] = [0, 0];
    run(
      world,
      200,
      () => ([stretch, gain] = [Math.max(stretch, lengthOf(rope) / length - 1), Math.max(gain, energy() - first)]),
    );
    return { stretch, gain };
  }

  function expectTaut(seed: number) {
    const { stretch, gain } = swing(seed);
    expect(stretch, `seed ${seed}`).toBeLessThan(0.03);
    expect(gain, `seed ${seed}`).toBeLessThan(3);
  }

  it.each(seeds(20).filter((seed) => seed !== 14))('wraps any load round a post: %i', expectTaut);

  // Its anchor is on the far side of the load, and it stretches by a twentieth for three steps as it is pushed out of that.
  it.fails('does not stretch when it starts through its load', () => expectTaut(14));

  it('is drawn as a line or as a tube', () => {
    const [world, line, tube] = [new World(), new Line(), new Mesh()];
    const rope = world.use(
      new Rope({ from: vec(0, 2), to: vec(1, 2), looseEnd: true, radius: 0.02, damping: 5, object: line }),
    );
    tube.position.set(5, 6, 7);
    sleepsWithin(world, rope, 10);
    world.syncObjects();
    const { position } = line.geometry.attributes;
    expectVector(vec().fromBufferAttribute(position, position.count - 1), vec(0, 1), 0.03);
    rope.bind(tube);
    expectVector(new Box3().setFromObject(tube, true).getSize(vec()), vec(0.05, 1.02, 0.04), 0.02);
    const { normal } = tube.geometry.attributes;
    expect(
      normal.getX(50) * (tube.geometry.attributes.position.getX(50) + 5) +
        normal.getZ(50) * (tube.geometry.attributes.position.getZ(50) + 7),
    ).toBeGreaterThan(0);
  });
});

describe('a rope gains no energy', () => {
  /** How fast a crate leaves a platform on four ropes, as a share of how fast it landed. */
  function reboundOf(mass: number, load: number) {
    const world = new World();
    const body = world.addBody(slab(vec(2, 0.1, 2), vec(), { type: 'dynamic', mass }));
    for (const anchor of [-1, 1].flatMap((x) => [vec(x, 0.05, -1), vec(x, 0.05, 1)])) {
      world.use(new Rope({ from: anchor.clone().setY(3), to: { body, anchor } }));
    }
    const crate = world.addBody(cube(0.6, { mass: load, position: vec(0.2, 1) }));
    let most = 0;
    run(world, 60, () => (most = Math.max(most, crate.velocity.y)));
    return most / Math.sqrt(2 * GRAVITY * 0.65);
  }

  it.each([
    [10, 20],
    [50, 80],
    [10, 500],
  ])('when a platform of %i kg that hangs from four is hit by a crate of %i kg', (mass, load) => {
    expect(reboundOf(mass, load)).toBeLessThan(1);
  });

  // The ropes stop its corners in turn, and each overshoots. With distance joints the crate stays down.
  it.fails('and does not bounce that crate', () => expect(reboundOf(10, 20)).toBeLessThan(0.25));

  it('when it falls end first on to a floor', () => {
    for (const seed of seeds(12)) {
      const [world, random] = [new World(), new Random(seed)];
      addFloor(world);
      const from = vec(0, random.between(1, 5));
      const rope = world.use(new Rope({ from, to: random.vector(0.7).setY(2).add(from) }));
      rope.unpin();
      run(world, 100, () => expect(rope.getVelocity().y, `seed ${seed}`).toBeLessThan(1));
    }
  });
});
