// Bodies of many colliders: what reaches the solver, what is reported, and what edits and queries see.
import { type Body, ConvexCollider, SphereCollider } from 'clatter';
import { describe, expect, it } from 'vitest';
import { times } from '../../bench/scenes/math.js';
import { bowlParts, chairParts, slabParts } from './compounds.js';
import { add, anyTurn, box, random } from './props.js';
import { addFloor, addStatic, expectNear, GRAVITY, makeWorld, run, SOLVER, turn, vec, weightless } from './support.js';

const anywhere = (next: () => number, size: number) => vec(next(), next(), next()).subScalar(0.5).multiplyScalar(size);

describe('a slab of 1,000 parts', () => {
  function land() {
    const world = makeWorld();
    addFloor(world);
    const parts = slabParts(vec(8, 0.2, 5), 40, 25);
    const slab = add(world, parts, { position: vec(0, 0.4), quaternion: turn(vec(1, 0, 2), 0.04) });
    return { world, parts, slab };
  }

  it('lands level on a few manifolds, which bear its weight, and sleeps', () => {
    const { world, slab } = land();
    slab.canSleep = false;
    run(world, 90, () => expect(world.stats.manifolds).toBeLessThanOrEqual(16));
    const impulse = slab.contacts.reduce((sum, contact) => sum + contact.normalImpulse, 0);
    expectNear(impulse / (slab.mass * GRAVITY * world.timestep), 1, 0.02);
    slab.canSleep = true;
    run(world, 60);
    expect(slab.isSleeping).toBe(true);
    expectNear(slab.position.y, 0.1, 0.001);
    expect(vec(0, 1).applyQuaternion(slab.quaternion).angleTo(vec(0, 1))).toBeLessThan(3e-4);
  });

  it('reports that each part touches the floor, with its points, and that each leaves it', () => {
    const { world, slab } = land();
    const touching = new Set();
    const own = (event) => (event.bodyA === slab ? event.colliderA : event.colliderB);
    world.on('contactBegin', (event) => {
      expect(event.contacts.length).toBeGreaterThan(0);
      touching.add(own(event));
    });
    world.on('contactEnd', (event) => touching.delete(own(event)));
    run(world, 50);
    expect(touching.size).toBe(1000);
    slab.velocity.y = 2;
    run(world, 3);
    expect(touching.size).toBe(0);
  });

  it('does not sink as its parts are taken away, one in each step', () => {
    const { world, parts, slab } = land();
    run(world, 50);
    for (let n = 0; n < 80; n++) {
      for (const part of [parts[n], parts[999 - n]]) slab.removeCollider(part);
      world.fixedStep();
      expectNear(slab.position.y, 0.1, 0.001);
    }
  });
});

it('one rough part among slick ones brakes a sled', () => {
  const world = makeWorld();
  addFloor(world);
  const parts = slabParts(vec(2, 0.2, 2), 5, 5, 'boxes', undefined, { friction: 0 });
  parts[12].friction = 1;
  const sled = add(world, parts, { position: vec(0, 0.1), velocity: vec(1) });
  run(world, 120);
  expect(sled.velocity.x).toBeLessThan(0.5);
});

// Iterations converge more slowly on several manifolds than on one, and the same crate as one box does sleep.
(SOLVER === 'soft-step' ? it.fails : it)('a crate of four parts rests on a table of a sixtieth of its mass', () => {
  const world = makeWorld();
  addFloor(world);
  const legs = times(4, (n) => box(0.05, 0.5, 0.05, { offset: vec(n & 1 ? 0.95 : -0.95, 0.25, n & 2 ? 0.95 : -0.95) }));
  add(world, [box(2, 0.05, 2, { offset: vec(0, 0.5) }), ...legs], { mass: 5 });
  const crate = add(world, slabParts(vec(0.5, 0.5, 0.5), 2, 2), { mass: 300, position: vec(0.4, 0.776, 0.3) });
  run(world, 600);
  expect(crate.position.distanceTo(vec(0.4, 0.775, 0.3))).toBeLessThan(0.01);
});

it('bowls nest, and sleep', () => {
  const world = makeWorld();
  addFloor(world);
  const parts = bowlParts(12, 3).map((points) => new ConvexCollider({ points }));
  const bowls = times(3, (n) =>
    add(world, parts, { position: vec(0, 0.5 + 0.4 * n), locks: { angularX: true, angularZ: true } }),
  );
  run(world, 240);
  expect(bowls.every((bowl) => bowl.isSleeping)).toBe(true);
  expectNear(bowls[2].position.y - bowls[1].position.y, Math.sqrt(0.5 ** 2 - 0.42 ** 2), 0.04);
});

it('thin chairs that are thrown at each other do not end with parts through each other', () => {
  for (let seed = 1; seed <= 40; seed++) {
    const next = random(seed);
    const world = weightless();
    const thickness = 0.02 + 0.04 * next();
    const chairs = times(4, (n) => {
      const position = vec(1.5, 0.3 * next()).applyAxisAngle(vec(0, 1), (n * Math.PI) / 2);
      const velocity = position.clone().multiplyScalar(-2 - 8 * next());
      return add(world, chairParts(thickness), {
        position,
        velocity,
        quaternion: anyTurn(next),
        angularVelocity: anywhere(next, 16),
      });
    });
    run(world, 60);
    for (const chair of chairs) {
      for (const contact of chair.contacts) expect(contact.depth, `seed ${seed}`).toBeLessThan(thickness / 2);
    }
  }
});

it('a sensor sees each part that a struck body carries through it within a step', () => {
  const world = weightless();
  const gate = addStatic(world, box(0.05, 4, 4, { sensor: true }), vec(1.5));
  const target = add(world, chairParts(), { density: 10 });
  add(world, [box(1, 3, 3)], { position: vec(-1), velocity: vec(200) });
  const seen = new Set();
  world.on('sensorEnter', (event) => event.body === target && seen.add(event.collider));
  run(world, 2);
  expect(target.position.x).toBeGreaterThan(gate.position.x + 1);
  expect(seen.size).toBe(6);
});

describe('as parts come, go and change, and states are restored', () => {
  function edit(next: () => number, body: Body) {
    const part = body.colliders[Math.floor(next() * body.colliders.length)];
    const choice = next();
    if (choice < 0.4 || !part) body.addCollider(anyPart(next));
    else if (choice < 0.75) body.removeCollider(part);
    else if (choice < 0.85) part.offset.copy(anywhere(next, 2));
    else if (choice < 0.9) body.setType((['dynamic', 'static', 'kinematic'] as const)[Math.floor(3 * next())]);
    else if (choice < 0.93) body.enabled = !body.enabled;
    else body.setPose(anywhere(next, 4).add(vec(0, 3)), anyTurn(next));
  }

  function anyPart(next: () => number) {
    const options = { offset: anywhere(next, 2), rotation: anyTurn(next) };
    if (next() < 0.3) return new SphereCollider({ radius: 0.1 + 0.2 * next(), ...options });
    if (next() < 0.5) return box(0.1 + next(), 0.1, 0.3, options);
    return new ConvexCollider({ points: times(8, () => anywhere(next, 0.7)), ...options });
  }

  function populate(next: () => number) {
    const world = makeWorld();
    addFloor(world);
    const shared = times(5, () => anyPart(next));
    const lists = [shared, shared, [anyPart(next)], times(2, () => anyPart(next)), times(40, () => anyPart(next))];
    return { world, bodies: lists.map((parts, n) => add(world, parts, { position: vec(n - 2, 2 + n) })) };
  }

  it('queries find what they would among separate bodies', () => {
    for (let seed = 1; seed <= 12; seed++) {
      const next = random(seed);
      const { world, bodies } = populate(next);
      let saved = world.saveState();
      for (let round = 0; round < 20; round++) {
        for (let n = 0; n < 6; n++) edit(next, bodies[Math.floor(next() * bodies.length)]);
        if (next() < 0.5) run(world, 2);
        const choice = next();
        if (choice < 0.2) saved = world.saveState();
        else if (choice < 0.4) world.restoreState(saved);
        const separate = makeWorld();
        addFloor(separate);
        for (const { colliders, position, quaternion, enabled } of bodies) {
          for (const part of enabled ? colliders : []) add(separate, [part], { type: 'static', position, quaternion });
        }
        const probe = new SphereCollider({ radius: 0.4 });
        for (let query = 0; query < 10; query++) {
          const [from, direction] = [anywhere(next, 5).add(vec(0, 3)), anywhere(next, 1)];
          const [found, expected] = [world, separate].map((asked) => [
            asked.castRay(from, direction)?.distance,
            asked.castShape(probe, from, direction)?.distance,
            asked.overlap(probe, from).length,
            asked.closestPoint(from)?.distance,
          ]);
          found.forEach((value, index) => expectNear(value ?? -1, expected[index] ?? -1, 1e-4));
        }
        separate.dispose();
      }
    }
  });

  it('a replay gives the same bits and the same lists', () => {
    for (let seed = 1; seed <= 12; seed++) {
      const { world, bodies } = populate(random(seed));
      run(world, 30);
      const saved = world.saveState();
      const [first, second] = times(2, () => {
        const next = random(100 + seed);
        world.restoreState(saved);
        const lists = bodies.map((body) => body.colliders);
        run(world, 60, () => edit(next, bodies[Math.floor(next() * bodies.length)]));
        return { hash: world.stateHash(), lists };
      });
      expect(second.hash).toBe(first.hash);
      first.lists.forEach((list, n) => expect(list.every((part, index) => part === second.lists[n][index])).toBe(true));
    }
  });
});

it('a long list of colliders keeps its order through edits that nobody reads between', () => {
  const next = random(1);
  const world = makeWorld();
  const pool = times(120, (n) => box(0.1, 0.1, 0.1, { offset: vec(n) }));
  let expected = pool.slice(0, 60);
  const body = add(world, expected);
  const states = times(20, () => {
    for (let n = 0; n < 100 * next(); n++) {
      const part = pool[Math.floor(next() * pool.length)];
      const isThere = expected.includes(part);
      body[isThere ? 'removeCollider' : 'addCollider'](part);
      expected = isThere ? expected.filter((other) => other !== part) : [...expected, part];
    }
    return { state: world.saveState(), expected };
  });
  for (const { state, expected } of states.reverse()) {
    world.restoreState(state);
    expect(body.colliders.map((part) => pool.indexOf(part))).toEqual(expected.map((part) => pool.indexOf(part)));
  }
});

it.each([1, 3, 8])('a body of %d parts that starts asleep has no contacts until it wakes', (count) => {
  const world = makeWorld();
  addFloor(world);
  const parts = times(count, (n) => box(1, 1, 1, { offset: vec(n) }));
  const body = add(world, parts, { position: vec(0, 0.5) });
  let begins = 0;
  world.on('contactBegin', () => begins++);
  body.sleep();
  run(world, 30);
  expect([begins, body.contacts.length]).toEqual([0, 0]);
  body.velocity.set(0.1, 0, 0);
  run(world, 5);
  expect(begins).toBe(count);
});
