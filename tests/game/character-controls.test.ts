import { Body, DistanceJoint, FixedJoint, PhysicsError, SphereCollider } from 'clatter';
import { CharacterController } from 'clatter/game';
import { describe, expect, test } from 'vitest';
import {
  addFloor,
  addStatic,
  ball,
  cube,
  expectNear,
  expectVector,
  GRAVITY,
  makeWorld,
  run,
  vec,
} from '../api/support.js';
import { addBox, addCharacter, addRamp, BUILDERS, onFloor, seeded } from './course.js';

describe('velocity', () => {
  test('ends a fall when its vertical part is zeroed, and leaves the walk alone', () => {
    const { world, player } = onFloor({ position: vec(0, 100) });
    player.walk(vec(2));
    run(world, 60);
    player.velocity.y = 0;
    run(world, 1);
    expectVector(player.velocity, vec(2, -GRAVITY / 60), 1e-4);
  });

  test('is no jump when it is scaled, or copied to another, at any moment of a step up', () => {
    for (let moment = 5; moment < 16; moment++) {
      const { world, player } = onFloor();
      addBox(world, [
        [1, 0, -20],
        [20, 0.28, 20],
      ]);
      const remote = addCharacter(world, { position: vec(0, 0, 9) });
      player.walk(vec(5));
      run(world, moment);
      remote.walk(vec(5));
      remote.position.copy(player.position).setZ(9);
      remote.velocity = player.velocity;
      player.velocity.multiplyScalar(0.99);
      run(world, 30, () =>
        expect(Math.max(player.position.y, remote.position.y), `moment ${moment}`).toBeLessThan(0.29),
      );
    }
  });

  test('holds from the first step of a wall jump, though it still walks at the wall', () => {
    const { world, player } = onFloor();
    addBox(world, [
      [0.3, 0, -20],
      [1, 20, 20],
    ]);
    player.walk(vec(8));
    player.jump();
    run(world, 20);
    player.velocity.set(-4, 5, 0);
    run(world, 3, () => expectNear(player.velocity.x, -4, 1e-3));
  });

  test('with the position, resumes any jump exactly', () => {
    const random = seeded(1);
    for (let round = 0; round < 40; round++) {
      const [first, second] = [onFloor(), onFloor({ position: vec(5, round % 2 ? 0 : 30) })];
      const wish = vec(6 * random() - 3, 0, 6 * random() - 3);
      for (const { player } of [first, second]) player.walk(wish);
      first.player.launch(vec(4 * random(), 4 + 3 * random()));
      run(first.world, 1 + Math.floor(45 * random()));
      second.player.position.copy(first.player.position);
      second.player.velocity = first.player.velocity;
      for (let step = 0; step < 100; step++) {
        for (const { world } of [first, second]) world.fixedStep();
        expectVector(second.player.position, first.player.position, 1e-4);
      }
    }
  });

  test.each([0, 30])('is a dash on ground of %i°, which skids to a halt at 10 m/s²', (degrees) => {
    const world = makeWorld();
    addRamp(world, degrees);
    const angle = (degrees * Math.PI) / 180;
    const player = addCharacter(world, { position: vec(21, 20 * Math.tan(angle) + 0.3 / Math.cos(angle) - 0.3) });
    player.velocity.set(-10, 0, 0);
    run(world, 70, () => expect(player.isGrounded).toBe(true));
    expectNear(player.position.x, 21 - 5, 0.1);
  });

  test('makes a wall jump, away from the wall that it has hit', () => {
    const { world, player } = onFloor();
    addBox(world, [
      [1, 0, -5],
      [2, 9, 5],
    ]);
    player.walk(vec(3));
    player.jump();
    run(world, 20);
    const [{ normal }] = player.hits;
    player.walk(vec());
    player.velocity.copy(normal).multiplyScalar(4).setY(5);
    run(world, 1);
    expectVector(player.velocity, vec(-4, 5 - GRAVITY / 60), 1e-3);
  });

  test('that is written before a launch is added to', () => {
    const { world, player } = onFloor({ position: vec(0, 100) });
    player.velocity.set(1, 0, 0);
    player.launch(vec(2, 3));
    run(world, 1);
    expectVector(player.velocity, vec(3, 3 - GRAVITY / 120), 1e-4);
  });
});

describe('an impulse', () => {
  test('changes its velocity at once by J / m, on top of its walk', () => {
    const { world, player } = onFloor({ mass: 50, position: vec(0, 100) });
    player.walk(vec(0, 0, 1));
    run(world, 10);
    const before = player.velocity.clone();
    player.applyImpulse(vec(100, 50));
    expectVector(player.velocity, before.add(vec(2, 1)), 1e-9);
    run(world, 1);
    expectVector(player.velocity, before.add(vec(0, -GRAVITY / 60)), 1e-4);
  });

  test.each([0, 0.1, 3])('that lifts it at %f m/s carries it through its flight, and then a skid', (rise) => {
    const { world, player } = onFloor({ mass: 80 });
    player.applyImpulse(vec(6, rise).multiplyScalar(80));
    run(world, 120);
    expectNear(player.position.x, (6 * 2 * rise) / GRAVITY + 36 / 20, 0.12);
  });

  test('of an explosion throws it as it would a capsule of that mass', () => {
    const world = makeWorld({ gravity: vec() });
    const player = world.use(new CharacterController({ position: vec(2), mass: 80 }));
    const dummy = world.addBody(new Body({ position: vec(-2), mass: 80, colliders: [player.body.colliders[0]] }));
    world.explode(vec(0, 0.9), { radius: 5, impulsePerArea: 400 });
    run(world, 5);
    expectNear(player.velocity.x, (400 * (1.2 * 0.6 + Math.PI * 0.09)) / 80, 0.1);
    expectNear(player.velocity.x, -dummy.velocity.x, 1e-3);
  });

  test('that is absurd is refused, and changes nothing', () => {
    const { world, player } = onFloor();
    expect(() => player.applyImpulse(vec(1e9))).toThrow(/applyImpulse: impulse must be no more than/);
    expect(() => (player.velocity = vec(NaN))).toThrow(/CharacterController.velocity/);
    expect(() => world.explode(vec(1), { radius: 5, impulsePerArea: 1e12 })).toThrow(RangeError);
    run(world, 5);
    expectVector(player.position, vec(), 1e-4);
  });
});

describe('up', () => {
  test('takes it right round a planet, on the ground all the way', () => {
    const world = makeWorld();
    addStatic(world, new SphereCollider({ radius: 10 }));
    const player = addCharacter(world, { position: vec(0, 10) });
    player.walk(vec(2 * Math.PI));
    run(world, 600, () => {
      player.up.copy(player.position).normalize();
      player.body.gravity = player.up.clone().multiplyScalar(-GRAVITY);
      expect(player.isGrounded).toBe(true);
      expectNear(player.position.length(), 10, 0.005);
      expect(player.body.directionToWorld(vec(0, 1)).angleTo(player.up)).toBeLessThan(0.02);
    });
    expectVector(player.position, vec(0, 10), 0.3);
  });

  test('that is flipped puts it on the ceiling, and not through the floor', () => {
    const { world, player } = onFloor();
    addBox(world, [
      [-5, 4, -5],
      [5, 5, 5],
    ]);
    player.up = vec(0, -3);
    player.body.gravityScale = -1;
    run(world, 90, () => expect(player.body.getBounds().min.y).toBeGreaterThan(-0.005));
    expectVector(player.position, vec(0, 4), 1e-3);
    expect([player.isGrounded, player.up.y]).toEqual([true, -1]);
  });

  test('is saved with its state, and may not be zero', () => {
    const { world, player } = onFloor();
    const saved = player.saveState();
    player.up = vec(1, 1);
    run(world, 1);
    player.restoreState(saved);
    expect(() => (player.up = vec())).toThrow(PhysicsError);
    expect(() => player.up.set(NaN, 0, 0)).toThrow(/CharacterController.up/);
    player.up.set(0, 0, 0);
    run(world, 1);
    expectVector(player.up, vec(0, 1), 0);
  });
});

describe.each(Object.entries(BUILDERS))('among %s, hits', (_, build) => {
  const normals = (player) =>
    player.hits.map(({ normal }) =>
      normal
        .toArray()
        .map((part) => Math.round(part) + 0)
        .join(),
    );

  test('list the ground, and a wall only while it goes against it', () => {
    const { world, player } = onFloor();
    build(world, [
      [
        [1, 0, -9],
        [2, 3, 9],
      ],
    ]);
    player.walk(vec(2, 0, 1));
    run(world, 40);
    expect(normals(player).sort()).toEqual(['-1,0,0', '0,1,0']);
    const wall = player.hits.find(({ normal }) => normal.x < -0.5);
    expectNear(wall.point.x, 1, 1e-4);
    expect(wall.collider).toBe(wall.body.colliders[0]);
    expect(wall.faceIndex !== undefined).toBe(wall.collider.shape === 'mesh');
    player.walk(vec(0, 0, 1));
    run(world, 1);
    expect(normals(player)).toEqual(['0,1,0']);
  });

  test('list a ceiling in the one step that it ends a jump', () => {
    const { world, player } = onFloor();
    build(world, [
      [
        [-2, 2.2, -2],
        [2, 2.3, 2],
      ],
    ]);
    player.jump();
    const met = [];
    run(world, 15, () => met.push(...normals(player)));
    expect(met).toEqual(['0,-1,0']);
  });
});

test('it can jump straight after a teleport on to the ground, and not after one into the air', () => {
  const { player } = onFloor();
  player.teleport(vec(3, 0, 3));
  expect(player.jump()).toBe(true);
  player.teleport(vec(3, 0.1, 3));
  expect(player.jump()).toBe(false);
});

test('it obeys setCollisionsBetween, also for what it stands on, and leaves the choice as it was', () => {
  const { world, player } = onFloor({ position: vec(0, 0.3) });
  const step = addBox(
    world,
    [
      [-1, 0, -1],
      [1, 0.2, 1],
    ],
    { mass: 10 },
  );
  const wall = addBox(world, [
    [2, 0, -1],
    [3, 3, 1],
  ]);
  run(world, 30);
  expect(player.ground.body).toBe(step);
  for (const body of [step, wall]) world.setCollisionsBetween(body, player.body, false);
  run(world, 30);
  player.walk(vec(2));
  run(world, 120);
  expectVector(player.position, vec(4), 1e-3);
  expectVector(step.position, vec(0, 0.1), 1e-3);
});

describe('a rope', () => {
  function swing(options = {}) {
    const world = makeWorld();
    const player = world.use(new CharacterController({ position: vec(5 * Math.sin(1), -5 * Math.cos(1)), mass: 80 }));
    const rope = world.addJoint(new DistanceJoint({ bodyA: player.body, anchorB: vec(), slack: true, ...options }));
    return { world, player, rope };
  }

  test.each([true, false])('swings it as a pendulum that keeps its height (slack: %s)', (slack) => {
    const { world, player } = swing({ slack });
    run(world, 1200, () => expectNear(player.position.length(), 5, 1e-3));
    let highest = -5;
    run(world, 150, () => (highest = Math.max(highest, player.position.y)));
    expectNear(highest, -5 * Math.cos(1), 0.02);
  });

  test('stops a walk at its end, with the feet on the ground, and nothing pulls it back', () => {
    const { world, player } = onFloor();
    const post = addBox(world, [
      [-0.1, 2.9, -0.1],
      [0.1, 3.1, 0.1],
    ]);
    world.addJoint(new DistanceJoint({ bodyA: player.body, bodyB: post, slack: true, length: 5 }));
    player.walk(vec(3));
    run(world, 120, () => expect(player.isGrounded).toBe(true));
    player.walk(vec());
    run(world, 30);
    expectVector(player.position, vec(4), 0.01);
  });

  test('that is reeled in lifts it off the ground at that speed', () => {
    const { world, player } = onFloor();
    const rope = world.addJoint(new DistanceJoint({ bodyA: player.body, anchorB: vec(0, 20), slack: true }));
    run(world, 60, () => (rope.length -= 0.1));
    expectNear(player.position.y, 5.9, 0.01);
    world.removeJoint(rope);
    run(world, 1);
    expectNear(player.velocity.y, 6, 0.3);
  });

  test('that is a spring lets it hang by its weight over the stiffness', () => {
    const world = makeWorld();
    const player = world.use(new CharacterController({ position: vec(0, -5), mass: 80 }));
    world.addJoint(new DistanceJoint({ bodyA: player.body, anchorB: vec(), compliance: 1 / 800, damping: 4 }));
    run(world, 600);
    expectNear(player.position.y, -5 - (80 * GRAVITY) / 800, 0.05);
  });

  test('from a heavy body that flies puts its weight on that body', () => {
    const world = makeWorld();
    const player = world.use(new CharacterController({ position: vec(0, -5), mass: 80 }));
    const helicopter = world.addBody(cube(1, { mass: 720, canSleep: false }));
    world.addJoint(new DistanceJoint({ bodyA: player.body, bodyB: helicopter, slack: true }));
    const fly = (steps) => {
      for (let step = 0; step < steps; step++) {
        helicopter.applyForce(vec(0, 800 * (GRAVITY + 1)));
        world.fixedStep();
      }
    };
    fly(60);
    const before = helicopter.velocity.y;
    fly(60);
    expectNear(helicopter.velocity.y - before, 1, 0.05);
    expectNear(helicopter.position.y - player.position.y, 5, 0.02);
  });

  test('of light links holds it up', () => {
    const world = makeWorld();
    const player = world.use(new CharacterController({ position: vec(0, -5), mass: 80 }));
    let above;
    for (let link = 0; link <= 6; link++) {
      const body = link < 6 ? world.addBody(ball(0.05, { position: vec(0, -0.5 - 0.5 * link), mass: 1 })) : player.body;
      world.addJoint(
        new DistanceJoint({ bodyA: body, bodyB: above, anchorA: vec(0, link < 6 ? 0 : 1.5), slack: true }),
      );
      above = body;
    }
    run(world, 600, () => expectNear(player.position.y, -5, 0.02));
    player.applyImpulse(vec(240));
    run(world, 600, () => expectNear(player.position.clone().add(vec(0, 1.5)).length(), 3.5, 0.03));
  });

  test('has its weight for a tension, none while it is slack, and breaks under too much', () => {
    const world = makeWorld();
    const player = world.use(new CharacterController({ position: vec(0, -5), mass: 80 }));
    const rope = world.addJoint(new DistanceJoint({ bodyA: player.body, slack: true, breakForce: 2000 }));
    const broken = [];
    world.on('jointBreak', ({ joint }) => broken.push(joint));
    run(world, 10);
    expectNear(rope.tension, 80 * GRAVITY, 1);
    player.launch(vec(0, 3));
    run(world, 5);
    expect([rope.tension, broken]).toEqual([0, []]);
    run(world, 60);
    expect(broken).toEqual([rope]);
    expect(player.position.y).toBeLessThan(-5.1);
  });
});

test.each([1, 20])('a crate of %i kg that is jointed in front of it is carried, and blocks nothing', (mass) => {
  const { world, player } = onFloor();
  const crate = world.addBody(cube(0.5, { mass, position: vec(0.56, 1) }));
  world.addJoint(new FixedJoint({ bodyA: player.body, bodyB: crate }));
  player.walk(vec(2));
  run(world, 120, () => expect(player.isGrounded).toBe(true));
  expectNear(player.position.x, 4, 0.05);
  expectVector(crate.position.clone().sub(player.position), vec(0.56, 1), 0.01);
  player.jump(4);
  run(world, 30);
  expect(player.position.y).toBeGreaterThan(0.3);
});

describe('a crowd', () => {
  const nearest = (all) =>
    Math.min(...all.flatMap((a, count) => all.slice(0, count).map((b) => a.position.distanceTo(b.position))));

  test.each([2, 3, 8, 30])('of %i that starts at one point steps apart, and stands', (count) => {
    const world = makeWorld();
    addFloor(world);
    const all = Array.from({ length: count }, () => world.use(new CharacterController()));
    run(world, 300, () => all.forEach(({ velocity }) => expect(velocity.length()).toBeLessThan(3.1)));
    expect(nearest(all)).toBeGreaterThan(0.595);
    for (const { position, velocity, isGrounded } of all) {
      expect(position.length()).toBeLessThan(0.45 * Math.sqrt(count));
      expect([isGrounded, velocity.length()]).toEqual([true, 0]);
    }
  });

  test.each([1, 2, 3, 4, 5, 6])('jostles through a door, and nobody is squeezed into another (seed %i)', (seed) => {
    const random = seeded(seed);
    const [door, speed] = [0.65 + 0.8 * random(), 1 + 4 * random()];
    const world = makeWorld();
    addFloor(world);
    BUILDERS[seed % 2 ? 'mesh' : 'boxes'](world, [
      [
        [0, 0, door / 2],
        [0.2, 3, 20],
      ],
      [
        [0, 0, -20],
        [0.2, 3, -door / 2],
      ],
    ]);
    const all = Array.from({ length: 40 }, (_, index) => {
      const position = vec(-1 - 0.8 * Math.floor(index / 8), 0, 0.8 * (index % 8) - 2.8 + (seed > 1) * 0.1 * random());
      return world.use(new CharacterController({ position }));
    });
    // It has jammed if nobody gets through in the time that it takes to walk 15 m.
    for (let [waiting, since] = [all.length, 0]; waiting > 0; since++) {
      for (const each of all)
        each.walk(each.position.x > 0 ? vec(speed) : vec(0.3).sub(each.position).setLength(speed));
      world.fixedStep();
      expect(nearest(all)).toBeGreaterThan(0.55);
      expect((since * speed) / 60, `${waiting} are waiting`).toBeLessThan(15);
      const left = all.filter(({ position }) => position.x < 1).length;
      if (left < waiting) [waiting, since] = [left, 0];
    }
  });

  test('does not move one who stands in its way', () => {
    const { world, player } = onFloor();
    const other = addCharacter(world, { position: vec(-2) });
    other.walk(vec(5));
    run(world, 90);
    expectVector(player.position, vec(), 0.003);
    expect(other.hits.some(({ body }) => body === player.body)).toBe(true);
  });
});

test('its time is counted in the stats', () => {
  const { world } = onFloor();
  const { total, characters, ...stages } = world.stats.time;
  expect(characters).toBeGreaterThan(0);
  expectNear(
    total,
    Object.values(stages).reduce((sum, time) => sum + time, characters),
    1e-9,
  );
});
