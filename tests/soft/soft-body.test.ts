import { HingeJoint, World } from 'clatter';
import { Cloth, Rope, SoftBody } from 'clatter/soft';
import { Box3, BoxGeometry, IcosahedronGeometry, PlaneGeometry, SphereGeometry, TorusKnotGeometry } from 'three';
import { describe, expect, it } from 'vitest';
import { addFloor, ball, cube, expectNear, expectVector, GRAVITY, run, vec, weightless } from '../api/support.js';
import { isOnRim, meshAt, pointsOf, sheet, slab, sleepsWithin } from './support.js';

describe('an inflated soft body', () => {
  it('holds its volume on a floor, and takes another', () => {
    const world = new World();
    addFloor(world);
    const soft = world.use(
      new SoftBody({ object: meshAt(new SphereGeometry(0.5, 24, 16), vec(0, 1)), inflation: 1.2 }),
    );
    expectNear(soft.restVolume, (4 / 3) * Math.PI * 0.125, 0.012);
    run(world, 120);
    expectNear(soft.volume / soft.restVolume, 1.2, 0.003);
    soft.inflation = 0.6;
    run(world, 60);
    expectNear(soft.volume / soft.restVolume, 0.6, 0.003);
  });

  // Its skin is far lighter than the ball, and stiffens as it is given more substeps.
  it.fails('throws back a load that reaches the floor through it no faster than that came', () => {
    const world = new World();
    addFloor(world);
    const mattress = world.use(
      new SoftBody({ object: meshAt(new BoxGeometry(2, 0.5, 2, 8, 2, 8), vec(0, 0.27)), inflation: 1, friction: 0 }),
    );
    run(world, 60);
    const body = world.addBody(
      ball(0.25, { mass: 10, position: vec(0.1, mattress.body.getBounds().max.y + 1.25, 0.07) }),
    );
    run(world, 90, () => expect(body.velocity.y).toBeLessThan(5));
  });

  it('is the same however its triangles are wound', () => {
    const volumes = [0, 1, 3].map((every) => {
      const geometry = new SphereGeometry(0.5, 12, 8);
      for (let at = 0; every && at < geometry.index.count; at += 3 * every)
        geometry.index.array.subarray(at, at + 2).reverse();
      return new SoftBody({ object: meshAt(geometry), inflation: 1 }).restVolume;
    });
    for (const volume of volumes) expectNear(volume, volumes[0], 1e-9);
  });
});

describe('a solid soft body', () => {
  it.each([2, 4, 8])("of %i cells shortens under its weight by Hooke's law", (resolution) => {
    const [world, youngsModulus] = [new World(), 4e5];
    addFloor(world, { friction: 0 });
    const object = meshAt(new BoxGeometry(), vec(0, 0.502));
    const soft = world.use(
      new SoftBody({ object, youngsModulus, poissonRatio: 0, resolution, thickness: 0.002, damping: 10 }),
    );
    run(world, 90);
    const top = pointsOf(soft).filter(({ y }) => y > 0.95);
    const shortening = 1.002 - top.reduce((sum, { y }) => sum + y, 0) / top.length;
    expectNear(shortening / ((1000 * GRAVITY) / (2 * youngsModulus)), 1, 0.06);
  });

  it("is strained by a load as Young's modulus and Poisson's ratio say", () => {
    const [world, youngsModulus, load] = [new World(), 1e5, 200];
    addFloor(world, { friction: 0 });
    const object = meshAt(new BoxGeometry(), vec(0, 0.502));
    const soft = world.use(
      new SoftBody({ object, youngsModulus, poissonRatio: 0.3, resolution: 3, thickness: 0.002, friction: 0 }),
    );
    soft.body.gravityScale = 0;
    world.addBody(slab(vec(2, 0.2, 2), vec(0, 1.104), { type: 'dynamic', mass: load, linearDamping: 10 }));
    run(world, 180);
    const [size, strain] = [soft.body.getBounds().getSize(vec()), (load * GRAVITY) / youngsModulus];
    expectNear((1 - size.y) / strain, 1, 0.08);
    expectNear((size.x - 1) / strain, 0.3, 0.05);
  });

  it.each([
    ['a box', new BoxGeometry(), {}],
    ['a knot', new TorusKnotGeometry(0.4, 0.12, 48, 8), {}],
    ['a ball', new IcosahedronGeometry(0.5, 3), { inflation: 1 }],
  ])('that is %s recovers from being crushed flat', (_, geometry, options) => {
    const world = weightless();
    const soft = world.use(new SoftBody({ object: meshAt(geometry), ...options }));
    pointsOf(soft).forEach((point, index) => soft.setParticlePosition(index, point.setY(0)));
    expectNear(soft.volume, 0, 1e-6);
    run(world, 240);
    expectNear(soft.volume / soft.restVolume, 1, 0.01);
  });

  it.each([1e7, 1e12])('of %f Pa, which is stiffer than its substeps allow, lies still', (youngsModulus) => {
    const world = new World();
    addFloor(world);
    const soft = world.use(
      new SoftBody({ object: meshAt(new BoxGeometry(0.2, 0.2, 0.2), vec(0, 0.11)), youngsModulus, resolution: 3 }),
    );
    expect(sleepsWithin(world, soft, 5)).toBe(true);
    expectNear(soft.volume / soft.restVolume, 1, 0.01);
  });

  it('recovers from a press', () => {
    const world = new World();
    addFloor(world);
    const soft = world.use(new SoftBody({ object: meshAt(new BoxGeometry(), vec(0, 0.51)) }));
    const press = world.addBody(slab(vec(20, 1, 20), vec(0, 1.52), { type: 'kinematic', velocity: vec(0, -1) }));
    run(world, 57);
    expect(soft.body.getBounds().max.y).toBeLessThan(0.08);
    press.velocity.y = 1;
    run(world, 240);
    expectNear(soft.body.position.y, 0.49, 0.02);
  });

  it('keeps momentum through a collision', () => {
    const world = weightless();
    const soft = world.use(new SoftBody({ object: meshAt(new BoxGeometry()), mass: 10, resolution: 3 }));
    const body = world.addBody(ball(0.2, { mass: 5, position: vec(-1, 0.1, 0.2), velocity: vec(6) }));
    run(world, 60);
    expectVector(soft.getVelocity().multiplyScalar(10).addScaledVector(body.velocity, 5), vec(30), 0.02);
    expect(soft.getVelocity().x).toBeGreaterThan(1.8);
  });

  it('carries its mesh, which rests on the floor', () => {
    const [world, object] = [new World(), meshAt(new SphereGeometry(0.5), vec(0, 1))];
    addFloor(world);
    const soft = world.use(new SoftBody({ object, damping: 2 }));
    expectVector(new Box3().setFromObject(object, true).min, vec(-0.5, 0.5, -0.5), 1e-5);
    expectNear(soft.mass, 1000 * (4 / 3) * Math.PI * 0.125, 10);
    expect(sleepsWithin(world, soft, 15)).toBe(true);
    world.syncObjects();
    expectNear(new Box3().setFromObject(object, true).min.y, 0, 0.01);
  });

  it('bears a crate, and is borne by one', () => {
    const world = new World();
    addFloor(world);
    world.addBody(cube(1.2, { mass: 5, position: vec(0, 0.6) }));
    const soft = world.use(
      new SoftBody({ object: meshAt(new BoxGeometry(1, 0.5, 1), vec(0, 1.46)), youngsModulus: 3e5 }),
    );
    const crate = world.addBody(cube(0.5, { mass: 100, position: vec(0, 2) }));
    expect(sleepsWithin(world, soft, 10)).toBe(true);
    expectVector(crate.position, vec(0, 1.95), 0.02);
  });
});

describe('a heavy soft body', () => {
  it.each([2, 20, 200])('rests on a hinged plank of %i kg', (mass) => {
    const world = new World();
    const plank = world.addBody(slab(vec(2, 0.1, 2), vec(), { type: 'dynamic', mass }));
    for (const x of [-1, 1]) world.addJoint(new HingeJoint({ bodyA: plank, anchor: vec(x), axis: vec(0, 0, 1) }));
    const soft = world.use(
      new SoftBody({ object: meshAt(new BoxGeometry(0.5, 0.5, 0.5), vec(0, 0.4)), resolution: 3 }),
    );
    run(world, 240);
    expectVector(soft.body.position, vec(0, 0.285), 0.02);
  });
});

describe('soft contacts', () => {
  it.each([true, false])('let a cloth hold a jelly only if both have them: %s', (softContacts) => {
    const world = new World();
    world.use(new Cloth({ object: sheet(12), mass: 1, pinned: isOnRim, softContacts: true }));
    const jelly = world.use(
      new SoftBody({
        object: meshAt(new BoxGeometry(0.4, 0.4, 0.4), vec(0, 3.4)),
        mass: 5,
        resolution: 3,
        softContacts,
      }),
    );
    run(world, 120);
    expect(jelly.body.position.y > 3).toBe(softContacts);
  });

  it('keep the layers of a folded cloth apart', () => {
    const geometry = new PlaneGeometry(2, 0.5, 24, 6).rotateX(-Math.PI / 2);
    const [world, { position }] = [new World(), geometry.attributes];
    for (let at = 0; at < position.count; at++)
      position.setXY(at, Math.abs(position.getX(at)), Math.max(0.4 * position.getX(at), 0));
    addFloor(world);
    const cloth = world.use(
      new Cloth({ object: meshAt(geometry, vec(0, 0.01)), thickness: 0.01, bendStiffness: 0, softContacts: true }),
    );
    expect(sleepsWithin(world, cloth, 10)).toBe(true);
    expectNear(cloth.getParticlePosition(3 * 25 + 20).y, 0.03, 0.003);
  });

  it('hang one rope over another', () => {
    const world = new World();
    world.use(new Rope({ from: vec(-1), to: vec(1), softContacts: true }));
    const upper = world.use(new Rope({ from: vec(0.04, 0.1, -0.7), to: vec(0.04, 0.1, 0.7), softContacts: true }));
    upper.unpin();
    run(world, 180);
    expectNear(upper.body.getBounds().max.y, 0, 0.1);
  });
});
