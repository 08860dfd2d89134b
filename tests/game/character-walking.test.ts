import { ConvexCollider, HeightfieldCollider, MeshCollider, PhysicsError, PlaneCollider } from 'clatter';
import { CharacterController } from 'clatter/game';
import { Object3D, PlaneGeometry } from 'three';
import { describe, expect, test } from 'vitest';
import { addFloor, addStatic, expectNear, expectVector, GRAVITY, makeWorld, run, turn, vec } from '../api/support.js';
import { addBox, addCharacter, addRamp, BUILDERS, onFloor, stairs } from './course.js';

describe.each(Object.entries(BUILDERS))('among %s', (_, build) => {
  test.each([
    [0.5, 1],
    [2, 1],
    [8, 1],
    [2, 0.05],
    [2, 10],
  ])('it climbs and descends stairs at %f m/s and scale %f, at full speed and always grounded', (speed, scale) => {
    const { world, player } = onFloor({ radius: 0.3 * scale, height: 1.8 * scale, stepHeight: 0.3 * scale });
    build(world, stairs(scale, 0.18 * scale, 0.28 * scale, 2 * scale));
    for (const [way, x, y] of [
      [1, 4, 1.8],
      [-1, 0, 0],
    ]) {
      player.walk(vec(way * speed * scale));
      run(world, 240 / speed, () => expect(player.isGrounded).toBe(true));
      expectVector(player.position, vec(x * scale, y * scale), 0.02 * scale);
    }
  });

  test.each([
    [0.3, 0.29, true],
    [0.3, 0.3, true],
    [0.3, 0.32, false],
    [0.3, 0.4, false],
    [0.1, 0.29, true],
    [0.1, 0.32, false],
    [0.8, 0.29, true],
    [0.8, 0.32, false],
  ])('with radius %f, a ledge of %f m is climbed: %s', (radius, ledge, isClimbed) => {
    for (const velocity of [vec(0.4), vec(6), vec(1, 0, 2)]) {
      const { world, player } = onFloor({ radius, stepHeight: 0.3 });
      build(world, [
        [
          [1, 0, -50],
          [50, ledge, 50],
        ],
      ]);
      player.walk(velocity);
      run(world, 200);
      expectNear(player.position.y, isClimbed ? ledge : 0, 1e-3);
      expect(player.position.x > 1).toBe(isClimbed);
      expectNear(player.position.z, (velocity.z * 200) / 60, 0.02);
    }
  });

  test('it stands still anywhere on a stair', () => {
    const { world, player } = onFloor();
    build(world, stairs(1, 0.18, 0.28));
    for (let stop = 0; stop < 30; stop++) {
      player.walk(vec(1));
      run(world, stop ? 2 : 42);
      player.walk(vec());
      const stood = player.position.clone();
      run(world, 20, () => expect(player.isGrounded).toBe(true));
      expectVector(player.position, stood, 0.004);
      expect(player.velocity.length()).toBe(0);
    }
  });

  test('it climbs open, steep stairs along a wall', () => {
    const { world, player } = onFloor();
    build(
      world,
      stairs(1, 0.28, 0.2).map(([[x, , z], high]) => [[x, high[1] - 0.03, z], high]),
    );
    build(world, [
      [
        [-5, 0, 0.5],
        [20, 9, 1],
      ],
    ]);
    player.walk(vec(2, 0, 1));
    run(world, 120);
    expectVector(player.position, vec(4, 2.8, 0.2), 0.1);
  });

  test('it steps over a threshold in a doorway with 2 cm to spare', () => {
    const { world, player } = onFloor();
    build(world, [
      [
        [1, 0, -1],
        [1.3, 0.15, 1],
      ],
      [
        [1, 1.97, -1],
        [1.3, 3, 1],
      ],
    ]);
    player.walk(vec(2));
    run(world, 90);
    expectVector(player.position, vec(3), 0.1);
  });

  test('it slides along a wall of many panels, and stops dead in a corner', () => {
    const { world, player } = onFloor();
    build(
      world,
      Array.from({ length: 8 }, (_, z) => [
        [1, 0, z - 1],
        [1.1, 3, z],
      ]),
    );
    build(world, [
      [
        [-3, 0, 6],
        [3, 3, 6.1],
      ],
    ]);
    player.walk(vec(3, 0, 2));
    run(world, 150, () => expectNear(player.velocity.z, 2, 1e-3));
    run(world, 60);
    expectVector(player.position, vec(0.7, 0, 5.7), 1e-3);
    run(world, 10, () => expectNear(player.velocity.length(), 0, 1e-3));
  });

  test('it crouches into a tunnel, and stands up only once it is out', () => {
    const { world, player } = onFloor();
    build(world, [
      [
        [1, 1.2, -2],
        [3, 2, 2],
      ],
    ]);
    player.walk(vec(2));
    run(world, 60);
    expectNear(player.position.x, 0.7, 1e-3);
    player.crouch();
    run(world, 30);
    player.crouch(false);
    run(world, 30);
    expect([player.isCrouching, player.height]).toEqual([true, 1.08]);
    run(world, 30);
    expect([player.isCrouching, player.height]).toEqual([false, 1.8]);
    expectVector(player.position, vec(3.7), 1e-3);
  });

  test('a low ceiling ends a jump', () => {
    const { world, player } = onFloor();
    build(world, [
      [
        [-2, 2, -2],
        [2, 2.1, 2],
      ],
    ]);
    player.jump();
    run(world, 18, () => expect(player.position.y).toBeLessThan(0.201));
    expect(player.isGrounded).toBe(true);
  });

  test('it goes through no thin wall or floor, however fast', () => {
    const world = makeWorld();
    build(world, [
      [
        [-9, -0.01, -9],
        [9, 0, 9],
      ],
      [
        [5, 0, -9],
        [5.01, 900, 9],
      ],
    ]);
    const player = addCharacter(world, { position: vec(0, 500) });
    player.walk(vec(300));
    player.launch(vec(0, -400));
    run(world, 90);
    expectVector(player.position, vec(4.7), 1e-3);
  });

  test('it falls off a cliff', () => {
    const { world, player } = onFloor({ position: vec(0, 3) });
    build(world, [
      [
        [-1, 0, -1],
        [1, 2.99, 1],
      ],
    ]);
    player.walk(vec(1));
    run(world, 76);
    expect(player.isGrounded).toBe(false);
    player.walk(vec());
    run(world, 90);
    expectNear(player.position.y, 0, 1e-3);
  });
});

describe('slopes', () => {
  test.each([10, 30, 45])('it walks straight up and down %i° without leaving the ground', (degrees) => {
    const { world, player } = onFloor({ maxSlope: Math.PI / 4 });
    addRamp(world, degrees);
    player.walk(vec(3, 0, 1));
    run(world, 180, () => expect(player.isGrounded).toBe(true));
    const angle = (degrees * Math.PI) / 180;
    expectVector(player.position, vec(9, 8 * Math.tan(angle) + 0.3 / Math.cos(angle) - 0.3, 3), 0.01);
    player.walk(vec());
    run(world, 60, () => expect(player.velocity.length()).toBe(0));
    player.walk(vec(-12));
    run(world, 45, () => expect(player.isGrounded).toBe(true));
    expectVector(player.position, vec(0, 0, 3), 0.01);
  });

  test.each([47, 60, 85])('it gains no height on %i°, even by jumping', (degrees) => {
    const { world, player } = onFloor();
    addRamp(world, degrees);
    player.walk(vec(3, 0, 1));
    run(world, 180, () => expect([player.isGrounded, player.position.y < 0.005]).toEqual([true, true]));
    expectNear(player.position.z, 3, 0.01);
    run(world, 300, () => {
      player.jump();
      expect(player.position.y).toBeLessThan(1.3);
    });
  });

  test('it slides down what is too steep as if there were no friction', () => {
    const world = makeWorld();
    addRamp(world, 60);
    const player = addCharacter(world, { position: vec(11, 10 * Math.sqrt(3) + 0.3) });
    run(world, 58, () => expect(player.isGrounded).toBe(false));
    expectNear(player.velocity.length(), GRAVITY * Math.sin(Math.PI / 3), 0.15);
  });

  test('it stands in a steep trench, and can jump out', () => {
    const world = makeWorld();
    for (const side of [-1, 1]) addStatic(world, new PlaneCollider({ rotation: turn(vec(0, 0, 1), side) }));
    const player = addCharacter(world, { position: vec(0.2, 2) });
    run(world, 90);
    player.walk(vec(0, 0, 2));
    run(world, 30, () => expect(player.isGrounded).toBe(true));
    expectVector(player.position, vec(0, 0.3 / Math.cos(1) - 0.3, 1), 0.01);
    expect(player.jump()).toBe(true);
  });

  test('it climbs a kerb with a leaning face', () => {
    const { world, player } = onFloor();
    const points = [-2, 2].flatMap((z) => [vec(1, 0, z), vec(1.12, 0.25, z), vec(9, 0.25, z), vec(9, 0, z)]);
    addStatic(world, new ConvexCollider({ points }));
    player.walk(vec(0.5));
    run(world, 240, () => expect(player.isGrounded).toBe(true));
    expectVector(player.position, vec(2, 0.25), 0.02);
  });

  test('it follows a rolling heightfield at its own pace', () => {
    const world = makeWorld();
    const heights = Array.from({ length: 81 }, (_, row) =>
      Array.from({ length: 81 }, (_, column) => 0.6 * Math.sin(0.4 * column) * Math.cos(0.3 * row)),
    );
    const terrain = new HeightfieldCollider({ heights, cellSize: 0.5 });
    addStatic(world, terrain);
    const player = addCharacter(world, { position: vec(-15, 1, -10) });
    run(world, 60);
    player.walk(vec(3, 0, 2));
    run(world, 600, () => {
      const { x, y, z } = player.position;
      expect(player.isGrounded).toBe(true);
      expectNear(y - terrain.surfaceHeight(x, z)!, 0.02, 0.025);
    });
    expectNear(player.position.x, 15, 0.03);
    expectNear(player.position.z, 10, 0.03);
  });
});

test('on the flat, every step is as long as the last', () => {
  const world = makeWorld();
  addStatic(world, new MeshCollider({ geometry: new PlaneGeometry(60, 60, 60, 60).rotateX(-Math.PI / 2) }));
  const player = addCharacter(world);
  player.walk(vec(2));
  run(world, 600, () => expectVector(player.velocity, vec(2), 1e-3));
});

test('a jump is a parabola, and needs the ground', () => {
  const { world, player } = onFloor();
  expect(player.jump(4)).toBe(true);
  run(world, 30);
  expect(player.jump()).toBe(false);
  expectNear(player.position.y, 2 - GRAVITY / 8, 1e-4);
  run(world, 19);
  expect(player.isGrounded).toBe(true);
});

test('it comes to rest in a sharp corner', () => {
  const { world, player } = onFloor();
  for (const side of [-1, 1]) {
    addBox(
      world,
      [
        [-5, 0, -0.001],
        [15, 3, 0.001],
      ],
      { quaternion: turn(vec(0, 1), side * 0.2) },
    );
  }
  player.walk(vec(4, 0, 0.3));
  run(world, 120);
  expectVector(player.position, vec(5 - 0.301 / Math.sin(0.2)), 0.005);
  run(world, 30, () => expectNear(player.velocity.length(), 0, 0.005));
});

test('it rises out of a floor that it starts in, and moves its object', () => {
  const object = new Object3D();
  object.position.set(2, -0.1, 0);
  object.rotation.x = Math.PI / 2;
  const { world, player } = onFloor({ object });
  world.syncObjects();
  expectVector(object.position, vec(2), 1e-4);
  expectNear(player.body.getBounds().max.y, 1.8, 1e-4);
  world.removePlugin(player);
  expect(player.body.world).toBeUndefined();
});

test('up may be any direction', () => {
  const world = makeWorld({ gravity: vec(0, 0, -GRAVITY) });
  addBox(world, [
    [-9, -9, -1],
    [9, 9, 0],
  ]);
  addBox(world, [
    [1, -9, 0],
    [9, 9, 0.25],
  ]);
  const player = addCharacter(world, { up: vec(0, 0, 1) });
  player.walk(vec(2));
  run(world, 60);
  expectVector(player.position, vec(2, 0, 0.25), 0.01);
});

test('it jumps up through a one-way platform, and heeds groups and its filter', () => {
  const world = makeWorld();
  addFloor(world);
  addBox(
    world,
    [
      [-9, 0.9, -1],
      [9, 1, 1],
    ],
    {},
    { oneWay: vec(0, 1) },
  );
  addBox(
    world,
    [
      [1, 0, -1],
      [2, 5, 1],
    ],
    {},
    { collidesWith: 1 },
  );
  addBox(
    world,
    [
      [2, 0, -1],
      [3, 5, 1],
    ],
    {},
    { collisionGroups: 4 },
  );
  const curtain = addBox(world, [
    [3, 0, -1],
    [4, 5, 1],
  ]);
  const player = addCharacter(world, { collisionGroups: 2, collidesWith: 3, filter: (body) => body !== curtain });
  for (const [speed, height] of [
    [4, 0],
    [5, 1],
  ]) {
    player.jump(speed);
    run(world, 60);
    expectNear(player.position.y, height, 1e-3);
  }
  player.walk(vec(5));
  run(world, 60);
  expectVector(player.position, vec(5, 1), 1e-3);
});

test('bad input is refused by name, and changes nothing', () => {
  expect(() => new CharacterController({ radius: 1 })).toThrow(/CharacterController: radius .* to 0.9, but is 1/);
  expect(() => new CharacterController({ maxSlope: 45 })).toThrow(RangeError);
  expect(() => new CharacterController({ up: vec() })).toThrow(PhysicsError);
  const { world, player } = onFloor();
  expect(() => player.walk(vec(NaN))).toThrow(/CharacterController.walk: velocity/);
  expect(() => player.launch(vec(1e30))).toThrow(RangeError);
  expect(() => player.restoreState({} as never)).toThrow(PhysicsError);
  run(world, 5);
  expectVector(player.position, vec(), 1e-4);
});
