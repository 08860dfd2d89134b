import {
  Body,
  BoxCollider,
  CapsuleCollider,
  ConeCollider,
  ConvexCollider,
  CylinderCollider,
  SphereCollider,
} from 'clatter';
import { BoxGeometry } from 'three';
import { describe, expect, it } from 'vitest';
import {
  addFloor,
  ball,
  cube,
  expectNear,
  expectVector,
  GRAVITY,
  makeWorld,
  run,
  turn,
  vec,
  weightless,
} from './support.js';

const { PI, SQRT1_2, SQRT2 } = Math;
const Z = vec(0, 0, 1);
const cone = new ConeCollider({ radius: 1, height: 3 });
const cylinder = new CylinderCollider({ radius: 1, height: 3 });

/** A collider, how far it is turned about z, and the area of its shadow along x. */
const SHADOWS = [
  ['ball', new SphereCollider({ radius: 2 }), 0, 4 * PI],
  ['box', new BoxCollider({ size: vec(1, 2, 3) }), 0, 6],
  ['tilted box', new BoxCollider({ size: vec(1, 2, 3) }), PI / 4, 9 * SQRT1_2],
  ['tilted hull', ConvexCollider.fromGeometry(new BoxGeometry(1, 2, 3)), PI / 4, 9 * SQRT1_2],
  ['capsule', new CapsuleCollider({ radius: 1, length: 3 }), 0, PI + 6],
  ['cylinder, end on', cylinder, PI / 2, PI],
  ['tilted cylinder', cylinder, PI / 4, (PI + 6) * SQRT1_2],
  ['cone', cone, 0, 3],
  ['cone, tip first', cone, PI / 2, PI],
  ['tilted cone', cone, PI / 4, SQRT1_2 * (PI - Math.acos(1 / 3) + 2 * SQRT2)],
];

describe.each(SHADOWS)('a %s', (_, collider, angle, area) => {
  const add = (world) => world.addBody(new Body({ colliders: [collider], mass: 2, quaternion: turn(Z, angle) }));

  it('takes a blast on the area that faces it', () => {
    const world = weightless();
    const body = add(world);
    world.explode(vec(-1e5), { radius: 2e5, impulsePerArea: 3 });
    expectVector(body.velocity, vec(1.5 * area), 1e-3 * area);
  });

  it('feels ½ρv²CA of drag', () => {
    const world = weightless();
    const body = add(world);
    body.applyWind(vec(10), { drag: 0.8 });
    world.fixedStep();
    expectVector(
      body.velocity.clone().multiplyScalar(2 / world.timestep),
      vec(0.5 * 1.225 * 100 * 0.8 * area),
      0.05 * area,
    );
  });
});

describe('an explosion', () => {
  it('has its full strength out to its radius, then fades over its falloff', () => {
    const world = weightless();
    const cubes = [1, 2, 3, 5, 6.5].map((distance) =>
      world.addBody(cube(1, { mass: 1, position: vec(distance + 0.5) })),
    );
    world.explode(vec(), { radius: 2, falloff: 4, impulsePerArea: 8 });
    expect(cubes.map(({ velocity }) => velocity.x)).toEqual([8, 8, 6, 2, 0]);
  });

  it('acts at the nearest point, or from the centre of a shape that it is inside', () => {
    const world = weightless();
    const [beside, around] = [vec(2, 0.25, 0), vec(0, 0, 0.1)].map((position) =>
      world.addBody(cube(1, { mass: 1, position })),
    );
    world.explode(vec(), { radius: 5, impulsePerArea: -2 });
    expectVector(beside.angularVelocity, vec(0, 0, -2 * 0.25 * 6), 1e-5);
    expectVector(around.velocity, vec(0, 0, -2));
    expectVector(around.angularVelocity, vec());
  });

  it('wakes what it reaches, and spares what is filtered out or not dynamic', () => {
    const world = weightless();
    addFloor(world);
    const add = (options?, material?) => world.addBody(ball(0.5, { position: vec(2, 1, 0), ...options }, material));
    const bodies = [add(), add({}, { collisionGroups: 2 }), add(), add(), add({ type: 'kinematic' })];
    bodies[0].sleep();
    world.explode(vec(0, 1, 0), {
      radius: 5,
      impulsePerArea: 100,
      collidesWith: 1,
      exclude: bodies[2],
      filter: (body) => body !== bodies[3],
    });
    expect(bodies.map(({ velocity }) => velocity.x > 0)).toEqual([true, false, false, false, false]);
    expect(bodies[0].isSleeping).toBe(false);
  });

  it('that is too much for one body pushes none', () => {
    const world = weightless();
    const near = world.addBody(cube(1, { position: vec(1) }));
    world.addBody(cube(1, { mass: 1e-6, position: vec(3) }));
    expect(() => world.explode(vec(), { radius: 5, impulsePerArea: 1e6 })).toThrow(/explode.*far too much/);
    expect(near.velocity.x).toBe(0);
  });
});

describe('wind', () => {
  it('holds a falling ball to its terminal speed', () => {
    const world = makeWorld();
    const body = world.addBody(ball(0.5, { mass: 1 }));
    run(world, 300, () => body.applyWind(vec(), { drag: 0.47, density: 1.2 }));
    expectNear(-body.velocity.y, Math.sqrt((2 * GRAVITY) / (1.2 * 0.47 * PI * 0.25)), 1e-3);
  });

  it.each([0.1, 1e-3, 1e-6])('brings a ball of %f kg to its own velocity in one step, and no further', (mass) => {
    const world = weightless();
    const body = world.addBody(ball(0.5, { mass, velocity: vec(0, 3, 0), angularVelocity: vec(0, 0, 40) }));
    for (let step = 0; step < 10; step++) {
      body.applyWind(vec(20));
      world.fixedStep();
      expectVector(body.velocity, vec(20), 1e-4);
    }
  });

  it.each(SHADOWS)('never carries a light, tumbling %s past itself', (_, collider, angle) => {
    for (const lift of [0, 1, 5]) {
      const world = weightless();
      const motion = { quaternion: turn(Z, angle), angularVelocity: vec(1, 2, 3) };
      const body = world.addBody(new Body({ colliders: [collider], mass: 1e-3, ...motion }));
      let least = 0;
      for (let step = 0; step < 600; step++) {
        const flow = vec(20).sub(body.velocity).normalize();
        body.applyWind(vec(20), { lift });
        world.fixedStep();
        least = Math.min(least, vec(20).sub(body.velocity).dot(flow));
      }
      expect(least).toBeGreaterThan(-1e-4);
      expectVector(body.velocity, vec(20), 0.1);
    }
  });

  it('stops a light rotor in still air without turning it back', () => {
    const world = weightless();
    const colliders = [-1, 1].map((x) => new SphereCollider({ radius: 0.2, offset: vec(x) }));
    const body = world.addBody(new Body({ colliders, mass: 1e-3, angularVelocity: vec(0, 0, 10) }));
    body.applyWind(vec());
    world.fixedStep();
    expectVector(body.angularVelocity, vec(), 1e-4);
  });

  it('lifts a slanted plate, and pushes no harder beyond maxSpeed', () => {
    const world = weightless();
    const plate = new BoxCollider({ size: vec(1, 1e-5, 2) });
    const body = world.addBody(new Body({ colliders: [plate], mass: 1, quaternion: turn(Z, -PI / 6) }));
    body.applyWind(vec(50), { drag: 0, lift: 1, maxSpeed: 10 });
    world.fixedStep();
    expectVector(
      body.velocity.clone().divideScalar(world.timestep),
      vec(0, 0.5 * 1.225 * 100 * Math.cos(PI / 6), 0),
      0.01,
    );
  });

  it('turns a vane, passes through sensors, and leaves a body asleep when it is still', () => {
    const world = weightless();
    const sail = (z, sensor) => new BoxCollider({ size: vec(1, 1, 1), offset: vec(0, 0, z), sensor });
    const body = world.addBody(cube(1, { mass: 6 }));
    body.addCollider(sail(2, false));
    body.addCollider(sail(-2, true));
    body.sleep();
    body.applyWind(vec());
    expect(body.isSleeping).toBe(true);
    body.applyWind(vec(1), { density: 2 });
    world.fixedStep();
    expectVector(body.angularVelocity.clone().divideScalar(world.timestep), vec(0, 2, 0), 1e-4);
  });
});
