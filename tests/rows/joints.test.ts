import { counters, massOf } from 'clatter/rows';
import { Quaternion, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { about, near, run, start, WEIGHTLESS } from './support.js';

/** A cube of one kilogram, joined to a static body at the origin. */
function rig(entry, cubeData = {}, box3d = WEIGHTLESS) {
  const w = start({ ...box3d, static: [{ shapes: [] }], joints: { joint: entry } });
  const cube = w.spawn('cube', { enableSleep: false, ...cubeData });
  const joint = w.spawn('joint', { a: -1, b: cube.id });
  const after = (steps) => run(w, steps) && joint.data.measured;
  return { w, cube: cube.data, joint: joint.data, after };
}

/** How far a spring of some frequency gives under gravity. */
const sag = (hertz) => 10 / (2 * Math.PI * hertz) ** 2;
const SPRING = { enableSpring: true, hertz: 2, dampingRatio: 1 };

describe('distance', () => {
  const hang = (entry) => rig({ type: 'distance', length: 2, ...entry }, { pos: [0, -2, 0] }, {});

  test('is rigid while its spring is off, and carries the weight', () => {
    const measured = hang({ enableLimit: true, maxLength: 1 }).after(60);
    expect(measured).toMatchObject({ constraintForce: near([0, 10, 0], 0.01), currentLength: expect.closeTo(2, 2) });
  });

  test('springs, within its force and its limits', () => {
    expect(hang(SPRING).after(120).currentLength).toBeCloseTo(2 + sag(2), 3);
    expect(
      hang({ ...SPRING, lowerSpringForce: -5, enableLimit: true, maxLength: 3 }).after(120).currentLength,
    ).toBeCloseTo(3, 2);
    expect(hang({ ...SPRING, upperSpringForce: 0 }).after(120).currentLength).toBeCloseTo(2 + sag(2), 3);
  });

  test('winches', () => {
    const measured = hang({ enableSpring: true, enableMotor: true, motorSpeed: -0.5, maxMotorForce: 50 }).after(60);
    expect([measured.currentLength, measured.motorForce]).toEqual(near([1.5, -10], 0.02));
  });
});

describe('revolute', () => {
  test('turns about z, until its motor stalls on its limit', () => {
    const motor = { enableMotor: true, motorSpeed: 1, maxMotorTorque: 5 };
    const { cube, after } = rig({ type: 'revolute', ...motor, enableLimit: true, upperAngle: 1 }, { spin: [3, 3, 0] });
    expect(after(30).angle).toBeCloseTo(0.5, 1);
    expect(cube.spin).toEqual(near([0, 0, 1], 0.01));
    const { angle, motorTorque } = after(60);
    expect([angle, motorTorque]).toEqual(near([1, 5], 0.01));
  });

  test('springs to its target, about the z of its frames', () => {
    const frame = { rot: about([0, 1, 0], Math.PI / 2) };
    const { cube, after } = rig({
      type: 'revolute',
      ...SPRING,
      targetAngle: -0.7,
      localFrameA: frame,
      localFrameB: frame,
    });
    expect(after(120).angle).toBeCloseTo(-0.7, 3);
    expect(cube.rot).toEqual(near(about([1, 0, 0], -0.7)));
  });
});

test("prismatic slides along A's x, by its motor, spring and limits", () => {
  const frame = { rot: about([0, 0, 1], Math.PI / 2) };
  const motor = { enableMotor: true, motorSpeed: 1, maxMotorForce: 100 };
  const { cube, joint, after } = rig({ type: 'prismatic', ...motor, localFrameA: frame, localFrameB: frame }, {}, {});
  const { translation, speed, motorForce } = after(60);
  expect([translation, speed, motorForce, ...cube.pos]).toEqual(near([1, 1, 10, 0, 1, 0], 0.02));
  Object.assign(joint, SPRING, { enableMotor: false, targetTranslation: 2 });
  expect(after(120).translation).toBeCloseTo(2 - sag(2), 3);
  Object.assign(joint, { enableLimit: true, upperTranslation: 1.5 });
  expect(after(120).translation).toBeCloseTo(1.5, 2);
});

describe('wheel', () => {
  test("travels along A's x, on a spring of 1 Hz, within its limits", () => {
    const { cube, joint, after } = rig({ type: 'wheel' }, {}, { gravity: [-10, -10, 0] });
    after(240);
    expect(cube.pos).toEqual(near([-sag(1), 0, 0], 0.002));
    Object.assign(joint, { enableSuspensionLimit: true, lowerSuspensionLimit: -0.1 });
    after(60);
    expect(cube.pos[0]).toBeCloseTo(-0.1, 2);
  });

  test("steers about A's x, and spins about B's z", () => {
    const steering = { enableSteering: true, steeringHertz: 5, targetSteeringAngle: 0.4, maxSteeringTorque: 50 };
    const spin = { enableSpinMotor: true, spinSpeed: 6, maxSpinTorque: 50 };
    const { cube, joint, after } = rig({ type: 'wheel', ...steering, ...spin }, { torque: [0.01, 0, 0] });
    const { steeringAngle, spinSpeed, steeringTorque } = after(120);
    expect([steeringAngle, spinSpeed, steeringTorque]).toEqual(near([0.4, 6, -0.01], 0.005));
    expect(cube.spin).toEqual(near([0, -6 * Math.sin(0.4), 6 * Math.cos(0.4)], 0.02));
    Object.assign(joint, { enableSteeringLimit: true, upperSteeringLimit: 0.2 });
    expect(after(60).steeringAngle).toBeCloseTo(0.2, 1);
  });
});

test('weld is rigid at 0 Hz, and springs otherwise', () => {
  const { cube, joint, after } = rig({ type: 'weld' }, { torque: [1, 0, 0] }, {});
  expect(after(30)).toMatchObject({
    constraintTorque: near([-1, 0, 0], 0.01),
    angularSeparation: expect.closeTo(0, 2),
  });
  expect(cube.pos).toEqual(near([0, 0, 0]));
  Object.assign(joint, { linearHertz: 2, linearDampingRatio: 1, angularHertz: 1, angularDampingRatio: 1 });
  after(180);
  expect(cube).toMatchObject({ pos: near([0, -sag(2), 0]), rot: near(about([1, 0, 0], 0.6 * sag(1))) });
});

test('a lower constraintHertz lets a joint give', () => {
  const { linearSeparation } = rig({ type: 'weld', constraintHertz: 5 }, {}, {}).after(180);
  expect(linearSeparation).toBeCloseTo(sag(5), 4);
});

describe('spherical', () => {
  test("keeps within its cone about A's z, and its twist", () => {
    const cone = rig(
      { type: 'spherical', enableConeLimit: true, coneAngle: 0.5 },
      { torque: [0.3, 0.4, 0], angularDamping: 2 },
    );
    expect(cone.after(120).coneAngle).toBeCloseTo(0.5, 2);
    const twist = rig({ type: 'spherical', enableTwistLimit: true, lowerTwistAngle: -0.3 }, { torque: [0, 0, -1] });
    expect(twist.after(60)).toMatchObject({ twistAngle: expect.closeTo(-0.3, 2), coneAngle: expect.closeTo(0, 3) });
  });

  test('springs to its target', () => {
    const targetRotation = about([0.6, 0.8, 0], 1);
    const { cube, after } = rig({ type: 'spherical', ...SPRING, targetRotation });
    after(120);
    expect(cube.rot).toEqual(near(targetRotation));
  });

  test('has a motor', () => {
    const motor = {
      enableMotor: true,
      motorVelocity: [1, 2, 3],
      maxMotorTorque: 9,
      localFrameA: { rot: about([1, 0, 0], 1) },
    };
    const { cube, after } = rig({ type: 'spherical', ...motor }, { torque: [0, 1, 0] });
    expect(after(20).motorTorque).toEqual(near([0, -1, 0], 0.02));
    expect(cube.spin).toEqual(near([1, 2, 3], 0.02));
  });
});

describe('motor', () => {
  test('drives velocities, with no more than its force', () => {
    const { cube, after } = rig({
      type: 'motor',
      linearVelocity: [2, 0, 0],
      maxVelocityForce: 1,
      angularVelocity: [0, 1, 0],
      maxVelocityTorque: 9,
    });
    after(60);
    expect(cube).toMatchObject({ vel: near([1, 0, 0], 0.01), spin: near([0, 1, 0], 0.01) });
    after(90);
    expect(cube.vel).toEqual(near([2, 0, 0], 0.01));
  });

  test('springs to its frame', () => {
    const localFrameA = { pos: [1, 2, 3], rot: about([0, 1, 0], 1) };
    const springs = { linearHertz: 2, linearDampingRatio: 1, angularHertz: 2, angularDampingRatio: 1 };
    const { cube, after } = rig({ type: 'motor', localFrameA, ...springs, maxSpringForce: 1e3, maxSpringTorque: 1e3 });
    after(120);
    expect(cube).toMatchObject({ pos: near(localFrameA.pos), rot: near(localFrameA.rot) });
  });

  test("keeps its velocity along the world's axes as A turns", () => {
    const w = start({
      ...WEIGHTLESS,
      joints: { joint: { type: 'motor', angularVelocity: [1, 0, 0], maxVelocityTorque: 99 } },
    });
    const [a, b] = [w.spawn('ball', { type: 'kinematic', spin: [0, 1, 0] }), w.spawn('ball')];
    w.spawn('joint', { a: a.id, b: b.id });
    run(w, 90);
    expect(b.data.spin).toEqual(near([1, 1, 0], 0.03));
  });
});

test('parallel rights the z axis, and leaves all else free', () => {
  const { cube, after } = rig({ type: 'parallel' }, { rot: about([1, 0, 0], 0.8), vel: [1, 0, 0] });
  after(180);
  expect([...new Vector3(0, 0, 1).applyQuaternion(new Quaternion(...cube.rot))]).toEqual(near([0, 0, 1]));
  cube.spin = [0, 0, 2];
  after(60);
  expect(cube).toMatchObject({ pos: near([4, 0, 0]), spin: near([0, 0, 2], 0.01) });
});

test('filter only stops a pair colliding, until its row says otherwise', () => {
  const w = start({ ...WEIGHTLESS, joints: { joint: { type: 'filter' } } });
  const [a, b] = [w.spawn('ball'), w.spawn('ball', { pos: [0.5, 0, 0] })];
  const joint = w.spawn('joint', { a: a.id, b: b.id });
  expect(run(w, 60).get(b.id).data.pos).toEqual([0.5, 0, 0]);
  joint.data.collideConnected = true;
  run(w, 60);
  expect(b.data.pos[0] - a.data.pos[0]).toBeGreaterThan(0.99);
});

describe('a joint row', () => {
  test('is strained while it bears its threshold, and never breaks', () => {
    const { cube, joint, after } = rig({ type: 'weld', forceThreshold: 15, torqueThreshold: 5 }, {}, {});
    const strainedBy = (loads) => Object.assign(cube, loads) && after(20) && joint.strained;
    expect(strainedBy({})).toBeUndefined();
    expect(strainedBy({ force: [0, -10, 0] })).toBe(true);
    expect(strainedBy({ force: null, torque: [6, 0, 0] })).toBe(true);
    expect(strainedBy({ torque: null })).toBeUndefined();
    expect(cube.pos).toEqual(near([0, 0, 0]));
  });

  test('has a joint while both its bodies exist, and a new one when an id changes', () => {
    const w = start({ static: [{ shapes: [] }], joints: { joint: { type: 'weld' } } });
    const { data } = w.spawn('joint', { a: -1, b: 3 });
    expect(counters(run(w, 1)).jointCount).toBe(0);
    const first = w.spawn('cube');
    expect(run(w, 30).get(3).data.pos).toEqual(near([0, 0, 0]));
    const second = w.spawn('cube', { pos: [5, 0, 0], linearDamping: 1 });
    Object.assign(data, { b: second.id, localFrameA: { pos: [5, 0, 0] } });
    run(w, 30);
    expect([first.data.vel[1], second.data.vel[1]]).toEqual(near([-5, 0], 0.01));
    expect(data.measured.constraintForce[1]).toBeCloseTo(10 * massOf(w, second).mass, 1);
    w.end(second);
    expect(counters(run(w, 1)).jointCount).toBe(0);
    expect(data).not.toHaveProperty('measured');
  });

  test('lets go when it ends', () => {
    const { w, cube, after } = rig({ type: 'weld' }, { enableSleep: true }, {});
    after(60);
    w.end(w.get(3));
    after(6);
    expect(cube.vel).toEqual(near([0, -1, 0]));
  });

  test('may change its type', () => {
    const { cube, joint, after } = rig({ type: 'revolute', enableLimit: true }, { force: [1, 0, 0] });
    after(5);
    Object.assign(joint, { type: 'prismatic', upperTranslation: 0.2 });
    expect(after(90).translation).toBeCloseTo(0.2, 2);
    expect(cube.pos[0]).toBeCloseTo(0.2, 2);
  });

  test('is refused with one body at both ends, or with limits that cross', () => {
    const { w, joint } = rig({ type: 'revolute' });
    joint.a = joint.b;
    expect(() => w.step()).toThrow('a and b are both 2');
    Object.assign(joint, { a: -1, enableLimit: true, lowerAngle: 1 });
    expect(() => w.step()).toThrow('row 3 (joint): data has its lowerAngle above its upperAngle');
  });
});
