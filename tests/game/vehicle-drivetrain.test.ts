import { Body, PhysicsError, PlaneCollider } from 'clatter';
import { RaycastVehicle } from 'clatter/game';
import { describe, expect, test } from 'vitest';
import { box } from '../api/props.js';
import { addStatic, expectNear, expectVector, GRAVITY, makeWorld, run, turn, vec } from '../api/support.js';
import { addCar, MASS, onRoad, uprightness, wheelsWith } from './cars.js';
import { addBox } from './course.js';

const ENGINE = {
  torqueCurve: [
    [1000, 200],
    [4000, 300],
    [6000, 250],
  ],
  gears: [3.5, 2.2, 1.5, 1.1],
  finalDrive: 4,
};
const topSpeed = (ratio: number) => (6000 * Math.PI * 0.35) / (30 * 4 * ratio);

describe.each([
  ['plain', undefined],
  ['slip', {}],
])('an engine on %s tyres', (_, tyre) => {
  test.each([-1, 1, 2, 3, 4])('reaches its limit in gear %i, and no more', (gear) => {
    const { world, car } = onRoad({ tyre, engine: { ...ENGINE, automatic: false, reverse: -3 } });
    [car.gear, car.throttle] = [gear, 1];
    run(world, 1500);
    expectNear(car.speed / topSpeed(ENGINE.gears[gear - 1] ?? -3), 1, 0.003);
    expectNear(car.rpm, 6000, 10);
  });

  test('drives with its torque times the ratio over the radius', () => {
    const { world, car } = onRoad({
      tyre,
      rollingResistance: 0,
      engine: { ...ENGINE, automatic: false, shiftTime: 0 },
    });
    [car.gear, car.throttle] = [3, 0.5];
    run(world, 700);
    const [speed, torque] = [car.speed, 200 + (car.rpm - 1000) / 30];
    run(world, 6);
    expectNear(((car.speed - speed) * 10 * MASS * (tyre ? 1.04 : 1)) / ((0.5 * torque * 6) / 0.35), 1, 0.01);
  });

  test('changes up through every gear once, holds back, and changes down and into reverse', () => {
    const { world, car } = onRoad({ tyre, engine: ENGINE });
    const gears = [car.gear];
    const note = () => car.gear !== gears.at(-1) && gears.push(car.gear);
    car.throttle = 1;
    run(world, 1500, note);
    expect(gears).toEqual([1, 2, 3, 4]);
    car.throttle = 0;
    const speed = car.speed;
    run(world, 60);
    expectNear(speed - car.speed, (0.15 * 300 * 4.4) / 0.35 / MASS + 0.015 * GRAVITY, 0.04);
    car.brake = 0.4;
    run(world, 900, note);
    [car.brake, car.throttle] = [0, -1];
    run(world, 60, note);
    expect(gears.slice(3)).toEqual([4, 3, 2, 1, -1]);
    expect(car.speed).toBeLessThan(-3);
  });
});

test('a limited-slip differential drives a car that has one wheel on ice', () => {
  const speed = (limitedSlip: number) => {
    const world = makeWorld();
    addBox(
      world,
      [
        [0, -1, -50],
        [50, 0, 50],
      ],
      {},
      { friction: 0 },
    );
    addBox(world, [
      [-50, -1, -50],
      [0, 0, 50],
    ]);
    const wheels = wheelsWith({ driven: false }, {});
    const car = addCar(world, { wheels, tyre: {}, limitedSlip, engineForce: 2400, maxSpeed: 10, rollingResistance: 0 });
    car.throttle = 1;
    run(world, 30);
    const before = car.speed;
    run(world, 60);
    return car.speed - before;
  };
  expectNear(speed(0), 0, 0.03);
  expectNear(speed(0.5), 1, 0.08);
  expectNear(speed(1), 2400 / (1.04 * MASS), 0.08);
});

describe('a tracked vehicle', () => {
  function tank() {
    const world = makeWorld();
    addStatic(world, new PlaneCollider());
    const chassis = new Body({ mass: 20000, position: vec(0, 1), colliders: [box(3, 1, 5)] });
    const wheels = [-2, -1, 0, 1, 2].flatMap((z) => [1.4, -1.4].map((x) => ({ position: vec(x, -0.6, z) })));
    return {
      world,
      tank: world.use(new RaycastVehicle({ chassis, wheels, wheelRadius: 0.4, tracks: {}, maxSpeed: 12 })),
    };
  }

  test('pivots on the spot, with its tracks running opposite ways', () => {
    const { world, tank: vehicle } = tank();
    run(world, 60);
    vehicle.steering = 1;
    run(world, 300, () => expectVector(vehicle.chassis.position, vec(0, 1), 0.02));
    expectNear(vehicle.chassis.angularVelocity.y, 0.7, 0.2);
    vehicle.wheels.forEach(({ spinSpeed }, index) => expectNear(spinSpeed * 0.4, index % 2 ? 1.4 : -1.4, 0.1));
  });

  test('runs straight, turns under way, and stops', () => {
    const { world, tank: vehicle } = tank();
    vehicle.throttle = 1;
    run(world, 300);
    expectNear(vehicle.speed, 12, 0.1);
    expectNear(vehicle.chassis.position.x, 0, 0.01);
    vehicle.steering = -0.5;
    run(world, 120);
    expectNear(vehicle.chassis.angularVelocity.y, -0.35, 0.15);
    [vehicle.throttle, vehicle.steering, vehicle.brake] = [0, 1, 1];
    run(world, 300);
    expect(vehicle.chassis.isSleeping).toBe(true);
  });
});

describe.each([
  ['plain', {}],
  ['slip', { tyre: {} }],
  ['swept', { tyre: {}, wheelWidth: 0.12 }],
])('a two-wheeler on %s tyres', (_, options) => {
  function bike(slope = 0) {
    const world = makeWorld();
    addStatic(world, new PlaneCollider({ rotation: turn(vec(0, 0, 1), slope) }));
    const chassis = new Body({ mass: 250, position: vec(0, 0.7), colliders: [box(0.3, 0.5, 1.4)] });
    const wheels = [{ position: vec(0, -0.4, 0.7), driven: false }, { position: vec(0, -0.4, -0.7) }];
    return {
      world,
      bike: world.use(new RaycastVehicle({ chassis, wheels, wheelRadius: 0.3, balance: {}, ...options })),
    };
  }

  test.each([0, 0.25])('stands upright across a slope of %f, and recovers from a shove', (slope) => {
    const { world, bike: vehicle } = bike(slope);
    run(world, 60);
    vehicle.chassis.angularVelocity.z = 5;
    run(world, 300);
    expectNear(vehicle.chassis.directionToWorld(vec(1)).y, 0, 0.01);
    expect(vehicle.chassis.isSleeping).toBe(true);
  });

  test.each([8, 20, 40])('at %i m/s leans by atan(a / g), either way, and no further than it may', (speed) => {
    const { world, bike: vehicle } = bike();
    [vehicle.maxSpeed, vehicle.throttle] = [speed, 0.8];
    run(world, 800);
    for (const steering of [0.5, -0.5, 1]) {
      vehicle.steering = steering;
      run(world, 240, () => expect(uprightness(vehicle)).toBeGreaterThan(Math.cos(0.8)));
      const lean = Math.asin(-vehicle.chassis.directionToWorld(vec(1)).y);
      expectNear(lean, Math.atan((vehicle.speed * vehicle.chassis.angularVelocity.y) / GRAVITY), 0.08);
      expectNear(Math.sin(lean), steering * Math.sin(0.7), 0.06);
    }
  });
});

test('a saved state replays a drive with every option to the bit', () => {
  const options = { tyre: {}, engine: ENGINE, limitedSlip: 0.4, wheelWidth: 0.2, downforce: 1, rewindsWithWorld: true };
  const { world, car } = onRoad(options);
  addBox(
    world,
    [
      [-30, 0, 12],
      [30, 0.1, 14],
    ],
    { mass: 900 },
  );
  [car.throttle, car.steering, car.wheels[0].brakeTorque] = [1, 0.05, 30];
  run(world, 100);
  const saved = world.saveState();
  const drive = () => {
    run(world, 200);
    car.wheels[0].brakeTorque = 500;
    return [world.stateHash(), car.gear, car.rpm, car.wheels[0].spinAngle];
  };
  const first = drive();
  world.restoreState(saved);
  expect(drive()).toEqual(first);
  expect(world.stats.time.vehicles).toBeGreaterThan(0);
});

test.each([
  [{ engine: { ...ENGINE, gears: [] } }, /engine.gears must be an array of one or more/],
  [{ engine: { ...ENGINE, gears: [1, 2] } }, /engine.gears\[1\] must be less than/],
  [{ engine: { ...ENGINE, torqueCurve: [100, 200] } }, /torqueCurve\[0\] must be an \[rpm, torque\] pair/],
  [{ engine: { ...ENGINE, torqueCurve: ENGINE.torqueCurve.toReversed() } }, /torqueCurve\[1\]\[0\] must be more than/],
  [{ engine: ENGINE, engineForce: 1 }, /Give only one/],
  [{ tyre: true }, /tyre: options must be an object/],
  [{ tyre: { peakSlipAngle: 8 } }, /tyre.peakSlipAngle must be a number from 0.01 to 1/],
  [{ wheelWidth: -1 }, /wheels\[0\].width/],
  [{ balance: { maxLean: 45 } }, /balance.maxLean/],
  [{ tracks: {}, wheels: [{ position: vec() }] }, /tracks need wheels on both sides/],
])('%j is refused by name', (options, message) => {
  const { world, car } = onRoad();
  expect(() => addCar(world, options as never)).toThrow(message);
  expect(() => (car.gear = 2)).toThrow(PhysicsError);
  expect(world.bodies).toHaveLength(2);
});
