import { Body, BoxCollider, type World } from 'clatter';
import { CharacterController, RaycastVehicle } from 'clatter/game';
import { Group } from 'three';
import { describe, expect, test } from 'vitest';
import { Random } from '../api/random-shapes.js';
import { addFloor, copyOf, cube, makeWorld, run, vec } from '../api/support.js';

const ENGINE = {
  torqueCurve: [
    [900, 200],
    [6000, 300],
  ],
  gears: [3, 2, 1],
  finalDrive: 4,
};
const FOUR = [0.8, -0.8].flatMap((x) => [1.3, -1.3].map((z) => ({ position: vec(x, -0.35, z) })));
const VEHICLES = [
  { wheels: FOUR },
  { wheels: FOUR, wheelWidth: 0.2, engine: ENGINE, tyre: { slidingGrip: 0.6 }, suspension: { antiRoll: 0.5 } },
  { wheels: FOUR, tracks: { turnRate: 2 }, forward: vec(-0, 0, -1) },
  { wheels: [1, -1].map((z) => ({ position: vec(-0, -0.35, z), inertia: 1 })), balance: {} },
];

function addVehicle(world: World, options: object, position = vec(0, 0.7)) {
  const chassis = new Body({ mass: 1200, position, colliders: [new BoxCollider({ size: vec(1.8, 0.6, 4) })] });
  return world.use(new RaycastVehicle({ chassis, wheelRadius: 0.35, ...options }));
}

/** Characters and vehicles among crates and a turntable. */
function makeYard(seed: number) {
  const [world, random] = [makeWorld(), new Random(seed)];
  addFloor(world);
  world.addBody(
    new Body({
      type: 'kinematic',
      angularVelocity: vec(0, 0.5),
      colliders: [new BoxCollider({ size: vec(4, 0.3, 4) })],
    }),
  );
  for (let n = 0; n < 12; n++) world.addBody(cube(0.6, { position: random.vector(4).setY(0.6), mass: 20 }));
  for (let n = 0; n < 4; n++) world.use(new CharacterController({ position: vec(n - 1.5, 1.2, 0), height: 1 + n / 4 }));
  VEHICLES.forEach((options, n) => addVehicle(world, options, vec(4 * n - 6, 0.7, -7)));
  return world;
}

function command(world: World, random: Random) {
  const plugin = random.pick(world.plugins);
  const crate = random.pick(world.bodies.filter(({ mass }) => mass === 20));
  const ofCharacter = [
    () => plugin.walk(random.vector(4)),
    () => plugin.walk(random.vector(4)),
    () => plugin.jump(),
    () => plugin.crouch(random.below(2) === 0),
    () => plugin.applyImpulse(random.vector(200)),
    () => plugin.teleport(random.vector(3).setY(1.5)),
    () => plugin.velocity.copy(random.vector(3)),
    () => (plugin.up.x = random.between(-0.2, 0.2)),
    () => (plugin.position.copy(random.vector(3).setY(1.5)), plugin.velocity.set(1, 0, 0), plugin.launch(vec(0, 1))),
    () => crate && world.removeBody(plugin.ground?.body.mass === 20 ? plugin.ground.body : crate),
  ];
  const ofVehicle = [
    () => (plugin.throttle = random.between(-0.5, 1)),
    () => (plugin.steering = random.between(-1, 1)),
    () => (plugin.handbrake = random.below(3) === 0),
    () => (plugin.maxSpeed = random.between(1, 20)),
    () => (random.pick(plugin.wheels).grip = random.between(0.3, 1.5)),
    () => plugin.chassis.setMass(random.between(800, 1500)),
  ];
  random.pick(plugin instanceof CharacterController ? ofCharacter : ofVehicle)();
}

function play(world: World, seed: number, steps: number) {
  const random = new Random(seed);
  for (let step = 0; step < steps; step++) {
    world.fixedStep();
    command(world, random);
  }
}

const shown = (world: World) =>
  world.plugins.map((plugin) => [
    [plugin.name, plugin.isGrounded, plugin.height, plugin.ground?.point, plugin.hits?.map(({ normal }) => normal)],
    [
      plugin.gear,
      plugin.rpm,
      plugin.wheels?.map((wheel) => [wheel.load, wheel.point, wheel.spinAngle, wheel.slipRatio]),
    ],
  ]);

describe('characters and vehicles', () => {
  const seeds = Array.from({ length: Number(process.env.SEEDS ?? 8) }, (_, index) => index + 1);

  test.each(seeds)('come back from bytes, and go on to the same bits (seed %i)', (seed) => {
    const world = makeYard(seed);
    play(world, seed, 20 + ((37 * seed) % 150));
    const loaded = copyOf(world);
    expect(shown(loaded)).toEqual(shown(world));
    [world, loaded].forEach((each) => play(each, -seed, 120));
    expect(loaded.stateHash()).toBe(world.stateHash());
    expect(Buffer.compare(loaded.toBytes(), world.toBytes())).toBe(0);
  });

  test.each(seeds)('stay the same objects when a world is corrected (seed %i)', (seed) => {
    const [server, client] = [makeYard(seed), makeYard(seed)];
    const { plugins } = client;
    play(server, seed, 60);
    play(client, -seed, 70);
    client.loadBytes(server.toBytes());
    expect(client.plugins.map((plugin) => plugins.indexOf(plugin))).toEqual([...plugins.keys()]);
    [server, client].forEach((each) => play(each, seed + 1, 90));
    expect(Buffer.compare(client.toBytes(), server.toBytes())).toBe(0);
  });

  test('come and go with the bytes, and other plugins keep their places', () => {
    const [server, client] = [makeWorld(), makeWorld()];
    const [gone, own] = [client.use(new CharacterController()), client.use({ name: 'own' })];
    addVehicle(server, VEHICLES[0]);
    server.use(new CharacterController());
    client.loadBytes(server.toBytes());
    expect(client.plugins.map(({ name }) => name)).toEqual(['raycast-vehicle', own.name, 'character-controller']);
    expect(client.plugins).not.toContain(gone);
    expect(client.bodies).toHaveLength(2);
  });
});

test('a loaded character is given its filter again', () => {
  const world = makeWorld();
  addFloor(world);
  world.addBody(cube(2, { type: 'static', position: vec(2, 1), userData: { isGhost: true } }));
  world.use(new CharacterController()).walk(vec(3));
  const [blocked, passing] = [copyOf(world), copyOf(world)];
  passing.plugins[0].filter = ({ userData }) => !userData.isGhost;
  [blocked, passing].forEach((each) => run(each, 60));
  expect(blocked.plugins[0].position.x).toBeLessThan(1);
  expect(passing.plugins[0].position.x).toBeCloseTo(3, 1);
  expect(() => (passing.plugins[0].filter = 1)).toThrow(/filter must be a function/);
});

test("a loaded vehicle's wheels are bound to their objects again", () => {
  const world = makeWorld();
  addFloor(world);
  addVehicle(world, VEHICLES[0]).throttle = 1;
  const [loaded, model, tyre] = [copyOf(world), new Group(), new Group()];
  const [{ chassis, wheels }] = loaded.plugins;
  expect(() => wheels[1].bind(tyre)).toThrow(/not under the chassis/);
  chassis.bind(model.add(tyre));
  wheels[1].bind(tyre);
  run(loaded, 30);
  expect([tyre.position.x, tyre.position.z]).toEqual([0.8, -1.3]);
  expect(tyre.quaternion.x).toBeCloseTo(Math.sin(wheels[1].spinAngle / 2), 9);
  expect(wheels[1].spinAngle).toBeGreaterThan(1);
});

test('a wheel that has been driven is bound again as it was made', () => {
  const [world, model, tyre] = [makeWorld(), new Group(), new Group()];
  addFloor(world);
  const car = Object.assign(addVehicle(world, VEHICLES[0]), { throttle: 1, steering: 0.7 });
  car.chassis.bind(model.add(tyre));
  car.wheels[0].bind(tyre);
  run(world, 40);
  const loaded = copyOf(world);
  car.chassis.bind(undefined);
  const [{ chassis, wheels }] = loaded.plugins;
  chassis.bind(model);
  wheels[0].bind(tyre);
  run(loaded, 30, () => expect(vec(1).applyQuaternion(tyre.quaternion).y).toBeCloseTo(0, 9));
});

test('a world whose only body is a parked car steps on', () => {
  const world = makeWorld();
  addFloor(world);
  const { chassis } = addVehicle(world, VEHICLES[0]);
  run(world, 300);
  expect(chassis.isSleeping).toBe(true);
  for (const loaded of [copyOf(world), copyOf(world, { exact: false })]) {
    run(loaded, 2);
    expect(loaded.plugins[0].chassis.position.y).toBe(chassis.position.y);
  }
});

test('characters and vehicles take their turns in the same order, whichever was used first', () => {
  const world = makeWorld();
  addFloor(world);
  const character = new CharacterController({ position: vec(0.8, 0, 1.3), height: 0.3, radius: 0.15 });
  world.use(character);
  addVehicle(world, VEHICLES[0], vec(0, 1.2));
  character.body.enabled = false;
  run(world, 1);
  character.body.enabled = true;
  const loaded = copyOf(world);
  for (const each of [world, loaded]) {
    run(each, 60, () => each.plugins[0].walk(vec(0.3 * Math.sin(each.stepCount))));
  }
  expect(loaded.stateHash()).toBe(world.stateHash());
});

test('a character that the bytes lack is disposed of, and leaves its body to them', () => {
  const [server, client] = [makeWorld(), makeWorld()];
  server.addBody(cube(1, { type: 'kinematic' }));
  let disposals = 0;
  class Player extends CharacterController {
    override dispose(world: World) {
      disposals++;
      super.dispose(world);
    }
  }
  const { body } = client.use(new Player());
  client.loadBytes(server.toBytes());
  client.explode(vec(2), { radius: 5, impulsePerArea: 500 });
  run(client, 10);
  expect([disposals, client.plugins.length, body.world === client, body.position.x]).toEqual([1, 0, true, 0]);
});

test('a vehicle has a limit on its wheels', () => {
  const wheels = Array.from({ length: 1001 }, (_, z) => ({ position: vec(0, 0, z) }));
  expect(() => addVehicle(makeWorld(), { wheels })).toThrow(/wheels.length/);
});
