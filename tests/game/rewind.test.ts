import { Body, BoxCollider, PhysicsError } from 'clatter';
import { Ragdoll, RaycastVehicle, type RaycastVehicleOptions } from 'clatter/game';
import { describe, expect, test } from 'vitest';
import { addFloor, makeWorld, run, vec } from '../api/support.js';
import { addBox, onFloor } from './course.js';

function onRoad(options: Partial<RaycastVehicleOptions> = {}) {
  const world = makeWorld();
  addFloor(world);
  const colliders = [new BoxCollider({ size: vec(1.8, 0.6, 4) })];
  const chassis = new Body({ mass: 1200, position: vec(0, 0.7), colliders });
  const wheels = [0.8, -0.8].flatMap((x) => [1.3, -1.3].map((z) => ({ position: vec(x, -0.35, z) })));
  return { world, car: world.use(new RaycastVehicle({ chassis, wheels, wheelRadius: 0.35, ...options })) };
}

describe('a character', () => {
  test('that rewinds with the world replays to the bit, as often as it is asked', () => {
    const { world, player } = onFloor({ rewindsWithWorld: true });
    addBox(
      world,
      [
        [2, 0, -0.4],
        [2.8, 0.8, 0.4],
      ],
      { mass: 10 },
    );
    const saved = world.saveState();
    player.walk(vec(2));
    player.jump(3);
    run(world, 10);
    world.saveState(saved);
    const play = () => {
      run(world, 90);
      player.crouch();
      player.walk(vec(0, 0, 1));
      run(world, 30);
      return [world.stateHash(), ...player.position];
    };
    const first = play();
    for (let replay = 0; replay < 2; replay++) {
      world.restoreState(saved);
      expect([player.isGrounded, player.isCrouching]).toEqual([false, false]);
      expect(play()).toEqual(first);
    }
  });

  test('is left alone by default', () => {
    const { world, player } = onFloor();
    const saved = world.saveState();
    player.jump();
    world.restoreState(saved);
    expect(player.isGrounded).toBe(false);
  });
});

describe('a vehicle', () => {
  test('that rewinds with the world replays to the bit, as often as it is asked', () => {
    const { world, car } = onRoad({ rewindsWithWorld: true });
    const saved = world.saveState();
    [car.throttle, car.steering] = [1, 0.3];
    run(world, 40);
    world.saveState(saved);
    const drive = () => {
      run(world, 40);
      [car.throttle, car.steering, car.handbrake] = [0, -1, true];
      run(world, 40);
      return [world.stateHash(), ...car.wheels.map(({ spinAngle }) => spinAngle)];
    };
    const first = drive();
    for (let replay = 0; replay < 2; replay++) {
      world.restoreState(saved);
      expect(drive()).toEqual(first);
    }
  });

  test('is left alone by default', () => {
    const { world, car } = onRoad();
    const saved = world.saveState();
    car.throttle = 1;
    run(world, 40);
    const { spinAngle } = car.wheels[0];
    world.restoreState(saved);
    expect([car.throttle, car.wheels[0].spinAngle]).toEqual([1, spinAngle]);
  });
});

test('a ragdoll needs no option to replay to the bit, though it has gone limp since', () => {
  const world = makeWorld();
  addFloor(world);
  const ragdoll = world.use(new Ragdoll());
  ragdoll.target.position.set(0.5, 0.2, 0);
  ragdoll.drive();
  run(world, 5);
  const saved = world.saveState();
  const play = () => {
    run(world, 20);
    ragdoll.drive({ frequency: 2, holdRoot: false });
    run(world, 20);
    ragdoll.relax();
    run(world, 40);
    return world.stateHash();
  };
  const first = play();
  world.restoreState(saved);
  expect(ragdoll.isDriven).toBe(true);
  expect(play()).toBe(first);
});

test('rewindsWithWorld must be true or false', () => {
  expect(() => onFloor({ rewindsWithWorld: 1 as never })).toThrow(PhysicsError);
  expect(() => onRoad({ rewindsWithWorld: 'yes' as never })).toThrow(/RaycastVehicle: rewindsWithWorld must be true/);
});
