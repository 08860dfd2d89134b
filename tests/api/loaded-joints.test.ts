// Joints under loads that sweeps alone could not bear, against statics and closed forms.
import {
  type Body,
  ConeTwistJoint,
  DistanceJoint,
  FixedJoint,
  HingeJoint,
  type Joint,
  SliderJoint,
  type World,
} from 'clatter';
import { Ragdoll } from 'clatter/game';
import type { Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { times } from '../../bench/scenes/math.js';
import { trace, X, Y, Z } from './joint-support.js';
import { add, anyTurn, box, random } from './props.js';
import { addFloor, addStatic, ball, bySolver, cube, expectNear, GRAVITY, makeWorld, run, vec } from './support.js';

const widestGap = (joints: Joint[]) => Math.max(...joints.map((joint) => joint.measure().linear.length()));

/** Hangs links of 1 kg and 50 cm from the origin or a `hook` there, with a ball at their end. */
function hang(world: World, count: number, mass: number, hook?: Body) {
  const links = times(count, (n) => add(world, [box(0.05, 0.4, 0.05)], { mass: 1, position: vec(0, -0.25 - n / 2) }));
  const load = world.addBody(ball(0.3, { mass, position: vec(0, -0.35 - count / 2), canSleep: false }));
  const joints = [...links, load].map((bodyA, n) =>
    world.addJoint(new ConeTwistJoint({ bodyA, bodyB: n ? links[n - 1] : hook, anchor: vec(0, -n / 2) })),
  );
  return { load, joints };
}

describe('a hanging chain', () => {
  it.each([
    [20, 100],
    [20, 100_000],
    [520, 1],
    [520, 1000],
  ])('of %i links keeps its length under %d kg, and bears that weight', (count, mass) => {
    const world = makeWorld();
    const { load, joints } = hang(world, count, mass);
    run(world, 120);
    expectNear((-load.position.y - 0.35) / (count / 2), 1, 0.002);
    expectNear(joints[0].force.length() / ((count + mass) * GRAVITY), 1, 0.01);
  });

  it.each([10, 2000])('is winched up with %d kg, which reads the speed that it rises at', (mass) => {
    const world = makeWorld();
    const hook = world.addBody(ball(0.01, { mass: 5 }));
    const { load } = hang(world, 10, mass, hook);
    world.addJoint(new SliderJoint({ bodyA: hook, axis: Y, motor: { targetVelocity: 0.5 } }));
    run(world, 60);
    const start = load.position.y;
    run(world, 60, () => expectNear(Math.abs(load.velocity.y), 0.5, 0.005));
    expectNear(Math.abs(load.position.y - start), 0.5, 0.005);
  });
});

it('a load on a rope that is shortened in every step reads the speed that it rises at', () => {
  const world = makeWorld();
  const load = world.addBody(ball(0.2, { mass: 50, position: vec(0, -5) }));
  const rope = world.addJoint(new DistanceJoint({ bodyA: load, anchorA: vec(), anchorB: vec(), slack: true }));
  const winch = () => (rope.length -= 0.5 / 60);
  run(world, 60, winch);
  const start = load.position.y;
  run(world, 60, () => (winch(), expectNear(load.velocity.y, 0.5, 0.01)));
  expectNear(load.position.y - start, 0.5, 0.01);
});

describe('motors that press an arm of four links on its limits', () => {
  const motors = [300, 3000, Infinity].flatMap((maxForce) =>
    [2, 20].map((speed) => ({ targetVelocity: speed, maxForce })),
  );

  it.each(motors)('stop there and lie still: %o', (motor) => {
    const [world, limit] = [makeWorld(), motor.targetVelocity > 2 ? 0.02 : 0.5];
    const links = times(4, (n) => add(world, [box(0.1, 0.9, 0.1)], { mass: 1, position: vec(0, -0.5 - n) }));
    const joints = links.map((link, n) => {
      const pair = n ? { bodyA: links[n - 1], bodyB: link } : { bodyA: link };
      const limits = { lower: -limit, upper: limit };
      return world.addJoint(new HingeJoint({ ...pair, anchor: vec(0, -n), axis: Z, limits, motor }));
    });
    run(world, 180, () => joints.forEach(({ angle }) => expect(Math.abs(angle)).toBeLessThan(limit + 0.02)));
    for (const { angle } of joints) expectNear(Math.abs(angle), limit, 0.005);
    expect(world.stats.awakeBodies).toBe(0);
  });
});

describe('joints that no pose satisfies', () => {
  const KINDS = { FixedJoint, ConeTwistJoint, HingeJoint };

  for (const [kind, count] of Object.keys(KINDS).flatMap((kind) => [1, 2, 8].map((count) => [kind, count] as const))) {
    /** Stretches a row of bodies by each of three distances, and returns how they then move, over two seconds. */
    const stretch = () => {
      const next = random(count);
      return [0.01, 0.1, 1].map((miss) => {
        const world = makeWorld();
        const bodies = times(count, (n) => world.addBody(cube(0.3, { mass: 1 + 50 * next(), position: vec(n + 0.5) })));
        const join = (bodyA: Body, bodyB: Body | undefined, a, b) =>
          world.addJoint(new KINDS[kind]({ bodyA, bodyB, frameA: { position: a }, frameB: { position: b } }));
        bodies.forEach((body, n) => join(body, bodies[n - 1], vec(-0.5), n ? vec(0.5) : vec()));
        join(bodies.at(-1)!, undefined, vec(0.5), vec(count + miss, miss / 3, miss / 5));
        run(world, 120);
        const speeds = trace(world, 120, () => Math.max(...bodies.map(({ velocity }) => velocity.length())));
        const strays = bodies.map(({ position }, n) => position.distanceTo(vec(n + 0.5)) - miss);
        return { speed: Math.max(...speeds), stray: Math.max(...strays) };
      });
    };

    it(`do not fling their bodies: ${kind}, ${count} in a row`, () => {
      for (const { stray } of stretch()) expect(stray).toBeLessThan(0.3);
    });

    // These still quiver like taut strings, at up to 4 m/s.
    const quivers = bySolver(['ConeTwistJoint 8'], ['ConeTwistJoint 2', 'ConeTwistJoint 8', 'HingeJoint 8']);
    (quivers.includes(`${kind} ${count}`) ? it.fails : it)(`let them lie still: ${kind}, ${count} in a row`, () => {
      for (const { speed } of stretch()) expect(speed).toBeLessThan(0.5);
    });
  }
});

/** Drops a tonne on a level bridge of hinged planks, and returns its height in each step. */
function dropOnBridge(x = 5) {
  const world = makeWorld();
  const planks = times(20, (n) => add(world, [box(0.5, 0.1, 2)], { mass: 30, position: vec(n / 2 + 0.25) }));
  for (let n = 0; n <= 20; n++) {
    const pair = { bodyA: planks[Math.min(n, 19)], bodyB: n % 20 ? planks[n - 1] : undefined };
    world.addJoint(new HingeJoint({ ...pair, anchor: vec(n / 2), axis: Z, collideConnected: false }));
  }
  const load = world.addBody(cube(1, { mass: 1000, position: vec(x, 1.5) }));
  return trace(world, 240, () => load.position.y);
}

it('a taut bridge does not throw a load that falls on it', () => expect(Math.max(...dropOnBridge())).toBeLessThan(1.5));

it.each([4.9, 4.7, 4.1])('nor one that falls %d m along it', (x) => {
  expect(Math.max(...dropOnBridge(x).slice(30))).toBeLessThan(0.9);
});

// On level planks its middle would be 55 cm up.
it('nor does it sag', () => expectNear(dropOnBridge().at(-1), 0.55, 0.15));

it.each(times(12, (seed) => seed + 1))("a ragdoll's joints stay within 2 cm in fall %i, at any angle", (seed) => {
  const world = makeWorld();
  addFloor(world);
  const { joints } = world.use(
    new Ragdoll({ mass: 70, position: vec(0, 3), quaternion: anyTurn(random(7919 * seed)) }),
  );
  expect(Math.max(...trace(world, 150, () => widestGap(joints)))).toBeLessThan(0.02);
});

function swingHeavyPendulum(weld: Vector3) {
  const world = makeWorld();
  const [rod, bob] = [
    add(world, [box(1.8, 0.05, 0.05)], { mass: 1, position: X }),
    world.addBody(ball(0.1, { mass: 1000, position: vec(2) })),
  ];
  world.addJoint(
    new HingeJoint({ bodyA: addStatic(world, box(0.01, 0.01, 0.01)), bodyB: rod, anchor: vec(), axis: Z }),
  );
  world.addJoint(new FixedJoint({ bodyA: rod, bodyB: bob, anchor: weld }));
  run(world, 1600);
  expectNear(Math.max(...trace(world, 200, () => bob.position.y)), 0, 0.02);
}

it('a heavy pendulum on a light rod keeps its height', () => swingHeavyPendulum(vec(1.9)));

// Its substeps then rise and fall with each swing, and it loses 6% of its height in 30 s.
it.fails("so does one that is welded at the rod's middle", () => swingHeavyPendulum(X));

it('a chain of hinges swings alike if its links are also locked to its plane', () => {
  const ends = [{}, { linearZ: true, angularX: true, angularY: true }].map((locks) => {
    const world = makeWorld();
    const links = times(10, (n) =>
      add(world, [box(0.4, 0.05, 0.05)], { mass: n < 9 ? 1 : 50, position: vec(n / 2 + 0.25), locks }),
    );
    links.forEach((bodyA, n) =>
      world.addJoint(new HingeJoint({ bodyA, bodyB: links[n - 1], anchor: vec(n / 2), axis: Z })),
    );
    run(world, 60);
    return links[9].position;
  });
  expect(ends[0].y).toBeLessThan(-4);
  expect(ends[1].distanceTo(ends[0])).toBeLessThan(0.05);
});

it.each([0.1, 0.3])('a chain whose links bend by at most %d rad holds a heavy end out', (swingLimit) => {
  const world = makeWorld();
  const links = times(16, (n) =>
    add(world, [box(0.25, 0.08, 0.08)], { mass: n < 15 ? 1 : 200, position: vec(0.3 * n + 0.15) }),
  );
  const joints = links.map((bodyA, n) =>
    world.addJoint(new ConeTwistJoint({ bodyA, bodyB: links[n - 1], anchor: vec(0.3 * n), axis: X, swingLimit })),
  );
  run(world, 240, () => {
    expect(widestGap(joints)).toBeLessThan(0.005);
    expect(Math.max(...joints.map((joint) => joint.measure().swing.length()))).toBeLessThan(swingLimit + 0.05);
  });
});

it('a loaded chain closes again after its load is moved by hand', () => {
  const world = makeWorld();
  const { load, joints } = hang(world, 10, 100);
  run(world, 10);
  load.position.x += 3;
  run(world, 180);
  expect(widestGap(joints)).toBeLessThan(0.001);
});

function hangBetweenRopes(shortfall: number) {
  const world = makeWorld();
  const bodyA = world.addBody(cube(0.5, { mass: 10 }));
  for (const side of [-1, 1]) {
    world.addJoint(
      new DistanceJoint({
        bodyA,
        anchorA: vec(side / 4),
        anchorB: vec(2.75 * side),
        length: 2.5 - shortfall,
        slack: true,
      }),
    );
  }
  expect(Math.max(...trace(world, 360, () => bodyA.position.length()))).toBeLessThan(0.3);
}

it.each([0.02, 0.1])('a crate hangs quietly between two ropes that are each %d m too short', hangBetweenRopes);

// Under XPBD one rope has its way, and the crate hangs half a metre off the middle.
bySolver(it, it.fails)('so does one between ropes that are each 0.5 m too short', () => hangBetweenRopes(0.5));

it('a net of rods does not set itself shaking', () => {
  const [world, side] = [makeWorld(), 10];
  const isRim = (n: number) => [n % side, Math.floor(n / side)].some((at) => at === 0 || at === side - 1);
  const knots = times(side * side, (n) =>
    world.addBody(
      ball(0.1, {
        mass: 0.2,
        type: isRim(n) ? 'static' : 'dynamic',
        position: vec((n % side) / 4, 0, Math.floor(n / side) / 4),
      }),
    ),
  );
  knots.forEach((bodyA, n) => {
    for (const other of [n - 1, n - side].filter((other) => other >= 0 && !(isRim(n) && isRim(other)))) {
      world.addJoint(new DistanceJoint({ bodyA, bodyB: knots[other], anchorA: vec(), anchorB: vec() }));
    }
  });
  run(world, 480);
  expect(Math.max(...trace(world, 60, () => Math.max(...knots.map(({ velocity }) => velocity.length()))))).toBeLessThan(
    0.3,
  );
});

// Rigid links that stand in line are a strut, and the direct solve takes the whole blow before they can buckle.
it.fails('a load on a chain flies up when it is struck from below', () => {
  const world = makeWorld();
  const { load } = hang(world, 10, 100);
  run(world, 10);
  const start = load.position.y;
  load.velocity.set(0.2, 6, 0);
  expect(Math.max(...trace(world, 60, () => load.position.y)) - start).toBeGreaterThan(1.4);
});

it('a heavy ball that cannot bounce stops dead at a light panel that a joint holds', () => {
  const world = makeWorld({ gravity: vec() });
  world.addJoint(new FixedJoint({ bodyA: add(world, [box(0.1, 1, 1)], { mass: 1 }) }));
  const shot = world.addBody(ball(0.2, { mass: 50, position: vec(-1), velocity: vec(10) }));
  run(world, 30);
  expectNear(shot.velocity.x, 0, 0.5);
});

describe.each(['the world', 'a static body'])('a light shelf that is welded to %s', (base) => {
  /** Returns the height of a heavy crate in each step, from where it rests, and the crate. */
  function loadShelf(mass: number, height: number) {
    const world = makeWorld();
    const shelf = add(world, [box(2, 0.1, 2)], { mass: 5 });
    const ends = base === 'the world' ? { bodyA: shelf } : { bodyA: add(world, [], { type: 'static' }), bodyB: shelf };
    world.addJoint(new FixedJoint({ ...ends, anchor: vec(-1) }));
    const crate = world.addBody(cube(0.5, { mass, position: vec(0.3, 0.3 + height) }));
    return { crate, heights: trace(world, 300, () => crate.position.y - 0.3) };
  }

  it.each([30, 200, 500])('lets a crate of %d kg sleep where it was put', (mass) => {
    const { crate } = loadShelf(mass, 0);
    expect(crate.isSleeping).toBe(true);
    expect(crate.position.distanceTo(vec(0.3, 0.3))).toBeLessThan(0.003);
  });

  it.each([30, 200, 500])('is no trampoline for one of %d kg', (mass) => {
    const { crate, heights } = loadShelf(mass, 0.5);
    expect(Math.max(...heights.slice(20))).toBeLessThan(0.25);
    expect(crate.isSleeping).toBe(true);
  });
});
