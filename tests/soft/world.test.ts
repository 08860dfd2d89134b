import { Body, BoxCollider, HeightfieldCollider, PhysicsHelper, World } from 'clatter';
import { CharacterController } from 'clatter/game';
import { Cloth, Deformable, Rope, SoftBody } from 'clatter/soft';
import { BoxGeometry, IcosahedronGeometry, PlaneGeometry } from 'three';
import { describe, expect, it } from 'vitest';
import { Random } from '../api/random-shapes.js';
import {
  addFloor,
  addStatic,
  ball,
  cube,
  DOWN,
  expectNear,
  expectVector,
  run,
  vec,
  weightless,
} from '../api/support.js';
import { expectSameBytes } from '../bytes/file.js';
import { isOnRim, meshAt, pointsOf, seeds, sheet, sleepsWithin } from './support.js';

describe('a soft in a world', () => {
  it('is found by rays where it now is', () => {
    const world = new World();
    const [cloth, rope] = [new Cloth({ object: sheet(5) }), new Rope({ from: vec(5, 1, -1), to: vec(5, 1, 1) })];
    [cloth, rope].forEach((soft) => world.use(soft));
    expect(Deformable.of(world.castRay(vec(0.3, 9, 0.1), DOWN).body)).toBe(cloth);
    run(world, 30);
    expectNear(world.castRay(vec(0.3, 9, 0.1), DOWN).point.y, cloth.body.position.y, 1e-4);
    expect(world.castRay(vec(5, 9), DOWN).collider).toBe(rope.collider);
    expect(Deformable.of(new Body({ type: 'static' }))).toBe(undefined);
  });

  it('enters and leaves a sensor, which does not stop it', () => {
    const [world, events] = [new World(), []];
    addStatic(world, new BoxCollider({ size: vec(1, 0.5, 1), sensor: true }), vec(0, 2));
    const cloth = world.use(new Cloth({ object: sheet(5) }));
    for (const name of ['sensorEnter', 'sensorExit'])
      world.on(name, ({ body }) => events.push([name, body === cloth.body]));
    run(world, 60);
    expect(events).toEqual([
      ['sensorEnter', true],
      ['sensorExit', true],
    ]);
  });

  it('obeys groups and exclusions', () => {
    const world = new World();
    const cloth = world.use(new Cloth({ object: sheet(8), pinned: isOnRim, collidesWith: 1 }));
    const [held, other, excluded] = [1, 2, 1].map((collisionGroups, at) =>
      world.addBody(ball(0.05, { position: vec(0.3 * at, 3.2) }, { collisionGroups })),
    );
    world.setCollisionsBetween(cloth.body, excluded, false);
    run(world, 60);
    expect([held, other, excluded].map(({ position }) => position.y > 2.5)).toEqual([true, false, false]);
  });

  it('is thrown by an explosion as a body of its size and mass is', () => {
    const world = weightless();
    const jelly = world.use(new SoftBody({ object: meshAt(new BoxGeometry(), vec(50)), mass: 100 }));
    const [spared, crate] = [
      world.use(new Cloth({ object: sheet(3) })),
      world.addBody(cube(1, { mass: 100, position: vec(-50) })),
    ];
    world.explode(vec(), { radius: 60, impulsePerArea: 200, exclude: spared.body });
    expectNear(jelly.getVelocity().x, -crate.velocity.x, 0.05);
    expect(spared.getVelocity().length()).toBe(0);
  });

  it.each([
    ['cloth', () => new Cloth({ object: sheet(9, 0.5) })],
    ['rope', () => new Rope({ from: vec(0, 3), to: vec(0, 0.5), looseEnd: true })],
    ['jelly', () => new SoftBody({ object: meshAt(new BoxGeometry(0.5, 0.5, 0.5), vec(0, 0.3)), resolution: 3 })],
  ])('is dragged, as a %s', (_, make) => {
    const world = new World();
    addFloor(world);
    const soft = world.use(make());
    const particle = soft.nearestParticle(vec(0, 0.55));
    const grab = soft.grab(soft.getParticlePosition(particle));
    grab.target = vec(1, 2);
    run(world, 180);
    expectVector(soft.getParticlePosition(particle), vec(1, 2), 0.06);
    grab.release();
    run(world, 60);
    expect([soft.grabs.length, soft.getParticlePosition(particle).y < 1.5]).toEqual([0, true]);
  });

  it('lets a character through, and is pushed aside', () => {
    const world = new World();
    addFloor(world);
    const object = meshAt(new PlaneGeometry(1.5, 2, 12, 16), vec(0, 1.2));
    const curtain = world.use(new Cloth({ object, pinned: ({ y }) => y > 2.199 }));
    const character = world.use(new CharacterController({ position: vec(0, 0, -1) }));
    character.walk(vec(0, 0, 1.5));
    let swept = 0;
    run(world, 360, () => (swept = Math.max(swept, curtain.body.position.z)));
    expectNear(character.position.z, 8, 0.1);
    expect([swept > 0.4, Math.abs(curtain.body.position.z) < 0.3]).toEqual([true, true]);
  });

  it('wakes when the ground under it is dug, when gravity changes, and when it is hit', () => {
    const [world, flat] = [new World(), (height) => Array(5).fill(Array(5).fill(height))];
    const ground = new HeightfieldCollider({ cellSize: 2, heights: flat(0) });
    addStatic(world, ground);
    const cloth = world.use(new Cloth({ object: sheet(5, 0.1) }));
    const disturbances = [
      () => ground.setHeights(0, 0, flat(-1)),
      () => (world.gravity.y = -5),
      () => world.addBody(ball(0.1, { position: vec(0, -0.85), velocity: vec(0, -3) })),
    ];
    for (const disturb of disturbances) {
      expect(sleepsWithin(world, cloth, 5)).toBe(true);
      disturb();
      run(world, 2);
      expect(cloth.isSleeping).toBe(false);
    }
    expectNear(cloth.body.position.y, -0.99, 0.005);
  });

  it('is outlined as it now is', () => {
    const world = new World();
    const [cloth, helper] = [world.use(new Cloth({ object: sheet(20) })), new PhysicsHelper(world)];
    for (let frame = 0; frame < 30; frame++) {
      world.update(1 / 60);
      helper.update();
    }
    expectNear(world.debugRender().vertices[1], cloth.body.position.y, 1e-4);
    const heights = [];
    helper.traverse(
      ({ visible, geometry }) => visible && geometry && heights.push(geometry.attributes.position.getY(0)),
    );
    expect(heights).toHaveLength(1);
    expectNear(heights[0], cloth.body.position.y, 0.1);
  });

  it('behaves alike far from the origin', () => {
    const [near, far] = [0, 1e6].map((x) => {
      const [world, object] = [new World(), sheet(8, 0.8).translateX(x)];
      world.addBody(cube(1, { type: 'static', position: vec(x) }));
      const cloth = world.use(new Cloth({ object }));
      run(world, 90);
      return cloth.body.position.clone().sub(vec(x));
    });
    expectVector(far, near, 0.01);
  });
});

describe('a world with softs', () => {
  const makers = {
    cloth: () => sheet(7, 1.5),
    jelly: () => meshAt(new BoxGeometry(0.6, 0.6, 0.6), vec(0.2, 2.2)),
    ball: () => meshAt(new IcosahedronGeometry(0.3, 1), vec(2, 1)),
  };

  function makeYard(seed: number) {
    const [world, random] = [new World(), new Random(seed)];
    addFloor(world);
    const crates = [0, 1, 2, 3].map((at) =>
      world.addBody(cube(0.4, { mass: 4, position: random.vector(0.7).setY(2 + at) })),
    );
    world.use(new Cloth({ object: makers.cloth(), pinned: isOnRim, softContacts: true, wind: vec(seed % 2) }));
    world.use(new SoftBody({ object: makers.jelly(), mass: 3, resolution: 2, softContacts: true }));
    world.use(new SoftBody({ object: makers.ball(), inflation: 1.1, damping: 3 }));
    world.use(new Rope({ from: vec(0, 6), to: crates[3] }));
    return world;
  }

  /** Returns all that can be seen of the last step. */
  function play(world: World, seed: number, steps: number) {
    const random = new Random(seed);
    run(world, steps, () => {
      const soft = random.pick(world.plugins);
      const calls = [
        () => soft.applyImpulse(random.vector(soft.mass)),
        () => soft.pin([1], random.pick([undefined, world.bodies[1]])),
        () => soft.unpin([1]),
        () => soft.grab(random.vector(2)),
        () => soft.grabs[0]?.release(),
        () => soft.grabs[0]?.target.add(random.vector(0.3)),
      ];
      if (random.between(0, 1) < 0.1) random.pick(calls)();
    });
    const seen = world.plugins.map((soft) => [pointsOf(soft), soft.isSleeping]);
    return JSON.stringify([world.stateHash(), seen, world.castRay(vec(0.1, 9), DOWN).distance]);
  }

  it('rolls back to the bit', () => {
    for (const seed of seeds(5)) {
      const world = makeYard(seed);
      play(world, seed, 20 * seed);
      const [state, then] = [world.saveState(), play(world, 0, 0)];
      const first = play(world, seed + 1, 40);
      world.restoreState(state);
      expect(play(world, 0, 0)).toBe(then);
      expect(play(world, seed + 1, 40), `seed ${seed}`).toBe(first);
    }
  });

  it('is stored whole after its body is removed and added again', () => {
    const world = new World();
    const { body } = world.use(new Cloth({ object: sheet(5) }));
    world.removeBody(body);
    world.addBody(body);
    const bytes = world.toBytes();
    expectSameBytes(World.fromBytes(bytes).toBytes(), bytes, 'the loaded world');
  });

  it('goes on from its bytes to the bit, anew or in place', () => {
    for (const seed of seeds(5)) {
      const [world, other] = [makeYard(seed), makeYard(seed + 1)];
      play(world, seed, 20 * seed);
      play(other, 0, 10);
      const [bytes, kept] = [world.toBytes(), other.plugins];
      const loaded = World.fromBytes(bytes);
      other.loadBytes(bytes);
      expect(other.plugins.slice(0, 3).every((plugin, at) => plugin === kept[at])).toBe(true);
      expectSameBytes(loaded.toBytes(), bytes, `seed ${seed}`);
      const right = play(world, seed + 1, 40);
      for (const each of [loaded, other]) expect(play(each, seed + 1, 40), `seed ${seed}`).toBe(right);
    }
  });

  it('has its loaded softs bound to new meshes', () => {
    const world = makeYard(1);
    run(world, 60);
    const loaded = World.fromBytes(world.toBytes());
    Object.values(makers).forEach((make, at) => {
      const [soft, object] = [loaded.plugins[at], make()];
      soft.bind(object);
      const middle = object.localToWorld(object.geometry.boundingBox.getCenter(vec()));
      expectVector(middle, soft.body.getBounds().getCenter(vec()), at === 1 ? 0.03 : 1e-4);
    });
    expect(() => loaded.plugins[0].bind(sheet(3))).toThrow(/gives 9 particles, not 49/);
  });
});
