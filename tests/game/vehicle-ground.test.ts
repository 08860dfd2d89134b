import { BoxCollider, MeshCollider, PlaneCollider } from 'clatter';
import { PlaneGeometry } from 'three';
import { describe, expect, test } from 'vitest';
import { addStatic, ball, cube, expectNear, expectVector, GRAVITY, makeWorld, run, vec } from '../api/support.js';
import { addCar, onRoad, uprightness } from './cars.js';
import { addBox, BUILDERS, seeded, type Span } from './course.js';

const KINDS = [
  ['rays', {}],
  ['cylinders', { wheelWidth: 0.25 }],
  ['slip tyres', { wheelWidth: 0.25, tyre: {} }],
] as const;
/** How far a wheel at 1 m/s goes in a step, which is how late it may learn that the slope has changed. */
const STEP = 1 / 60;
const DECK: Span = [
  [-12, -1, -12],
  [12, 0, 12],
];

describe.each(KINDS)('on %s', (_, options) => {
  test('any saw-tooth kerb under one side rattles a fast car, and does not roll it', () => {
    const random = seeded(3);
    for (let round = 0; round < 20; round++) {
      const [height, teeth, speed] = [0.02 + 0.04 * random(), 30 + Math.floor(170 * random()), 10 + 60 * random()];
      const { world, car } = onRoad({ ...options, maxSpeed: 90 }, { position: vec(0, 0.7, -40) });
      const geometry = new PlaneGeometry(1.2, 30, 1, teeth).rotateX(-Math.PI / 2).translate(1, 0, 15);
      const { position } = geometry.attributes;
      for (let index = 0; index < position.count; index++) position.setY(index, ((index >> 1) % 2) * height);
      addStatic(world, new MeshCollider({ geometry }));
      car.chassis.velocity.z = speed;
      run(world, Math.round((60 * 90) / speed), () =>
        expect(uprightness(car), `round ${round}`).toBeGreaterThan(Math.cos(0.12)),
      );
    }
  });

  test.each([
    ['a ferry', { type: 'kinematic', velocity: vec(6, 0, 8) }],
    ['a turntable', { type: 'kinematic', angularVelocity: vec(0, 0.8) }],
    [
      'a free turntable',
      {
        mass: 1e6,
        gravityScale: 0,
        angularVelocity: vec(0, 0.8),
        locks: { linearY: true, angularX: true, angularZ: true },
      },
    ],
  ] as const)('a braked car keeps its place on %s', (_, motion) => {
    const world = makeWorld();
    const deck = addBox(world, DECK, motion);
    const position = vec(6, 0.7);
    const car = addCar(world, options, {
      position,
      velocity: deck.pointVelocity(position, vec()),
      angularVelocity: deck.angularVelocity,
    });
    car.brake = 1;
    run(world, 300);
    const place = () => deck.worldToLocal(car.chassis.position.clone());
    const parked = place();
    run(world, 1800);
    expectVector(place(), parked, 0.005);
  });

  test('litter that it drives over is not fired away, and does not slow it', () => {
    const random = seeded(5);
    for (let round = 0; round < 30; round++) {
      const [speed, mass] = [3 + 25 * random(), 0.02 * 200 ** random()];
      const { world, car } = onRoad({ ...options, maxSpeed: speed }, { velocity: vec(0, 0, speed) });
      const position = vec(0.65 + 0.3 * random(), 0.08, 4 + random());
      const litter = world.addBody(round % 2 ? cube(0.16, { mass, position }) : ball(0.08, { mass, position }));
      car.throttle = 1;
      run(world, 150, () => {
        expect(litter.velocity.length(), `round ${round}`).toBeLessThan(speed + 5);
        expectNear(car.speed, speed, 1);
      });
    }
  });

  test('a kerb is much the same jolt wherever in a step it is met', () => {
    const random = seeded(6);
    for (let round = 0; round < 40; round++) {
      const [speed, height] = [15 + 35 * random(), 0.1 + 0.12 * random()];
      const { world, car } = onRoad(options, { velocity: vec(0, 0, speed) });
      addBox(world, [
        [-9, 0, 6 + random()],
        [9, height, 200],
      ]);
      run(world, 60, () => expect(car.chassis.velocity.y, `round ${round}`).toBeLessThan(2.5));
    }
  });

  test.each([3, 8])('it climbs stairs at %i m/s', (speed) => {
    for (const start of [4, 4.03, 4.07, 4.2]) {
      const colliders = [new BoxCollider({ size: vec(1.8, 0.6, 2.6), offset: vec(0, 0.2) })];
      const { world, car } = onRoad({ ...options, maxSpeed: speed }, { velocity: vec(0, 0, speed), colliders });
      for (let step = 0; step < 10; step++)
        addBox(world, [
          [-9, 0, start + step / 2],
          [9, 0.12 * (step + 1), 200],
        ]);
      car.throttle = 1;
      run(world, 420);
      expectNear(car.chassis.position.y, 1.9, 0.02);
    }
  });

  test('it rises from where it was made with its hubs under the road', () => {
    const { world, car } = onRoad(options, { position: vec(0, 0.33) });
    run(world, 200);
    expectNear(car.chassis.position.y, 0.7, 0.01);
    world.removePlugin(car);
    run(world, 60);
    expectNear(car.chassis.position.y, 0.3, 0.01);
  });

  test('a wheel reports its ground, and grips by the material there', () => {
    const world = makeWorld();
    const geometry = new PlaneGeometry(400, 400).rotateX(-Math.PI / 2).translate(100, 0, 100);
    geometry.addGroup(0, 3, 1);
    geometry.addGroup(3, 3, 0);
    const collider = new MeshCollider({ geometry, materials: [{}, { friction: 0.125 }] });
    addStatic(world, collider);
    const car = addCar(world, options, { velocity: vec(0, 0, 20) });
    run(world, 30);
    car.brake = 1;
    run(world, 30);
    const speed = car.speed;
    run(world, 60);
    expectNear((speed - car.speed) / GRAVITY, 0.5, 0.02);
    expect(car.wheels[0]).toMatchObject({ collider, faceIndex: 0, materialIndex: 1 });
    expectVector(car.wheels[0].normal, vec(0, 1), 1e-3);
    expectNear(car.wheels[0].point.y, 0, 0.01);
  });
});

describe.each(Object.entries(BUILDERS))('a swept wheel on %s', (_, build) => {
  function course(spans: Span[], position = vec(0, 0.7)) {
    const world = makeWorld();
    build(world, spans);
    const car = addCar(world, { wheelWidth: 0.25, maxSpeed: 1 }, { position });
    car.throttle = 1;
    const bottom = () => car.chassis.pointToWorld(vec(0.8, car.wheels[0].compression - 0.35, 1.3)).sub(vec(0, 0.35));
    return { world, car, bottom };
  }

  test('rolls up a kerb along the arc about its edge', () => {
    const { world, bottom } = course([
      DECK,
      [
        [-5, 0, 3],
        [5, 0.12, 12],
      ],
    ]);
    run(world, 400, () => {
      const { y, z } = bottom();
      expectNear(y, Math.max(Math.sqrt(Math.max(0.35 ** 2 - Math.max(3 - z, 0) ** 2, 0)) - 0.23, 0), STEP);
    });
    expect(bottom().z).toBeGreaterThan(6);
  });

  test('spans a gap, and sinks only as far as its circle does', () => {
    const { world, bottom } = course([
      [
        [-5, -1, -5],
        [5, 0, 3],
      ],
      [
        [-5, -1, 3.3],
        [5, 0, 12],
      ],
    ]);
    let lowest = 0;
    run(world, 400, () => (lowest = Math.min(lowest, bottom().y)));
    expectNear(lowest, Math.sqrt(0.35 ** 2 - 0.15 ** 2) - 0.35, STEP / 2);
    expect(bottom().z).toBeGreaterThan(6);
  });

  test.each([0.5, 2])('keeps to the road beside a wall of %f m that it brushes', (height) => {
    const { world, car } = course([
      DECK,
      [
        [0.91, 0, -12],
        [2, height, 12],
      ],
    ]);
    run(world, 200, () => expectNear(car.chassis.position.y, 0.7, 0.01));
  });
});

test('a parked car that is struck stands on its springs in that same step', () => {
  const world = makeWorld();
  addStatic(world, new PlaneCollider());
  const car = addCar(world);
  addBox(
    world,
    [
      [-0.1, 8, -0.1],
      [0.1, 8.2, 0.1],
    ],
    { mass: 0.1 },
  );
  run(world, 60);
  expect(car.chassis.isSleeping).toBe(true);
  run(world, 120, () => expect(Math.abs(car.chassis.velocity.y)).toBeLessThan(0.01));
  expect(car.chassis.contacts).not.toHaveLength(0);
});
