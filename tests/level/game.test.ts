// The rules of the level example, played with no browser.
import * as THREE from 'three';
import { beforeEach, describe, expect, test } from 'vitest';
import { find, findAll } from '../../examples/level/nodes.js';
import { OBJECTIVES } from '../../examples/level/objectives.js';
import { loadGame } from './play.js';

const { game, hold, until, walkTo, jumpTo, driveTo } = await loadGame();
const { world, level, car, walker } = game;
const bodyOf = (name) => world.bodyOf(find(level, name));
const turn = (x, y, z) => new THREE.Quaternion().setFromEuler(new THREE.Euler(x, y, z, 'YXZ'));
/** Numbers from -1 to 1 that are spread evenly over the runs. */
const spread = (run, rate) => 2 * ((run * rate) % 1) - 1;

let events = [];
for (const type of ['star', 'splash', 'recover', 'switch', 'finish']) {
  game.addEventListener(type, () => events.push(type));
}

function restart() {
  game.restart();
  events = [];
}
beforeEach(restart);

/** Each part of the way, which meets one objective. */
const LEGS = [
  () => walkTo(0, 1.5),
  () => {
    walkTo(0.4, -6);
    walkTo(0, -12);
    walkTo(0, -14.5);
    walkTo(0, -18, { crouch: true });
    walkTo(0, -22);
  },
  () => {
    jumpTo(-0.6, -27.5);
    jumpTo(0.8, -32.3);
    jumpTo(5.3, -32.8);
    jumpTo(0.8, -32.3);
    jumpTo(-0.4, -36.8);
    jumpTo(0, -41.5);
  },
  () => {
    const ferry = bodyOf('ferry').position;
    walkTo(0, -45.3);
    until(() => ferry.z < -49);
    until(() => ferry.z > -48.2);
    walkTo(0, -48);
    until(() => game.subject.position.z < -49.5);
    hold({ jump: true });
    until(() => ferry.z < -53.8 && walker.character.isGrounded);
    walkTo(0, -61);
  },
  () => {
    walkTo(5.5, -62);
    walkTo(5.5, -68);
  },
  () => {
    walkTo(4.4, -72.6);
    walkTo(2, -70.5);
    hold({ use: true });
  },
  () => {
    hold({}, 60);
    driveTo(0, -98);
  },
  () => driveTo(0, -144),
  () => {
    driveTo(0, -160);
    driveTo(2.2, -171);
    driveTo(11, -184.5);
  },
];

const playThrough = () => LEGS.forEach((leg) => leg());

/** Skips to the driver's seat, with the car at rest on the causeway. */
function startOnCauseway(x = 0, z = -95, yaw = 0) {
  walker.teleport({ x: 2, y: 0, z: -70 });
  hold({ use: true });
  car.place({ x, y: 0.55, z }, Math.PI + yaw);
  hold({}, 2);
}

describe('a whole game', () => {
  test('meets each objective in turn, and ends at the bell', () => {
    for (const [index, leg] of LEGS.entries()) {
      expect(game.objective).toBe(OBJECTIVES[index]);
      leg();
    }
    expect(game.objective).toBeUndefined();
    expect(game.progress.falls).toBe(0);
    expect(game.progress.collected.size).toBe(game.stars.length - 2);
    expect(game.progress.time).toBeCloseTo(world.time, 3);

    const { time } = game.progress;
    hold({ ahead: 1 }, 300);
    expect(game.progress.time).toBe(time);
    expect(car.vehicle.speed).toBeCloseTo(0, 1);
    expect(car.body.position.z).toBeLessThan(-180);
    expect(events.filter((type) => type === 'finish')).toHaveLength(1);
  });

  test('plays the same after a restart', () => {
    playThrough();
    const first = { time: game.progress.time, events, place: car.body.position.toArray() };
    restart();
    expect(game.progress).toMatchObject({ objective: 0, time: 0, isDriving: false, collected: new Set() });
    playThrough();
    expect({ time: game.progress.time, events, place: car.body.position.toArray() }).toEqual(first);
  });

  test('waits, at rest, for the first move', () => {
    hold({}, 240);
    expect(game.progress.time).toBe(0);
    expect(events).toEqual([]);
    expect(world.bodies.filter((body) => body.isDynamic && !body.isSleeping).map(({ object }) => object.name)).toEqual(
      [],
    );
  });

  test('can be won on foot, though not by a prop', () => {
    bodyOf('bell').applyImpulse({ x: 200, y: 0, z: -300 }, { x: 10, y: 1, z: -183 });
    hold({}, 60);
    expect(game.objective).toBeDefined();
    restart();
    walker.teleport({ x: 7, y: 0, z: -179 });
    hold({ ahead: 1, bearing: -0.64 }, 120);
    expect(game.objective).toBeUndefined();
  });

  test('has no star out of reach', () => {
    walker.teleport({ x: -3.8, y: 0, z: 3 });
    hold({ ahead: 1, jump: true }, 30);
    hold({ jump: true }, 120);
    expect(game.progress.collected.size).toBe(1);
    walker.teleport({ x: -8, y: 0, z: -166 });
    walkTo(-11, -166);
    expect(game.progress.collected.size).toBe(2);
  });
});

describe('on foot', () => {
  test('the gate gives way, and swings shut', () => {
    const yaw = () => 2 * Math.asin(Math.abs(bodyOf('gate').quaternion.y));
    walkTo(0, 3);
    expect(yaw()).toBeGreaterThan(0.8);
    walkTo(0, 0);
    hold({}, 300);
    expect(yaw()).toBeLessThan(0.1);
  });

  test('only crouching passes the log', () => {
    for (const [keys, passes] of [
      [{}, false],
      [{ jump: true }, false],
      [{ crouch: true }, true],
    ]) {
      walker.teleport({ x: 0, y: 0.03, z: -13 });
      hold({ ahead: 1, ...keys }, 150);
      expect(game.subject.position.z < -16, JSON.stringify(keys)).toBe(passes);
    }
  });

  test('a jump works just past an edge, and only once', () => {
    walker.teleport({ x: 0, y: 0.03, z: -14 });
    hold({}, 2);
    until(
      () => !walker.character.isGrounded,
      () => ({ left: 1 }),
    );
    hold({ jump: true }, 2);
    expect(walker.character.velocity.y).toBeGreaterThan(6);
    hold({ jump: true }, 24);
    expect(walker.character.velocity.y).toBeLessThan(0);
  });

  test('the car is entered only from beside it, and left only when it is slow', () => {
    hold({ use: true });
    expect(game.progress.isDriving).toBe(false);
    startOnCauseway();
    hold({ ahead: 1 }, 60);
    hold({ use: true });
    expect(game.progress.isDriving).toBe(true);
    hold({ jump: true }, 60);
    hold({ use: true });
    hold({ left: 1 }, 50);
    expect(game.subject).toBe(walker.character.body);
    expect(game.subject.position.y).toBeCloseTo(0, 2);
  });
});

describe('props', () => {
  test('are concave: oranges lie in the bowl, and lifebuoys stay on their post', () => {
    hold({}, 60);
    const [lifebuoy, bowl] = [bodyOf('lifebuoy'), bodyOf('bowl')];
    lifebuoy.applyImpulse({ x: 12, y: 0, z: 0 });
    hold({}, 120);
    expect(lifebuoy.position.distanceTo(bodyOf('post').position)).toBeLessThan(0.4);
    const heights = findAll(level, 'orange').map((orange) => world.bodyOf(orange).position.y - bowl.position.y);
    expect(Math.min(...heights)).toBeGreaterThan(0.1);
    expect(Math.max(...heights)).toBeLessThan(0.26);
  });

  test('all come back from the sea', () => {
    const props = world.bodies.filter((body) => body.isDynamic && !['gate', 'bell', 'car'].includes(body.object.name));
    const homes = props.map(({ position }) => position.clone());
    for (const { position } of props) position.x += 60;
    hold({}, 300);
    expect(events.length).toBeGreaterThanOrEqual(props.length);
    for (const [index, { position, object }] of props.entries()) {
      expect(position.distanceTo(homes[index]), object.name).toBeLessThan(20);
    }
  });
});

describe('after a fall', () => {
  test('the player comes back to the last checkpoint', () => {
    const fall = () => {
      const { falls } = game.progress;
      until(
        () => game.progress.falls > falls,
        () => ({ left: -1 }),
      );
      hold({}, 60);
      return game.subject.position.toArray();
    };
    expect(fall()).toEqual([0, 0, 8].map((value) => expect.closeTo(value, 2)));
    LEGS[0]();
    LEGS[1]();
    expect(fall()).toEqual([0, 0, -21.5].map((value) => expect.closeTo(value, 2)));
  });

  test('the car comes back, whether it missed the bridge or was too slow for the ramp', () => {
    walker.teleport({ x: 2, y: 0, z: -70 });
    hold({ use: true });
    until(
      () => game.progress.falls === 1,
      () => ({ ahead: 1 }),
    );
    expect(car.body.position.z).toBeCloseTo(-70);

    car.place({ x: 0, y: 0.55, z: -95 }, Math.PI);
    until(
      () => game.progress.falls === 2,
      () => ({ ahead: Number(car.vehicle.speed < 5) }),
    );
    expect(car.body.position.z).toBeCloseTo(-95);
    LEGS.slice(-2).forEach((leg) => leg());
    expect(game.objective).toBeUndefined();
  });

  test('a player who walks over the bridge comes back to where the car is', () => {
    LEGS.slice(0, 5).forEach((leg) => leg());
    walkTo(2, -76);
    hold({}, 120);
    walkTo(0, -80);
    walkTo(0, -98);
    expect(game.objective.target).toBe('car');
    until(
      () => game.progress.falls === 1,
      () => ({ left: 1, ahead: 1 }),
    );
    expect(game.subject.position.z).toBeCloseTo(-61);
  });

  test('an empty car comes back without counting against the player', () => {
    car.body.position.x += 30;
    hold({}, 180);
    expect(car.body.position.distanceTo({ x: 0, y: 0.55, z: -70 })).toBeLessThan(0.2);
    expect(game.progress.falls).toBe(0);
  });
});

describe('the car', () => {
  test('stays on its wheels over the ramp and through the barrels', () => {
    for (let run = 0; run < 40; run++) {
      restart();
      startOnCauseway(1.2 * spread(run, 0.618), -95 + spread(run, 0.377), 0.015 * spread(run, 0.755));
      // Each run stays on the road, lifts off the throttle at another moment, and keeps its foot down after the barrels.
      hold({ ahead: 1 }, 30 + 3 * run);
      hold({}, run % 13);
      let isOverturned = false;
      until(
        () => (isOverturned ||= car.isOverturned) || car.body.position.z < -188,
        () => ({ ahead: 1 }),
      );
      const scattered = findAll(level, 'barrel').filter((barrel) => world.bodyOf(barrel).position.z < -154);
      expect({ run, isOverturned, falls: game.progress.falls }).toEqual({ run, isOverturned: false, falls: 0 });
      expect(scattered.length).toBeGreaterThan(3);
    }
  });

  test('is righted where it lies on its roof', () => {
    startOnCauseway();
    car.body.setPose({ x: 1, y: 1, z: -110 }, turn(0, 2, Math.PI));
    hold({}, 200);
    expect(events).toEqual(['recover']);
    expect(car.body.position.distanceTo({ x: 1, y: 0.55, z: -110 })).toBeLessThan(0.5);
    expect(car.heading).toBeCloseTo(2, 1);
    expect(car.vehicle.wheels.every(({ ground }) => ground)).toBe(true);
  });

  test('goes back to the checkpoint if it is overturned at the very edge', () => {
    startOnCauseway();
    car.body.setPose({ x: 8.1, y: 0.5, z: -105 }, turn(0, 0, Math.PI));
    hold({}, 200);
    expect(events).toEqual(['recover']);
    expect(car.body.position.distanceTo({ x: 0, y: 0.55, z: -95 })).toBeLessThan(0.5);
  });

  test('goes back to the checkpoint if it spins its wheels on top of something', () => {
    startOnCauseway();
    car.body.setPose({ x: 4, y: 2.2, z: 0.5 }, turn(0, 0, 0));
    car.body.locks = { angularX: true, angularZ: true };
    hold({ ahead: 1 }, 110);
    expect(events).toEqual(['recover']);
    expect(car.body.position.z).toBeCloseTo(-95, 0);
  });
});
