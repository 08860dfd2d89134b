import { HeightfieldCollider, HingeJoint, PhysicsError, PlaneCollider, SliderJoint, type Body } from 'clatter';
import { RaycastVehicle } from 'clatter/game';
import { CylinderGeometry, Group, Mesh } from 'three';
import { expect, test } from 'vitest';
import { addStatic, expectNear, expectVector, GRAVITY, makeWorld, run, turn, vec } from '../api/support.js';
import { addCar, HUBS, onRoad, uprightness, WEIGHT } from './cars.js';
import { addBox, addCharacter } from './course.js';

test('it rests as it was modelled, wherever its mass is, and falls asleep', () => {
  const { world, road, car } = onRoad();
  car.chassis.setMassProperties(car.chassis.massProperties!.placed(vec(0, 0, 0.65)));
  run(world, 60, () => expectVector(car.chassis.position, vec(0, 0.7), 1e-3));
  car.wheels.forEach(({ load }, index) => expectNear(load / WEIGHT, index < 2 ? 0.375 : 0.125, 1e-3));
  expect(car.chassis.isSleeping).toBe(true);
  world.removeBody(road);
  run(world, 30);
  expectNear(car.chassis.velocity.y, -GRAVITY / 2, 0.01);
});

test.each([
  ['along', vec(1), 1],
  ['across', vec(0, 0, 1), 1],
  ['along', vec(1), 0.08],
  ['aslant', vec(1, 0, 1), 3],
])('braked %s a slope of 10°, it does not creep, even awake', (_, axis, scale) => {
  const world = makeWorld();
  const quaternion = turn(axis, Math.PI / 18);
  addStatic(world, new PlaneCollider({ rotation: quaternion }));
  const car = addCar(world, {}, { quaternion, canSleep: false }, scale);
  car.brake = 1;
  run(world, 240);
  const parked = car.chassis.position.clone();
  run(world, 600, () => expectVector(car.chassis.position, parked, 1e-3 * scale));
  expect(car.chassis.velocity.length()).toBeLessThan(1e-4);
});

test.each([
  [1, 0.5, 1],
  [0.6, 0.5, 0.6],
  [1, 1, 1],
  [1, 0.125, 0.5],
])('with grip %f on friction %f, it stops from 20 m/s in v² / 2µg, and straight', (grip, friction, coefficient) => {
  const { world, car } = onRoad({ grip }, { velocity: vec(0, 0, 20) }, { friction });
  car.brake = 1;
  run(world, 400);
  expectNear(car.chassis.position.z / (400 / (2 * coefficient * GRAVITY)), 1, 0.02);
  expectNear(car.chassis.position.x, 0, 0.05);
  expect(car.chassis.isSleeping).toBe(true);
});

test('the engine gives F / m up to the top speed, either way, and wakes it', () => {
  for (const throttle of [1, -1]) {
    const { world, car } = onRoad({ engineForce: 3600, maxSpeed: 10, rollingResistance: 0 });
    run(world, 60);
    car.throttle = throttle;
    run(world, 120);
    expectNear(car.speed, 6 * throttle, 0.02);
    run(world, 240);
    expectNear(car.speed, 10 * throttle, 0.05);
    expectNear(car.wheels[0].spinSpeed, car.speed / 0.35, 0.1);
  }
});

test('unbraked, it rolls down a slope', () => {
  const world = makeWorld();
  const quaternion = turn(vec(1), 0.2);
  addStatic(world, new PlaneCollider({ rotation: quaternion }));
  const car = addCar(world, {}, { quaternion });
  run(world, 180);
  expectNear(car.speed, 3 * GRAVITY * (Math.sin(0.2) - 0.015 * Math.cos(0.2)), 0.02);
});

test('it turns left about the centre that its wheelbase gives', () => {
  const { world, car } = onRoad({ maxSpeed: 3, maxSteeringAngle: 0.5 });
  car.throttle = car.steering = 1;
  run(world, 300);
  expectNear(car.speed / car.chassis.angularVelocity.y, 2.6 / Math.tan(0.5), 0.1);
  expect(car.wheels.map(({ isSkidding }) => isSkidding)).not.toContain(true);
});

test('at full lock and speed it corners no harder than its grip, and stays upright', () => {
  const { world, car } = onRoad({}, { velocity: vec(0, 0, 35) });
  const before = car.chassis.velocity.clone();
  for (const steering of [1, -1, 1]) {
    car.steering = steering;
    run(world, 60, () => {
      const load = car.wheels.reduce((sum, wheel) => sum + wheel.load, 0);
      expect(before.sub(car.chassis.velocity).setY(0).length() * 60 * 1200).toBeLessThan(1.001 * load);
      expect(uprightness(car)).toBeGreaterThan(0.97);
      before.copy(car.chassis.velocity);
    });
  }
});

test('the handbrake locks the rear wheels, and swings the tail out', () => {
  const slip = (handbrake: boolean) => {
    const { world, car } = onRoad({}, { velocity: vec(0, 0, 15) });
    car.steering = 0.1;
    car.handbrake = handbrake;
    run(world, 60);
    expect(car.wheels[3].spinSpeed === 0).toBe(handbrake);
    return car.chassis.directionToWorld(vec(0, 0, 1)).angleTo(car.chassis.velocity);
  };
  expect(slip(false)).toBeLessThan(0.1);
  expect(slip(true)).toBeGreaterThan(0.5);
});

test('it bounces at the frequency of its suspension, and lands a drop', () => {
  const { world, car } = onRoad({ suspension: { frequency: 1, dampingRatio: 0 } }, { velocity: vec(0, -0.5) });
  run(world, 29, () => expect(car.chassis.position.y).toBeLessThan(0.7));
  run(world, 2);
  expect(car.chassis.position.y).toBeGreaterThan(0.7);
  const dropped = addCar(world, {}, { position: vec(10, 4) });
  run(world, 300, () => expect(dropped.chassis.position.y).toBeGreaterThan(0.45));
  expectVector(dropped.chassis.position, vec(10, 0.7), 0.02);
});

test('it pushes back on what it drives on, and momentum is kept', () => {
  const world = makeWorld();
  const barge = addBox(
    world,
    [
      [-5, -1, -20],
      [5, 0, 20],
    ],
    { mass: 2400, gravityScale: 0 },
  );
  const rail = world.addJoint(new SliderJoint({ bodyA: barge, axis: vec(0, 0, 1) }));
  const car = addCar(world);
  car.throttle = 0.5;
  run(world, 120);
  expect(car.speed).toBeGreaterThan(4.5);
  expectNear(barge.velocity.z, -car.chassis.velocity.z / 2, 0.01);
  expectNear(rail.force.y / WEIGHT, 1, 0.01);
});

test('it drives over light planks, and parks on them, without sinking or scattering them', () => {
  const { world, car } = onRoad({ maxSpeed: 4 });
  const planks = Array.from({ length: 20 }, (_, index) =>
    addBox(
      world,
      [
        [-1.5, 0, 3 + index / 2],
        [1.5, 0.04, 3.49 + index / 2],
      ],
      { mass: 15 },
      { friction: 1 },
    ),
  );
  car.throttle = 0.4;
  run(world, 160, () => expectNear(car.chassis.position.y, 0.72, 0.05));
  [car.throttle, car.brake] = [0, 0.4];
  run(world, 300);
  expect(planks).toEqual(expect.arrayContaining(car.wheels.map(({ ground }) => ground)));
  expectNear(car.chassis.position.y, 0.74, 0.005);
  expect(car.chassis.velocity.length()).toBeLessThan(0.005);
  planks.forEach(({ position }, index) => expectVector(position, vec(0, 0.02, 3.245 + index / 2), 0.03));
});

test('it drives onto a hanging bridge, and comes to rest there', () => {
  const world = makeWorld();
  let last = addBox(world, [
    [-3, -1, -9],
    [3, 0, 3],
  ]);
  const hinge = (next: Body, z: number) => {
    world.addJoint(new HingeJoint({ bodyA: last, bodyB: next, anchor: vec(0, -0.05, z), collideConnected: false }));
    last = next;
  };
  for (let z = 3; z < 13; z += 0.5)
    hinge(
      addBox(
        world,
        [
          [-1.5, -0.1, z],
          [1.5, 0, z + 0.5],
        ],
        { mass: 30 },
      ),
      z,
    );
  hinge(
    addBox(world, [
      [-3, -1, 13],
      [3, 0, 30],
    ]),
    13,
  );
  const car = addCar(world, { maxSpeed: 4 });
  car.throttle = 0.5;
  run(world, 150);
  [car.throttle, car.brake] = [0, 1];
  run(world, 600, () => expect(uprightness(car)).toBeGreaterThan(0.98));
  expect(car.chassis.velocity.length()).toBeLessThan(0.01);
  expect(car.wheels.every(({ ground }) => ground?.isDynamic)).toBe(true);
  for (const { compression } of car.wheels) expectNear(compression, 0, 0.03);
});

test('a platform that starts to move takes a parked car along', () => {
  const world = makeWorld();
  const ferry = addBox(
    world,
    [
      [-9, -1, -9],
      [9, 0, 9],
    ],
    { type: 'kinematic' },
  );
  const car = addCar(world);
  car.brake = 1;
  run(world, 60);
  ferry.velocity.set(1, 1, 1);
  run(world, 240);
  expectVector(car.chassis.velocity, ferry.velocity, 0.01);
  expectNear(car.chassis.position.y, 4.7, 0.01);
});

test('a character can stand on it', () => {
  const { world, car } = onRoad();
  run(world, 60);
  const rider = addCharacter(world, { position: vec(0, 1.01) });
  run(world, 240);
  run(world, 120, () => expect(car.chassis.velocity.length()).toBeLessThan(0.002));
  expectNear(car.wheels.reduce((sum, { load }) => sum + load, 0) / GRAVITY, 1280, 1);
  car.throttle = 0.5;
  run(world, 120);
  expectVector(car.chassis.worldToLocal(rider.position.clone()), vec(0, 0.3), 0.02);
});

test('it crosses hills, and a saved state replays the drive to the bit', () => {
  const world = makeWorld();
  const heights = Array.from({ length: 101 }, (_, row) =>
    Array.from({ length: 101 }, (_, column) => 0.4 * Math.sin(0.3 * (column - 50)) * Math.sin(0.4 * (row - 50))),
  );
  addStatic(world, new HeightfieldCollider({ heights, cellSize: 1 }));
  const car = addCar(world, { maxSpeed: 8 });
  [car.throttle, car.steering] = [1, 0.2];
  run(world, 200);
  const [whole, own] = [world.saveState(), car.saveState()];
  const drive = () => {
    run(world, 200, () => expect(uprightness(car)).toBeGreaterThan(0.9));
    car.brake = 1;
    return [world.stateHash(), car.wheels[0].spinAngle];
  };
  const first = drive();
  world.restoreState(whole);
  car.restoreState(own);
  expect(drive()).toEqual(first);
});

test('it measures and poses wheels under a scaled, turned model', () => {
  const { world } = onRoad({}, { position: vec(50, 1) });
  const model = new Group();
  model.scale.setScalar(0.01);
  model.position.y = 0.7;
  model.rotation.y = 1;
  const objects = HUBS.map((hub) => {
    const object = new Mesh(new CylinderGeometry(1, 1, 0.5));
    object.position.copy(hub).multiplyScalar(100);
    object.rotation.z = Math.PI / 2;
    object.scale.set(35, Math.sign(hub.x) * 35, 35);
    return model.add(object) && object;
  });
  const chassis = world.addBody(model, { mass: 1200 });
  const car = world.use(new RaycastVehicle({ chassis, wheels: objects.map((object) => ({ object })) }));
  expectNear(car.wheels[0].radius, 0.35, 1e-5);
  [car.throttle, car.steering] = [0.3, 1];
  run(world, 120);
  world.syncObjects();
  objects.forEach((object, index) => {
    expectNear(object.getWorldPosition(vec()).y, 0.35, 0.005);
    const axle = vec(0, 1).applyQuaternion(object.quaternion);
    expectNear(Math.abs(axle.x), Math.cos(car.wheels[index].steeringAngle), 1e-6);
    expect(car.wheels[index].spinAngle).toBeGreaterThan(4);
  });
});

test('bad input is refused by name', () => {
  const { world, road, car } = onRoad();
  expect(() => (car.throttle = NaN)).toThrow(/RaycastVehicle.throttle must be a number from -1 to 1, but is NaN/);
  expect(() => addCar(world, { chassis: road })).toThrow(/chassis must be a dynamic Body/);
  expect(() => addCar(world, { wheels: [] })).toThrow(PhysicsError);
  expect(() => addCar(world, { wheelRadius: undefined })).toThrow(/wheels\[0\].radius/);
  expect(() => addCar(world, { wheels: [{ object: new Mesh() }] })).toThrow(/attach/);
  expect(world.bodies).toHaveLength(2);
});
