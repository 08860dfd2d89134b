import { HingeJoint, SliderJoint } from 'clatter';
import { describe, expect, test } from 'vitest';
import { ball, cube, expectNear, expectRotation, expectVector, GRAVITY, makeWorld, run, vec } from '../api/support.js';
import { addBox, addCharacter, onFloor, seeded, type Span } from './course.js';

const DECK: Span = [
  [-2, -0.2, -2],
  [2, 0, 2],
];

function onPlatform(position = vec()) {
  const world = makeWorld();
  const platform = addBox(world, DECK, { type: 'kinematic' });
  const player = addCharacter(world, { position });
  const foothold = () => platform.worldToLocal(player.position.clone()).add(vec(0, -0.1));
  return { world, platform, player, foothold };
}

describe('platforms', () => {
  test.each([
    [0, 1],
    [0, -1],
    [1.5, 0],
    [0, 40],
    [0, -40],
    [40, 10],
  ])('it rides one at (%f, %f) m/s', (x, y) => {
    const { world, platform, player, foothold } = onPlatform();
    platform.velocity.set(x, y, 0);
    run(world, 240, () => {
      expect(player.ground?.body).toBe(platform);
      expectVector(foothold(), vec(), 1e-3);
    });
  });

  test.each([
    [0, 20],
    [0, -20],
    [30, 0],
  ])('a jump on one at (%f, %f) m/s is like any other', (x, y) => {
    const { world, platform, player, foothold } = onPlatform();
    platform.velocity.set(x, y, 0);
    run(world, 5);
    player.jump(4);
    run(world, 30);
    expectVector(foothold(), vec(0, 2 - GRAVITY / 8), 1e-3);
    run(world, 20);
    expect(player.isGrounded).toBe(true);
    expectVector(foothold(), vec(), 1e-3);
  });

  test('it goes round and turns with a turntable', () => {
    const { world, platform, player, foothold } = onPlatform(vec(1.5));
    platform.angularVelocity.y = 3;
    run(world, 600);
    expectVector(foothold(), vec(1.5), 0.01);
    expectRotation(player.body.quaternion, platform.quaternion, 0.01);
  });

  test('it keeps up with one that a behaviour shakes, and one that is moved by its position', () => {
    const { world, platform, foothold } = onPlatform();
    const shake = platform.addBehavior({
      fixedUpdate: (body) => body.moveTo(vec(Math.sin(9 * world.time), Math.sin(7 * world.time))),
    });
    run(world, 120, () => expectVector(foothold(), vec(), 1e-3));
    platform.removeBehavior(shake);
    platform.velocity.set(0, 0, 0);
    for (let step = 0; step < 60; step++) {
      platform.position.add(vec(0.05, 0.02));
      world.fixedStep();
      expectVector(foothold(), vec(), 1e-3);
    }
  });

  test('a wall sweeps it off a platform, and a conveyor carries it', () => {
    const { world, platform, player } = onPlatform();
    addBox(world, [
      [1, 0.1, -2],
      [1.1, 3, 2],
    ]);
    addBox(
      world,
      [
        [-50, -3, -50],
        [50, -2, 50],
      ],
      {},
      { surfaceVelocity: vec(0, 0, 2) },
    );
    platform.velocity.x = 2;
    run(world, 80, () => expect(player.position.x).toBeLessThan(0.701));
    run(world, 120);
    expectVector(player.velocity, vec(0, 0, 2), 1e-3);
  });

  test.each([1, 40])('a thin wall at %f m/s shoves it along, and a lift picks it up', (speed) => {
    const { world, player } = onFloor();
    const wall = addBox(
      world,
      [
        [-1.02, 0, -2],
        [-1, 3, 2],
      ],
      { type: 'kinematic', velocity: vec(speed) },
    );
    run(world, 60, () => expect(player.position.x - wall.position.x).toBeGreaterThan(0.305));
    expectNear(player.position.x, speed - 0.7, 0.005);
    world.removeBody(wall);
    const position = player.position.clone().setY(-0.5);
    const lift = addBox(world, DECK, { type: 'kinematic', position, velocity: vec(0, speed) });
    run(world, 60);
    expect(player.ground?.body).toBe(lift);
    expectNear(player.position.y, speed - 0.4, 0.005);
  });

  test.each([
    [0, 15],
    [0, -15],
    [25, 0],
  ])('it walks and jumps in a cabin of separate bodies at (%f, %f) m/s', (x, y) => {
    const { world, platform, player, foothold } = onPlatform();
    const ceiling = addBox(
      world,
      [
        [-2, 2.2, -2],
        [2, 2.3, 2],
      ],
      { type: 'kinematic' },
    );
    const wall = addBox(
      world,
      [
        [2, 0, -2],
        [2.1, 2.2, 2],
      ],
      { type: 'kinematic' },
    );
    for (const part of [platform, ceiling, wall]) part.velocity.set(x, y, 0);
    player.walk(vec(3));
    run(world, 60);
    player.jump();
    run(world, 60, () => expect(foothold().y).toBeLessThan(0.401));
    expectVector(foothold(), vec(1.7), 1e-3);
  });

  test('a press does not force it through the floor, and it can walk out', () => {
    const { world, player } = onFloor();
    const press = addBox(
      world,
      [
        [-1, 2, -1],
        [1, 3, 1],
      ],
      { type: 'kinematic', velocity: vec(0, -1) },
    );
    run(world, 24, () => expectVector(player.position, vec(), 0.004));
    press.velocity.y = 0;
    player.walk(vec(2));
    run(world, 60);
    expect(player.position.x).toBeGreaterThan(1.9);
    expectNear(player.position.y, 0, 1e-3);
  });
});

describe('dynamic bodies', () => {
  const CRATE: Span = [
    [1, 0, -0.5],
    [2, 0.6, 0.5],
  ];

  test('it pushes a crate along, but neither a heavy one nor through a wall', () => {
    for (const [mass, wall, reached, tolerance] of [
      [20, 50, 5.8, 0.2],
      [500, 50, 0.7, 0.01],
      [20, 3, 1.7, 0.01],
    ]) {
      const { world, player } = onFloor();
      const crate = addBox(world, CRATE, { mass });
      addBox(world, [
        [wall, 0, -5],
        [wall + 0.05, 3, 5],
      ]);
      player.walk(vec(2));
      run(world, 180);
      expectNear(player.position.x, reached, tolerance);
      expectNear(crate.position.x - player.position.x, 0.8, 0.04);
    }
  });

  test('it kicks a ball, and steps onto a pallet', () => {
    const { world, player } = onFloor();
    const football = world.addBody(ball(0.11, { mass: 0.4, position: vec(1, 0.11) }));
    player.walk(vec(2));
    run(world, 60, () => expect(player.position.y).toBeLessThan(0.01));
    expect(football.position.x).toBeGreaterThan(2.1);
    const pallet = addBox(
      world,
      [
        [1, 0, 1],
        [3, 0.15, 3],
      ],
      { mass: 20 },
    );
    player.walk(vec(0, 0, 2));
    run(world, 60);
    expect(player.ground?.body).toBe(pallet);
    expectVector(pallet.position, vec(2, 0.075, 2), 0.01);
  });

  test('it pushes a whole row of light boxes, though the first alone needs far less force', () => {
    const { world, player } = onFloor();
    for (let x = 1; x < 9; x += 0.5)
      addBox(
        world,
        [
          [x, 0, -1],
          [x + 0.5, 0.5, 1],
        ],
        { mass: 1 },
      );
    player.walk(vec(0.5));
    run(world, 360);
    expect(player.position.x).toBeGreaterThan(2);
  });

  test.each([[0.1, 0.3, 3], ...[3, 8, 10, 20, 26, 36, 58].map((seed) => [0.25, 3, seed])])(
    'it wades through a heap of %f m cubes of %f kg, and flings none (seed %i)',
    (edge, mass, seed) => {
      const { world, player } = onFloor();
      const random = seeded(seed);
      const cubes = Array.from({ length: 100 }, (_, index) => {
        const position = vec(12 * random(), 1 + 0.3 * index, 8 * random() - 4)
          .multiplyScalar(edge)
          .add(vec(2));
        return world.addBody(cube(edge, { mass, position }));
      });
      run(world, 180);
      player.walk(vec(3));
      run(world, 240, () => expect(Math.max(...cubes.map(({ velocity }) => velocity.length()))).toBeLessThan(12));
      expect(player.position.x).toBeGreaterThan(6);
    },
  );

  test('it opens a door by walking into it', () => {
    const { world, player } = onFloor();
    const door = addBox(
      world,
      [
        [1, 0.05, -0.6],
        [1.05, 2, 0.5],
      ],
      { mass: 25 },
    );
    const hinge = world.addJoint(new HingeJoint({ bodyA: door, anchor: vec(1, 1, -0.6), axis: vec(0, 1) }));
    player.walk(vec(2));
    run(world, 75);
    expect(player.position.x).toBeGreaterThan(2.2);
    expect(hinge.angle).toBeGreaterThan(1);
  });

  test('it weighs on a spring as its mass would, and rides it down', () => {
    const world = makeWorld();
    const plate = addBox(world, DECK, { mass: 20, gravityScale: 0 });
    world.addJoint(new SliderJoint({ bodyA: plate, axis: vec(0, 1), motor: { stiffness: 4000, damping: 500 } }));
    const player = addCharacter(world, { mass: 80 });
    run(world, 300, () => expect(player.isGrounded).toBe(true));
    expectNear(player.position.y, (-80 * GRAVITY) / 4000, 0.002);
  });

  test('it stands quietly on a light box', () => {
    const { world, player } = onFloor({ position: vec(1.3, 0.7, 0.2) });
    const box = addBox(world, CRATE, { mass: 1 });
    run(world, 300);
    expectVector(player.position, vec(1.3, 0.6, 0.2), 0.01);
    expectVector(box.position, vec(1.5, 0.3), 0.01);
  });

  test('a heavy body knocks it along and hardly slows, and a light one bounces off', () => {
    for (const mass of [1200, 1]) {
      const { world, player } = onFloor({ mass: 80 });
      const ram = world.addBody(ball(0.5, { mass, gravityScale: 0, position: vec(-2, 0.9), velocity: vec(10) }));
      run(world, 12);
      expectNear(ram.velocity.x, (10 * mass) / (mass + 80), 0.2);
      expectNear(player.velocity.x, (10 * mass) / (mass + 80), 0.3);
    }
  });

  test('it lets a crate that it stands beside fall asleep', () => {
    const { world } = onFloor({ position: vec(0.7) });
    const crate = addBox(world, CRATE, { mass: 20 });
    run(world, 60);
    expect(crate.isSleeping).toBe(true);
  });
});

test('two characters stop each other', () => {
  const { world, player } = onFloor();
  const other = addCharacter(world, { position: vec(2.03) });
  player.walk(vec(3));
  other.walk(vec(-2));
  run(world, 30);
  const met = player.position.clone();
  run(world, 60, () => expectNear(other.position.x - player.position.x, 0.6, 0.005));
  expectVector(player.position, met, 0.005);
});

test('a sensor notices it once, and does not slow it', () => {
  const { world, player } = onFloor();
  addBox(
    world,
    [
      [1, 0, -1],
      [2, 2, 1],
    ],
    {},
    { sensor: true },
  );
  const steps: number[] = [];
  for (const name of ['sensorEnter', 'sensorExit'] as const) {
    world.on(name, ({ body }) => body === player.body && steps.push(world.stepCount));
  }
  player.walk(vec(2));
  run(world, 120, () => expectVector(player.velocity, vec(2), 1e-3));
  expect(steps).toHaveLength(2);
  expectNear(steps[1] - steps[0], 48, 1);
});

test('crouching sends nothing to a sensor that it stays in, and ducks under one at head height', () => {
  const { world, player } = onFloor();
  const [room, beam] = [0, 1.5].map((low) => {
    const span: Span = [
      [-1, low, -1],
      [1, 2, 1],
    ];
    return addBox(world, span, {}, { sensor: true });
  });
  run(world, 1);
  const heard: string[] = [];
  for (const name of ['sensorEnter', 'sensorExit'] as const) {
    world.on(name, ({ sensorBody }) => heard.push(`${name} ${sensorBody === beam ? 'beam' : 'room'}`));
  }
  for (const down of [true, false]) {
    player.crouch(down);
    run(world, 5);
    expectNear(player.body.getBounds().max.y, down ? 1.08 : 1.8, 0.02);
  }
  expect(heard).toEqual(['sensorExit beam', 'sensorEnter beam']);
  expect(world.inSensor(room.colliders[0])).toHaveLength(1);
});

test('it walks through what shares its negative groupIndex', () => {
  const { world, player } = onFloor();
  const wall: Span = [
    [1, 0, -1],
    [2, 2, 1],
  ];
  addBox(world, wall, {}, { groupIndex: -1 });
  player.body.colliders[0].groupIndex = -1;
  player.walk(vec(2));
  run(world, 90);
  expectNear(player.position.x, 3, 0.01);
});

test('with the world, a saved state replays a walk over crates and a lift to the bit', () => {
  const { world, player } = onFloor();
  addBox(
    world,
    [
      [1, 0, -1],
      [2, 0.2, 1],
    ],
    { mass: 30 },
  );
  addBox(
    world,
    [
      [3, 0, -0.3],
      [3.5, 1, 0.5],
    ],
    { mass: 10 },
  );
  addBox(
    world,
    [
      [5, -1, -2],
      [9, -0.3, 2],
    ],
    { type: 'kinematic', velocity: vec(0, 0.2) },
  );
  player.walk(vec(2));
  run(world, 40);
  const [whole, own] = [world.saveState(), player.saveState()];
  const play = () => {
    run(world, 20);
    player.jump(3);
    player.crouch();
    run(world, 160);
    player.walk(vec(0, 0, 1));
    return [world.stateHash(), ...player.position];
  };
  const first = play();
  world.restoreState(whole);
  player.restoreState(own);
  expect(play()).toEqual(first);
});
