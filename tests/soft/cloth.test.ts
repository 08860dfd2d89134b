import { Body, BoxCollider, HeightfieldCollider, MeshCollider, World } from 'clatter';
import { Cloth } from 'clatter/soft';
import { PlaneGeometry, TorusKnotGeometry } from 'three';
import { describe, expect, it } from 'vitest';
import { Random } from '../api/random-shapes.js';
import { addFloor, addStatic, ball, cube, expectNear, GRAVITY, run, turn, vec, weightless } from '../api/support.js';
import {
  anyShape,
  logBetween,
  isOnRim,
  meshAt,
  pointsOf,
  seeds,
  sheet,
  slab,
  sleepsWithin,
  stretchOf,
} from './support.js';

describe('a cloth', () => {
  it.each([
    [32, 0.02],
    [64, 0.03],
  ])('of %i particles a side hangs from two corners with under %f of stretch', (side, most) => {
    const world = new World();
    const cloth = world.use(new Cloth({ object: sheet(side), mass: 1, damping: 1, pinned: [0, side - 1] }));
    run(world, 240);
    expect(stretchOf(cloth)).toBeLessThan(most);
    expect(cloth.body.position.y).toBeLessThan(2.1);
  });

  it('falls freely without damping', () => {
    const world = new World();
    const cloth = world.use(new Cloth({ object: sheet(5), damping: 0 }));
    run(world, 60);
    expectNear(cloth.getVelocity().y, -GRAVITY, 1e-3);
    expectNear(cloth.body.position.y, 3 - GRAVITY / 2, 0.015);
  });

  it.each([6, 12, 24])('of %i rows stretches under its weight as its stiffness says', (rows) => {
    const [world, mass, stretchStiffness] = [new World(), 1, 200];
    const object = meshAt(new PlaneGeometry(1, 1, rows, rows));
    const cloth = world.use(new Cloth({ object, mass, stretchStiffness, damping: 10, pinned: ({ y }) => y > 0.499 }));
    run(world, 150);
    // The strain falls evenly from the top, so the centre of mass sinks by a third of that there.
    expectNear(-cloth.body.position.y / ((mass * GRAVITY) / stretchStiffness / 3), 1, 0.12);
  });

  it.each([6, 12])('of %i cells sags as a cantilever does', (cells) => {
    const [world, density, bendStiffness] = [new World({ maxSubsteps: 256 }), 0.25, 3];
    const object = meshAt(new PlaneGeometry(1, 1, cells, cells).rotateX(-Math.PI / 2));
    const cloth = world.use(
      new Cloth({ object, bendStiffness, damping: 15, pinned: ({ x }) => x < -0.499 + 1 / cells }),
    );
    run(world, 90);
    // It is clamped midway between its two rows of pins.
    const span = 1 - 0.5 / cells;
    const sag = -cloth.getParticlePosition(cloth.nearestParticle(vec(1))).y;
    expectNear(sag / ((density * GRAVITY * span ** 4) / (8 * bendStiffness)), 1, 0.15);
  });

  it('that is dropped on a table lies on it and sleeps, until the table goes', () => {
    const world = new World();
    addFloor(world);
    const table = world.addBody(slab(vec(1.2, 0.02, 1.2), vec(0, 1)));
    const cloth = world.use(new Cloth({ object: sheet(21, 1.3), thickness: 0.005 }));
    expect(sleepsWithin(world, cloth, 10)).toBe(true);
    expectNear(cloth.getParticlePosition(220).y, 1.015, 1e-3);
    world.removeBody(table);
    run(world, 90);
    expect(cloth.body.position.y).toBeLessThan(0.2);
  });

  it.each([
    [0.3, 0],
    [0.7, GRAVITY * (Math.sin(0.7) - 0.5 * Math.cos(0.7))],
  ])('on a slope of %f rad obeys Coulomb', (angle, acceleration) => {
    const [world, object, quaternion] = [new World(), sheet(6, 0), turn(vec(0, 0, 1), angle)];
    world.addBody(slab(vec(50, 2, 50), vec(0, -1.01).applyQuaternion(quaternion), { quaternion }));
    object.quaternion.copy(quaternion);
    const cloth = world.use(new Cloth({ object, damping: 0, canSleep: false }));
    run(world, 60);
    expectNear(cloth.getVelocity().length(), acceleration, 0.02);
  });

  it('is carried by a conveyor, and passes up through a one-way platform', () => {
    const world = new World();
    addFloor(world, { surfaceVelocity: vec(1) });
    addStatic(world, new BoxCollider({ size: vec(30, 0.1, 4), oneWay: vec(0, 1) }), vec(0, 1));
    const cloth = world.use(new Cloth({ object: sheet(5, 0.02), damping: 0 }));
    run(world, 40);
    expectNear(cloth.getVelocity().x, 1, 0.01);
    cloth.applyImpulse(vec(0, 6 * cloth.mass));
    run(world, 120);
    expectNear(cloth.body.position.y, 1.06, 0.005);
  });

  it('slides over the seams of a mesh without a bump', () => {
    const [world, geometry] = [new World(), new PlaneGeometry(12, 4, 70, 20).rotateX(-Math.PI / 2)];
    addStatic(world, new MeshCollider({ geometry, friction: 0 }), vec(3));
    const cloth = world.use(new Cloth({ object: sheet(9, 0.01), damping: 0 }));
    cloth.applyImpulse(vec(5 * cloth.mass));
    run(world, 60);
    expectNear(cloth.getVelocity().x, 5, 0.01);
  });

  it('reaches the speed of a steady wind as quadratic drag says', () => {
    const world = weightless();
    const cloth = world.use(new Cloth({ object: sheet(6), mass: 40, damping: 0, wind: vec(0, 5), gustiness: 0 }));
    run(world, 120);
    const rate = (0.5 * 1.2 * 1.2 * 1.03 * 4) / 40;
    expectNear(cloth.getVelocity().y, 5 - 5 / (1 + rate * 5 * 2), 0.03);
  });

  it('flutters as a flag', () => {
    const [world, object] = [new World(), meshAt(new PlaneGeometry(1.5, 1, 15, 10))];
    const flag = world.use(new Cloth({ object, pinned: ({ x }) => x < -0.749, wind: vec(8) }));
    run(world, 120);
    const tips = [];
    run(world, 120, () => tips.push(flag.getParticlePosition(15)));
    expect(Math.min(...tips.map(({ x }) => x))).toBeGreaterThan(0);
    expect(Math.max(...tips.map(({ z }) => z)) - Math.min(...tips.map(({ z }) => z))).toBeGreaterThan(0.15);
  });
});

describe('a cloth under a load', () => {
  it('catches a marble between its vertices', () => {
    const world = new World();
    world.use(new Cloth({ object: sheet(8), mass: 1, pinned: isOnRim }));
    const marble = world.addBody(ball(0.05, { position: vec(0.07, 4, 0.02) }));
    run(world, 300, () => expect(marble.position.y).toBeGreaterThan(2.85));
  });

  it('stops whatever is thrown at it, and throws nothing back hard', () => {
    for (const seed of seeds(20)) {
      const [world, random] = [new World(), new Random(seed)];
      const object = sheet(Math.floor(random.between(6, 24)));
      const cloth = world.use(new Cloth({ object, mass: logBetween(random, 0.3, 3), pinned: isOnRim }));
      const [colliders, speed] = [[anyShape(random, logBetween(random, 0.03, 0.3))], random.between(1, 20)];
      const motion = { position: random.vector(0.5).setY(3.7), velocity: random.vector(1).setY(-speed) };
      const body = world.addBody(
        new Body({ mass: logBetween(random, 0.05, 30), colliders, ...motion, angularVelocity: random.vector(5) }),
      );
      for (let step = 0; step < 40 && !isOnRim(body.position.clone().multiplyScalar(1.05)); step++) {
        world.fixedStep();
        expect(body.position.y, `seed ${seed}`).toBeGreaterThan(cloth.body.getBounds().min.y - 0.05);
        expect(body.velocity.y, `seed ${seed}`).toBeLessThan(Math.max(0.6 * speed, 3));
      }
    }
  });

  function hammockIn(world: World) {
    const object = sheet(17);
    const { position } = object.geometry.attributes;
    for (let at = 0; at < position.count; at++) {
      position.setY(at, -0.4 * (1 - position.getX(at) ** 2) * (1 - position.getZ(at) ** 2 / 2));
    }
    return world.use(new Cloth({ object, mass: 1, pinned: ({ x }) => Math.abs(x) > 0.999 }));
  }

  it.each(['soft-step', 'xpbd'])(
    'of 1 kg brings a crate of 10 kg to rest under %s, and lets it go with its pins',
    (solver) => {
      const world = new World({ solver });
      const [hammock, crate] = [
        hammockIn(world),
        world.addBody(cube(0.5, { mass: 10, position: vec(0.05, 3.3, 0.03) })),
      ];
      expect(sleepsWithin(world, hammock, 12) && crate.isSleeping).toBe(true);
      expectNear(crate.position.y, 2.87, 0.06);
      hammock.unpin();
      run(world, 60);
      expect(crate.position.y).toBeLessThan(0);
    },
  );

  it('holds a stack, and wakes it when it is removed', () => {
    const world = new World();
    const hammock = hammockIn(world);
    const [, upper] = [2.9, 3.26].map((y, at) => world.addBody(cube(0.4 - at / 10, { mass: 5, position: vec(0, y) })));
    expect(sleepsWithin(world, hammock, 15)).toBe(true);
    expect(upper.position.y).toBeGreaterThan(3.1);
    world.removePlugin(hammock);
    run(world, 30);
    expect(upper.position.y).toBeLessThan(2.3);
  });

  it('keeps the momentum of a ball that it is free to go with', () => {
    const world = weightless();
    const cloth = world.use(new Cloth({ object: sheet(12), mass: 1, damping: 0 }));
    const body = world.addBody(ball(0.2, { mass: 2, position: vec(0.1, 3.5), velocity: vec(0, -6) }));
    run(world, 40);
    expectNear(cloth.getVelocity().y + 2 * body.velocity.y, -12, 0.01);
    expect(cloth.getVelocity().y).toBeLessThan(-2);
  });

  it('hangs a dynamic body that it is pinned to', () => {
    const [world, object] = [new World(), meshAt(new PlaneGeometry(0.5, 1, 5, 10))];
    const strap = world.use(new Cloth({ object, mass: 0.2, pinned: ({ y }) => y > 0.499 }));
    const load = world.addBody(cube(0.5, { mass: 5, position: vec(0, -0.75) }));
    strap.pin(({ y }) => y < -0.499, load);
    run(world, 180);
    expectNear(load.position.y, -0.76, 0.015);
  });
});

describe('a cloth that is dropped on anything', () => {
  /** How many of its edges pass through the scenery. */
  function drape(seed: number) {
    const [world, random] = [new World(), new Random(seed)];
    addFloor(world);
    const heights = Array.from({ length: 20 }, () => Array.from({ length: 20 }, () => random.between(-0.5, -0.4)));
    const collider = random.pick([
      () => anyShape(random, random.between(0.2, 0.6)),
      () => new MeshCollider({ geometry: new TorusKnotGeometry(0.4, 0.1, 32, 6) }),
      () => new HeightfieldCollider({ cellSize: 0.2, heights }),
    ])();
    addStatic(world, collider, vec(0, 0.5));
    const cloth = world.use(new Cloth({ object: sheet(Math.floor(random.between(12, 22)), random.between(1.5, 3)) }));
    expect(sleepsWithin(world, cloth, 20), `seed ${seed}`).toBe(true);
    const [points, corners] = [pointsOf(cloth), [...cloth.collider.toGeometry().index.array]];
    return corners.filter((corner, at) => {
      const edge = points[corners[at - (at % 3) + ((at + 1) % 3)]].clone().sub(points[corner]);
      return world.castRay(points[corner], edge, { maxDistance: edge.length(), exclude: cloth.body });
    }).length;
  }

  it('sleeps, and none of its edges passes through that', () => {
    for (const seed of seeds(8)) expect(drape(seed), `seed ${seed}`).toBe(0);
  });
});
