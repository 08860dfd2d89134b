import {
  Body,
  BoxCollider,
  FixedJoint,
  PhysicsError,
  SphereCollider,
  type Collider,
  type ContactEvent,
  type World,
} from 'clatter';
import { MathUtils } from 'three';
import { describe, expect, it } from 'vitest';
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
  weightless,
} from './support.js';

const NAMES = ['jointBreak', 'contactBegin', 'contactEnd', 'sensorEnter', 'sensorExit'] as const;

/** The name of every event from now on. */
function record(world: World) {
  const heard: string[] = [];
  for (const name of NAMES) world.on(name, () => heard.push(name));
  return heard;
}

const zoneOf = (size = vec(2, 2, 2)) => new BoxCollider({ size, sensor: true });
const moverOf = ({ bodyA, bodyB }: ContactEvent) => (bodyA.isDynamic ? bodyA : bodyB);

/** A crate that stands on the floor, inside a sensor. */
function crateInZone() {
  const world = makeWorld();
  const floor = addFloor(world);
  const zone = zoneOf();
  const zoneBody = addStatic(world, zone);
  const crate = world.addBody(cube(1, { position: vec(0, 0.5), mass: 10 }));
  return { world, floor, zone, zoneBody, crate };
}

describe('contacts', () => {
  it('carry the weight of what rests, from B toward A', () => {
    const { world, crate, floor } = crateInZone();
    run(world, 20);
    expect(world.contacts).toBe(world.contacts);
    expect(world.contacts).toHaveLength(4);
    const force = vec();
    for (const { bodyA, bodyB, colliderA, point, normal, depth, normalImpulse } of world.contacts) {
      expect(bodyB).toBe(bodyA === crate ? floor : crate);
      expect(colliderA).toBe(bodyA.colliders[0]);
      expectVector(vec(Math.abs(point.x), point.y, Math.abs(point.z)), vec(0.5, 0, 0.5), 0.01);
      expectNear(depth, 0, 0.005);
      force.addScaledVector(normal, ((bodyA === crate ? 1 : -1) * normalImpulse) / world.timestep);
    }
    expectVector(force, vec(0, 10 * GRAVITY), 0.1 * GRAVITY);
  });

  it('leave the list of the world with sleep, stay on the body, and go with its removal', () => {
    const { world, crate, floor } = crateInZone();
    run(world, 120);
    expect(world.contacts).toEqual([]);
    const impulse = crate.contacts.reduce((sum, { normalImpulse }) => sum + normalImpulse, 0);
    expectNear(impulse / world.timestep, 10 * GRAVITY, 0.1 * GRAVITY);
    crate.wakeUp();
    run(world, 1);
    expect(world.contacts).toHaveLength(4);
    world.removeBody(crate);
    expect([world.contacts, crate.contacts, floor.contacts]).toEqual([[], [], []]);
  });

  it.each([1, 1.02, 1.05])('give the speed and the impulse of a fall from %f m', (height) => {
    const world = makeWorld();
    addFloor(world);
    const falling = world.addBody(ball(0.1, { position: vec(0, height + 0.1), mass: 2 }));
    const begins: ContactEvent[] = [];
    world.on('contactBegin', (event) => begins.push(event));
    let impulse = 0;
    while (impulse === 0 || falling.velocity.y < -0.01) {
      world.fixedStep();
      for (const contact of world.contacts) impulse += contact.normalImpulse;
      expect(world.time).toBeLessThan(1);
    }
    const speed = Math.sqrt(2 * GRAVITY * height);
    expectNear(impulse, 2 * speed, 0.2 * speed);
    expect(begins).toHaveLength(1);
    expectNear(begins[0].speed, speed, GRAVITY * world.timestep);
    expectVector(begins[0].contacts[0].point, vec(), 0.05);
  });

  it('begin and end once for each bounce', () => {
    const world = makeWorld();
    addFloor(world);
    world.addBody(ball(0.1, { position: vec(0, 1.1) }, { restitution: 0.9 }));
    const heard = record(world);
    run(world, 100);
    expect(heard).toEqual(['contactBegin', 'contactEnd', 'contactBegin', 'contactEnd']);
  });

  it('begin for a bullet that is stopped within a step', () => {
    const world = weightless();
    addStatic(world, new BoxCollider({ size: vec(0.05, 4, 4) }), vec(10));
    world.addBody(ball(0.05, { velocity: vec(170) }, { restitution: 0.5 }));
    const speeds: number[] = [];
    world.on('contactBegin', ({ speed }) => speeds.push(speed));
    run(world, 20);
    expect(speeds).toEqual([expect.closeTo(170, 0)]);
  });

  it('do not begin for a near miss', () => {
    const world = weightless();
    addFloor(world);
    world.addBody(ball(0.1, { position: vec(0, 0.11), velocity: vec(5) }));
    const heard = record(world);
    run(world, 30, () => expect(world.contacts).toEqual([]));
    expect(heard).toEqual([]);
  });

  it('begin in the next step for a listener that comes late, even asleep', () => {
    const { world, crate } = crateInZone();
    run(world, 120);
    const points: number[] = [];
    for (let round = 0; round < 2; round++) {
      const stop = world.on('contactBegin', ({ contacts }) => points.push(contacts.length));
      run(world, 5);
      stop();
    }
    expect(points).toEqual([4, 4]);
    expect(crate.isSleeping).toBe(true);
  });
});

describe('a sensor', () => {
  it.each([2, 600])('notices what passes at %d m/s, and does not slow it', (speed) => {
    const world = weightless();
    const sensor = zoneOf(vec(1, 4, 4));
    const sensorBody = addStatic(world, sensor, vec(2));
    const body = world.addBody(ball(0.3, { velocity: vec(speed) }));
    const steps: number[] = [];
    for (const name of ['sensorEnter', 'sensorExit'] as const) {
      world.on(name, (event) => {
        const expected = { sensor, sensorBody, body, collider: body.colliders[0] };
        for (const [key, value] of Object.entries(expected)) expect(event[key]).toBe(value);
        steps.push(world.stepCount);
      });
    }
    run(world, 120);
    expect(steps).toHaveLength(2);
    expectNear(steps[1] - steps[0], (1.6 * 60) / speed, 1);
    expect(body.velocity.x).toBe(speed);
  });

  it('holds what sleeps in it, with nobody listening', () => {
    const { world, zone, crate } = crateInZone();
    expect(world.inSensor(zone)).toEqual([]);
    run(world, 120);
    expect(crate.isSleeping).toBe(true);
    expect(world.inSensor(zone).map(({ body, collider }) => [body === crate, collider.shape])).toEqual([[true, 'box']]);
    expect([world.inSensor(crate.colliders[0]), world.inSensor(zoneOf())]).toEqual([[], []]);
  });

  it('sweeps over a sleeping body without waking it', () => {
    const world = weightless();
    const sleeper = world.addBody(cube(1, { position: vec(5) }));
    world.addBody(new Body({ type: 'kinematic', colliders: [zoneOf()], velocity: vec(3) }));
    const heard = record(world);
    run(world, 60);
    run(world, 120, () => expect(sleeper.isSleeping).toBe(true));
    expect(heard).toEqual(['sensorEnter', 'sensorExit']);
  });

  it('follows a static body that is moved by hand, over a sleeper and away', () => {
    const { world, zone, zoneBody } = crateInZone();
    run(world, 120);
    for (const x of [9, 0, 1.6, 1.4]) {
      zoneBody.position.x = x;
      run(world, 1);
      expect(world.inSensor(zone), `at ${x}`).toHaveLength(x < 1.5 ? 1 : 0);
    }
  });

  it('rides on a dynamic body, weighs nothing, and notices neither that body nor sensors', () => {
    const world = weightless();
    const reach = new SphereCollider({ radius: 3, sensor: true });
    const player = world.addBody(new Body({ colliders: [new BoxCollider({ size: vec(1, 1, 1) }), reach] }));
    const coin = addStatic(world, new SphereCollider({ radius: 0.1 }), vec(2));
    addStatic(world, zoneOf(), vec(-3));
    run(world, 1);
    expectNear(player.mass, 1000, 1e-3);
    expect(world.inSensor(reach).map(({ body }) => body === coin)).toEqual([true]);
  });

  it('that two bodies share reports for each', () => {
    const { world, zone, zoneBody } = crateInZone();
    addStatic(world, zone, vec(0.5));
    const elsewhere = addStatic(world, zone, vec(20));
    const heard = record(world);
    run(world, 1);
    expect(heard.filter((name) => name === 'sensorEnter')).toHaveLength(2);
    expect([undefined, zoneBody, elsewhere].map((body) => world.inSensor(zone, body).length)).toEqual([1, 1, 0]);
  });
});

describe('listeners', () => {
  it('hear joints, contacts and sensors in that order, before the clock and afterStep', () => {
    const { world } = crateInZone();
    world.addJoint(new FixedJoint({ bodyA: world.addBody(cube(1, { position: vec(9, 9) })), breakForce: 1 }));
    const heard = record(world);
    world.on('sensorEnter', () => heard.push(`step ${world.stepCount}`));
    world.use({ name: 'last', afterStep: () => heard.push(`after ${world.stepCount}`) });
    run(world, 1);
    expect(heard).toEqual(['jointBreak', 'contactBegin', 'sensorEnter', 'step 0', 'after 1']);
  });

  it('hear nothing of sleep or waking, and the ends of a removal at once', () => {
    const { world, crate } = crateInZone();
    const heard = record(world);
    run(world, 120);
    crate.wakeUp();
    run(world, 120);
    expect(heard.splice(0)).toEqual(['contactBegin', 'sensorEnter']);
    world.removeBody(crate);
    expect(heard).toEqual(['contactEnd', 'sensorExit']);
  });

  it('hear the ends of a collider that is removed at once', () => {
    const { world, zone, zoneBody } = crateInZone();
    run(world, 1);
    const heard = record(world);
    zoneBody.removeCollider(zone);
    expect(heard).toEqual(['sensorExit']);
  });

  it('may remove the body that they are told of, twice, and put another in its place', () => {
    const world = makeWorld();
    addFloor(world);
    const balls = [0, 1, 2].map((x) => world.addBody(ball(0.1, { position: vec(x, 1) })));
    const heard: string[] = [];
    world.on('contactBegin', (event) => {
      heard.push(`begin ${balls.indexOf(moverOf(event))}`);
      world.removeBody(moverOf(event));
      world.removeBody(moverOf(event));
      world.addBody(ball(0.1, { position: vec(event.contacts[0].point.x, 99) }));
    });
    world.on('contactEnd', (event) => heard.push(`end ${balls.indexOf(moverOf(event))} ${event.contacts.length}`));
    run(world, 60);
    expect(heard.slice(0, 3).sort()).toEqual(['begin 0', 'begin 1', 'begin 2']);
    expect(heard.slice(3).sort()).toEqual(['end 0 0', 'end 1 0', 'end 2 0']);
    expect(balls.filter((body) => body.world)).toEqual([]);
  });

  it('that throw stop neither the other events nor the step, and the first error comes out', () => {
    const { world, crate } = crateInZone();
    for (const name of NAMES) {
      world.on(name, () => {
        throw new Error(name);
      });
    }
    const heard = record(world);
    expect(() => world.step(2 / 60)).toThrow('contactBegin');
    expect(world.stepCount).toBe(2);
    expect(() => world.removeBody(crate)).toThrow('contactEnd');
    expect(heard).toEqual(['contactBegin', 'sensorEnter', 'contactEnd', 'sensorExit']);
    run(world, 1);
  });

  it('are added once, and once removed miss even the event under way', () => {
    const { world } = crateInZone();
    const heard: string[] = [];
    const second = () => heard.push('second');
    const first = () => (heard.push('first'), world.off('sensorEnter', second));
    for (const listener of [first, first, second]) world.on('sensorEnter', listener);
    run(world, 1);
    expect(heard).toEqual(['first']);
  });

  // A copy of the list at each change would move 10^11 entries.
  it('may be added and removed by the hundred thousand', () => {
    const { world } = crateInZone();
    let calls = 0;
    const stops = Array.from({ length: 400_000 }, () => world.on('contactBegin', () => calls++));
    for (const stop of stops.slice(3)) stop();
    run(world, 1);
    expect(calls).toBe(3);
  });

  it('may dispose of the world, and go on hearing when it is filled again', () => {
    const { world, crate, floor } = crateInZone();
    const stop = world.on('contactBegin', () => world.dispose());
    const heard = record(world);
    run(world, 2);
    stop();
    for (const body of [floor, crate]) world.addBody(body);
    run(world, 2);
    expect(heard).toEqual(['contactBegin', 'sensorEnter', 'contactBegin']);
  });

  it('may not step, and must be functions of a known event', () => {
    const { world } = crateInZone();
    world.on('contactBegin', () => world.fixedStep());
    expect(() => world.fixedStep()).toThrow(/middle of a step/);
    expect(() => world.on('collide' as never, () => {})).toThrow(/^World.on: name .* "contactBegin".* is "collide"/);
    expect(() => world.on('contactEnd', undefined as never)).toThrow(PhysicsError);
    expect(() => world.inSensor(world.bodies[0] as never)).toThrow(/^World.inSensor/);
  });
});

describe('under random edits', () => {
  /** Plays a world of edits, made between steps and inside listeners, and returns its events. */
  function play(seed: number) {
    MathUtils.seededRandom(seed);
    const random = () => MathUtils.seededRandom();
    const pick = <T>(items: readonly T[]) => items[Math.floor(random() * items.length)];
    const place = () => vec(3 * random(), 0.4 + random(), 3 * random());
    const world = makeWorld();
    addFloor(world);
    const bodies = Array.from({ length: 24 }, (_, id) => {
      const body = world.addBody(pick([cube, ball])(0.4, { position: place(), linearDamping: 2, angularDamping: 2 }));
      if (id % 4 === 0) body.addCollider(new SphereCollider({ radius: 1, sensor: true }));
      return body;
    });
    const edits: ((body: Body) => unknown)[] = [
      (body) => world.removeBody(body),
      (body) => world.addBody(body),
      (body) => body.setType(pick(['dynamic', 'dynamic', 'kinematic', 'static'])),
      (body) => (body.enabled = random() < 0.7),
      (body) => body.setPose(place()),
      (body) => body.sleep(),
      (body) => body.applyImpulse(vec(0, 100)),
      (body) => (pick(body.colliders).collidesWith = pick([0, 1, 1])),
      (body) => (pick(body.colliders).sensor = random() < 0.3),
      (body) => {
        const collider = pick(body.colliders);
        body.removeCollider(collider);
        body.addCollider(collider);
      },
      (bodyA) => {
        const bodyB = pick(bodies);
        if (!bodyA.world || !bodyB.world || bodyA === bodyB) return;
        if (random() < 0.5) world.setCollisionsBetween(bodyA, bodyB, false);
        else world.addJoint(new FixedJoint({ bodyA, bodyB, collideConnected: false, breakForce: 2000 }));
      },
    ];
    const edit = () => pick(edits)(pick(bodies.filter((body) => body.colliders.length > 0)));

    const colliderIds = new Map(world.bodies.flatMap((body) => body.colliders).map((collider, id) => [collider, id]));
    const open = new Set<string>();
    const log: string[] = [];
    function note(kind: string, begins: boolean, a: Collider, b: Collider) {
      const key = `${kind} ${colliderIds.get(a)} ${colliderIds.get(b)}`;
      expect(open.has(key), `${key} at step ${world.stepCount}`).toBe(!begins);
      if (!open.delete(key)) open.add(key);
      log.push(key);
      if (random() < 0.05 && world.stepCount < 300) edit();
    }
    world.on('contactBegin', ({ colliderA, colliderB }) => note('touch', true, colliderA, colliderB));
    world.on('contactEnd', ({ colliderA, colliderB }) => note('touch', false, colliderA, colliderB));
    world.on('sensorEnter', ({ sensor, collider }) => note('visit', true, sensor, collider));
    world.on('sensorExit', ({ sensor, collider }) => note('visit', false, sensor, collider));
    // The lulls let bodies fall asleep.
    run(world, 300, () => world.stepCount % 150 < 70 && edit());
    run(world, 2);

    const visits = [...colliderIds].flatMap(([sensor, id]) =>
      world.inSensor(sensor).map(({ collider }) => `visit ${id} ${colliderIds.get(collider)}`),
    );
    expect(visits.sort()).toEqual([...open].filter((key) => key.startsWith('visit')).sort());
    for (const { colliderA, colliderB } of world.contacts) {
      const [a, b] = [colliderIds.get(colliderA), colliderIds.get(colliderB)];
      expect(open.has(`touch ${a} ${b}`) || open.has(`touch ${b} ${a}`)).toBe(true);
    }
    for (const body of world.bodies) world.removeBody(body);
    expect([...open]).toEqual([]);
    return log;
  }

  it.each([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12])(
    'every begin has one end, in an order that repeats (seed %d)',
    (seed) => {
      const log = play(seed);
      expect(log.length).toBeGreaterThan(200);
      expect(play(seed)).toEqual(log);
    },
  );
});

it('has begun every contact that pushes in a tumbling heap, and ends them all when it is blown apart', () => {
  const world = makeWorld();
  addFloor(world);
  const place = (n: number) => vec((n % 4) * 0.6 + 0.01 * n, 0.5 + 0.7 * (n >> 4), ((n >> 2) % 4) * 0.6);
  const bodies = Array.from({ length: 96 }, (_, n) =>
    world.addBody(n % 3 ? cube(0.5, { position: place(n) }) : ball(0.25, { position: place(n) })),
  );
  const nameOf = ({ bodyA, bodyB }) => String([bodyA.id, bodyB.id].sort());
  const touching = new Set<string>();
  world.on('contactBegin', (event) => expect(touching.size).toBeLessThan(touching.add(nameOf(event)).size));
  world.on('contactEnd', (event) => expect(touching.delete(nameOf(event))).toBe(true));
  run(world, 120, () => expect(world.contacts.map(nameOf).filter((name) => !touching.has(name))).toEqual([]));
  expect(touching.size).toBeGreaterThan(96);
  world.gravity = vec();
  bodies.forEach((body) => body.velocity.copy(body.position).add(vec(0, 0.5)));
  run(world, 60);
  expect([...touching]).toEqual([]);
});
