import { PlaneCollider } from 'clatter';
import { describe, expect, test } from 'vitest';
import { addStatic, expectNear, expectVector, GRAVITY, makeWorld, run, turn, vec } from '../api/support.js';
import { addCar, MASS, onRoad, WEIGHT, wheelsWith } from './cars.js';

const DEGREE = Math.PI / 180;
const EVEN = { loadSensitivity: 0 };
const REAR_DRIVE = wheelsWith({ driven: false }, {});

/** A car that rolls along at some speed. */
function rolling(speed: number, ...given: Parameters<typeof onRoad>) {
  const made = onRoad(...given);
  for (let step = 0; step < 30; step++) {
    made.car.chassis.velocity.set(0, 0, speed);
    run(made.world, 1);
  }
  made.car.chassis.position.z = 0;
  return made;
}

describe('a slip tyre', () => {
  /** Its sideways force over its load, on a rig that drags it at an angle. */
  function cornering(angle: number, tyre = {}) {
    const locks = { angularX: true, angularY: true, angularZ: true };
    const { world, car } = onRoad({ tyre, rollingResistance: 0 }, { locks });
    const velocity = vec(Math.sin(angle), 0, Math.cos(angle)).multiplyScalar(40);
    for (let step = 0; step < 120; step++) {
      car.chassis.velocity.copy(velocity);
      run(world, 1);
    }
    expectNear(car.wheels[0].slipAngle, angle, 0.005);
    return ((velocity.x - car.chassis.velocity.x) * 60) / GRAVITY;
  }

  test('corners as a parabola that peaks at 8°, and then falls off', () => {
    for (const degrees of [1, 2, 4, 6, 8]) expectNear(cornering(degrees * DEGREE), 1 - (1 - degrees / 8) ** 2, 0.02);
    expect(cornering(16 * DEGREE)).toBeLessThan(0.97);
    expectNear(cornering(70 * DEGREE), 0.8, 0.03);
    expectNear(cornering(0.3, { peakSlipAngle: 0.3 }), 1, 0.01);
  });

  test.each([1, 0.5])('with grip %f stops in v² / 2µg under the brake, and further when locked', (grip) => {
    const distance = (locks: boolean) => {
      const { world, car } = rolling(30, { grip, tyre: EVEN });
      if (locks) for (const wheel of car.wheels) wheel.brakeTorque = 1e4;
      else car.brake = 1;
      run(world, 60);
      for (const { slipRatio } of car.wheels) expectNear(slipRatio, locks ? -1 : -0.11, 0.03);
      run(world, 600);
      expect(car.chassis.isSleeping).toBe(true);
      expectNear(car.chassis.position.x, 0, 0.05);
      return car.chassis.position.z / (900 / (2 * grip * GRAVITY));
    };
    expectNear(distance(false), 1, 0.03);
    expectNear(distance(true), 1 / 0.81, 0.04);
  });

  test.each([
    [10, 1.3],
    [15, 1.3],
    [15, 1],
  ])('at %i m/s with a rear grip of %f goes round the circle of the bicycle model', (speed, grip) => {
    const angle = 0.02;
    const { world, car } = rolling(speed, {
      wheels: wheelsWith({}, { grip }),
      tyre: EVEN,
      maxSpeed: speed,
      maxSteeringAngle: angle,
      rollingResistance: 0,
    });
    car.throttle = car.steering = 1;
    run(world, 400);
    const curvature = car.chassis.angularVelocity.y / car.speed;
    const slipAngle = (friction: number) =>
      0.14 * (1 - Math.sqrt(1 - (car.speed ** 2 * curvature) / (friction * GRAVITY)));
    expectNear((2.6 * curvature + slipAngle(1) - slipAngle(grip)) / angle, 1, 0.03);
  });

  test('brakes in a turn without spinning the car', () => {
    const { world, car } = onRoad({ tyre: {} }, { velocity: vec(0, 0, 25) });
    run(world, 1);
    expectNear(car.wheels[0].slipRatio, 0, 0.01);
    [car.brake, car.steering] = [1, 0.1];
    run(world, 300, () => expect(Math.abs(car.wheels[2].slipAngle)).toBeLessThan(0.3));
    expectNear(car.speed, 0, 0.01);
  });

  test('spins under too much power, and then drives with its sliding grip', () => {
    const { world, car } = onRoad({ tyre: EVEN, engineForce: 3 * WEIGHT, limitedSlip: 1, rollingResistance: 0 });
    car.throttle = 1;
    run(world, 60);
    expectNear(car.speed, 0.81 * GRAVITY, 0.2);
    for (const { slipRatio, isSkidding } of car.wheels) expect([slipRatio > 0.7, isSkidding]).toEqual([true, true]);
  });

  test('lets a driver hold a drift with the throttle and opposite lock', () => {
    const { world, car } = rolling(12, {
      wheels: REAR_DRIVE,
      tyre: {},
      engineForce: 8000,
      limitedSlip: 1,
      maxSteeringAngle: 0.9,
    });
    const slide = () => {
      const local = car.chassis.velocity.clone().applyQuaternion(car.chassis.quaternion.clone().invert());
      return Math.atan2(-local.x, local.z);
    };
    const drive = () => {
      const angle = 1.5 * (0.6 - slide()) - slide() - 0.3 * (car.chassis.angularVelocity.y - 0.55);
      car.steering = Math.min(Math.max(angle / 0.9, -1), 1);
      car.maxSpeed = 1.4 * car.chassis.velocity.length();
    };
    car.throttle = 1;
    run(world, 120, drive);
    run(world, 300, () => {
      drive();
      expectNear(slide(), 0.5, 0.1);
      expect(car.wheels[2].isSkidding).toBe(true);
    });
  });

  test.each([1, 0.1, 3])('at a scale of %f holds a braked car on a slope, and lets it sleep', (scale) => {
    const world = makeWorld();
    const quaternion = turn(vec(1, 0, 1), 0.3);
    addStatic(world, new PlaneCollider({ rotation: quaternion }));
    const car = addCar(world, { tyre: {} }, { quaternion, canSleep: false }, scale);
    car.brake = 1;
    run(world, 300);
    const parked = car.chassis.position.clone();
    run(world, 600, () => expectVector(car.chassis.position, parked, 1e-3 * scale));
    car.chassis.canSleep = true;
    run(world, 60);
    expect(car.chassis.isSleeping).toBe(true);
  });
});

describe.each([
  ['plain', undefined],
  ['slip', EVEN],
])('on %s tyres', (_, tyre) => {
  test('accelerating moves m a h / L from the front axle to the rear', () => {
    const { world, car } = onRoad({ tyre, engineForce: 3600, rollingResistance: 0 });
    car.throttle = 1;
    run(world, 120);
    const before = car.speed;
    run(world, 60);
    const acceleration = car.speed - before;
    expectNear(acceleration, tyre ? 3 / 1.04 : 3, 0.02);
    expectNear((2 * car.wheels[2].load - WEIGHT / 2) / ((MASS * acceleration * 0.7) / 2.6), 1, 0.06);
  });

  test('cornering moves m a h / t to the outside, and anti-roll bars stiffen the roll', () => {
    const corner = (antiRoll: number) => {
      const { world, car } = rolling(15, { tyre, maxSpeed: 15, rollInfluence: 1, suspension: { antiRoll } });
      [car.throttle, car.steering] = [1, 0.04];
      run(world, 300);
      const moment = MASS * car.speed * car.chassis.angularVelocity.y * 0.7;
      const roll = car.chassis.directionToWorld(vec(1)).y;
      expectNear(
        (car.wheels[1].load + car.wheels[3].load - WEIGHT / 2) / ((moment + WEIGHT * 0.7 * roll) / 1.6),
        1,
        0.03,
      );
      return (car.wheels[1].load - car.wheels[0].load) / roll;
    };
    expectNear(corner(2) / corner(0), 3, 0.05);
  });

  test('downforce adds c v² to the load, and drag sets the top speed', () => {
    const { world, car } = onRoad({ tyre, downforce: 3, drag: 5, engineForce: 4500, rollingResistance: 0 });
    car.throttle = 1;
    run(world, 1800);
    expectNear(car.speed, 30, 0.2);
    expectNear(car.wheels.reduce((sum, { load }) => sum + load, 0) - WEIGHT, 2700, 60);
  });

  test('each wheel takes a torque, a brake and a steering angle of its own', () => {
    const { world, car } = onRoad({ tyre, rollingResistance: 0 });
    run(world, 60);
    car.wheels[2].driveTorque = car.wheels[3].driveTorque = 420;
    run(world, 120);
    const mass = MASS * (tyre ? 1.04 : 1);
    expectNear(car.speed, (2 * 2400) / mass, 0.05);
    const speed = car.speed;
    car.wheels[2].driveTorque = car.wheels[3].driveTorque = 0;
    car.wheels[0].brakeTorque = car.wheels[1].brakeTorque = 210;
    run(world, 60);
    expectNear(speed - car.speed, 1200 / mass, 0.05);
    for (const wheel of car.wheels) [wheel.brakeTorque, wheel.steeringOffset] = [0, 0.3];
    run(world, 60);
    expectNear(car.wheels[3].steeringAngle, 0.3, 1e-6);
    expectNear(car.chassis.velocity.x / car.chassis.velocity.z, Math.tan(0.3), 0.02);
  });
});
