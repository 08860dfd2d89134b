// A fixture is never rewritten: it is what users have saved. A new version of the format adds one.
import { readFileSync } from 'node:fs';
import { InvalidBytesError, World } from 'clatter';
import { describe, expect, it, onTestFinished } from 'vitest';
import { describeEverything, makeEverything } from './everything.js';
import { makeFile, makeTables, parseFile, parseTables } from './file.js';

const fixture = (name: string) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

function open(bytes: Uint8Array) {
  const world = World.fromBytes(bytes);
  onTestFinished(() => world.dispose());
  return world;
}

describe('a world that was stored in version 1', () => {
  const [bytes, expected] = [fixture('version-1.bin'), JSON.parse(fixture('version-1.json').toString())];

  it('opens whole, though its cache is of another build', () => {
    expect(parseFile(bytes).cache.length).toBeGreaterThan(1000);
    expect(describeEverything(open(bytes))).toEqual(expected);
  });

  it('goes on: the sleeper sleeps, the character walks up the ramp and the car drives', () => {
    const world = open(bytes);
    const [character, car] = world.plugins;
    const [sleeper, start] = [world.bodies.find(({ isSleeping }) => isSleeping), character.position.x];
    for (let step = 0; step < 60; step++) world.fixedStep();
    expect(sleeper.isSleeping).toBe(true);
    expect(character.position.x - start).toBeCloseTo(1.5, 0);
    expect(character.ground.body.userData.name).toBe('ramp');
    expect(car.speed).toBeGreaterThan(5);
    expect(
      Math.max(...world.bodies.filter((body) => body !== car.chassis).map(({ velocity }) => velocity.length())),
    ).toBeLessThan(5);
  });

  it('still gives a static body the density that it was made with', () => {
    const crate = open(bytes).bodies.find(({ type, position }) => type === 'static' && position.x === 3);
    crate.setType('dynamic');
    expect(crate.mass).toBeCloseTo(300, 9);
  });

  it('is written again as the same bytes', () => {
    const none = Buffer.alloc(0);
    expect(Buffer.from(open(bytes).toBytes({ exact: false }))).toEqual(
      makeFile({ ...parseFile(bytes), build: none, cache: none }),
    );
  });
});

describe('the specification', () => {
  it('is enough to read a world', () => {
    const world = open(makeEverything().toBytes());
    const file = parseFile(world.toBytes());
    const { settings, bodies, colliders, joints, attachments, jointBodies, sleepers, exclusions } = parseTables(
      file.tables,
    );
    expect(settings[0].slice(0, 5)).toEqual([0, -9.8, 0.01, 1 / 60, 5]);
    expect(settings[0][22]).toBe(world.stepCount);
    world.bodies.forEach((body, row) => {
      const { id, position, quaternion, velocity, angularVelocity, force, torque } = body;
      const motion = [id, ...position, ...quaternion, ...velocity, ...angularVelocity, ...force, ...torque];
      expect(motion.map((_, column) => bodies[row][column] ?? 0)).toEqual(motion);
      expect(['dynamic', 'kinematic', 'static'][bodies[row][34] ?? 0]).toBe(body.type);
      expect(sleepers.includes(row)).toBe(body.isSleeping);
      const own = attachments
        .filter((_, at) => at % 2 && attachments[at - 1] === row)
        .map((number) => colliders[number]);
      const shapes = ['sphere', 'box', 'capsule', 'cylinder', 'cone', 'plane', 'convex', 'mesh', 'heightfield'];
      expect(own.map((columns) => [shapes[columns[0]], columns[11]])).toEqual(
        body.colliders.map(({ shape, friction }) => [shape, friction]),
      );
    });
    const kinds = ['SixDof', 'Distance', 'Hinge', 'Slider', 'Fixed', 'ConeTwist', 'Target', 'Wheel'];
    expect(
      joints.map((columns, row) => [`${kinds[columns[1]]}Joint`, columns[4], world.bodies[jointBodies[2 * row]]]),
    ).toEqual(world.joints.map((joint) => [joint.constructor.name, joint.breakForce, joint.bodyA]));
    expect(joints[0].slice(64 + 3 * 14).slice(0, 4)).toEqual([-0.5, 0.5, 1, 1]);
    expect(exclusions).toHaveLength(2);
    expect(JSON.parse(file.details.toString()).shapes.map(({ kind }) => kind)).toEqual(['heightfield', 'mesh', 'hull']);
  });

  it('is enough to write one', () => {
    const settings = [0, -10, 0, 0.5, 4, 0, 0, 0, 0, 4, -1];
    Object.assign(settings, { 21: 8, 25: 7 });
    const body = Object.assign([7, 0, 100, 0, 0, 0, 0, 1], { 20: 2, 24: 1, 28: 1, 32: 1, 35: 1, 39: 1 });
    const lists = { shapes: [0], attachments: [0, 0], jointBodies: [], exclusions: [], sleepers: [] };
    const tables = makeTables({ settings: [settings], bodies: [body], colliders: [[0, 0.25]], joints: [], ...lists });
    const details = {
      shapes: [],
      bodies: { 0: { userData: { a: 1 } } },
      colliders: {},
      joints: {},
      weighedFromMeshes: [],
      plugins: [],
    };
    const none = Buffer.alloc(0);
    const world = open(
      makeFile({ tables, build: none, cache: none, details: Buffer.from(JSON.stringify(details)), arrays: [] }),
    );
    world.fixedStep();
    const { mass, velocity, colliders, userData } = world.getBody(7);
    expect([mass, velocity.y, colliders[0].radius, userData]).toEqual([2, -5, 0.25, { a: 1 }]);
  });
});

it('a later version is refused as such', () => {
  const later = () => World.fromBytes(makeFile(parseFile(fixture('version-1.bin')), 2));
  expect(later).toThrow(InvalidBytesError);
  expect(later).toThrow(/later version of clatter. Update/);
});

it('a kind of plugin that the program lacks is refused by name', () => {
  const file = parseFile(fixture('version-1.bin'));
  const details = Buffer.from(file.details.toString().replace('raycast-vehicle', 'hovercraft'));
  expect(() => World.fromBytes(makeFile({ ...file, details }))).toThrow(/"hovercraft".*no such plugin/);
});
