import {
  Body,
  ConeTwistJoint,
  DistanceJoint,
  FixedJoint,
  HingeJoint,
  Joint,
  PhysicsError,
  SixDofJoint,
  SliderJoint,
  TargetJoint,
  WheelJoint,
  BoxCollider,
} from 'clatter';
import { Quaternion } from 'three';
import { describe, expect, it } from 'vitest';
import { allowWrongOptions } from '../warnings.js';
import { addWeight, trace, X, Y, Z } from './joint-support.js';
import {
  addFloor,
  ball,
  bySolver,
  cube,
  DOWN,
  expectNear,
  expectRotation,
  expectVector,
  GRAVITY,
  makeWorld,
  run,
  turn,
  vec,
  weightless,
} from './support.js';

describe('a world', () => {
  it('lists its joints, and ignores a second add or a stranger', () => {
    const world = makeWorld();
    const bodyA = addWeight(world);
    const [first, second] = [new FixedJoint({ bodyA }), new DistanceJoint({ bodyA, userData: { name: 'rod' } })];
    for (const joint of [first, second, first]) expect(world.addJoint(joint)).toBe(joint);
    makeWorld().removeJoint(first);
    world.removeJoint(undefined as never);
    expect(world.joints.map((joint) => joint.userData)).toEqual([{}, { name: 'rod' }]);
    expect(first).toBeInstanceOf(Joint);
    expect(first.world).toBe(world);
    for (const joint of world.joints) world.removeJoint(joint);
    run(world, 60);
    expect(world.joints).toEqual([]);
    expectNear(bodyA.velocity.y, -GRAVITY, 1e-3);
  });

  it('removes the joints of a body with it, and wakes what hung from it', () => {
    const world = makeWorld();
    const [top, middle, bottom] = [0, -1, -2].map((y) => addWeight(world, { position: vec(0, y), canSleep: true }));
    const kept = world.addJoint(new FixedJoint({ bodyA: top }));
    const lost = world.addJoint(new FixedJoint({ bodyA: top, bodyB: middle }));
    world.addJoint(new DistanceJoint({ bodyA: middle, bodyB: bottom }));
    run(world, 120);
    expect(bottom.isSleeping).toBe(true);
    world.removeBody(middle);
    run(world, 60);
    expect(world.joints).toHaveLength(1);
    expect([kept.world === world, lost.world, lost.broken]).toEqual([true, undefined, false]);
    expect(bottom.position.y).toBeLessThan(-6);
  });

  it('keeps joints through changes of type, and while a body is disabled', () => {
    const world = makeWorld();
    const bodyA = addWeight(world);
    const bodyB = addWeight(world, { position: DOWN });
    world.addJoint(new DistanceJoint({ bodyA, bodyB }));
    for (const type of ['static', 'kinematic', 'dynamic', 'static'] as const) {
      bodyA.setType(type);
      run(world, 20);
      expectNear(bodyA.position.y - bodyB.position.y, 1, 0.01);
    }
    bodyB.enabled = false;
    run(world, 5);
    bodyB.enabled = true;
    run(world, 60);
    expectNear(bodyA.position.y - bodyB.position.y, 1, 0.01);
  });

  it('has a kinematic body drag what sleeps on a joint', () => {
    const world = weightless();
    const bodyA = world.addBody(new Body({ type: 'kinematic' }));
    const bodyB = addWeight(world, { canSleep: true });
    world.addJoint(new FixedJoint({ bodyA, bodyB }));
    run(world, 60);
    expect(bodyB.isSleeping).toBe(true);
    bodyA.velocity.x = 1;
    run(world, 60);
    expectVector(bodyB.position, X, 0.01);
  });

  it('leaves its joints fit for another world when it is disposed of', () => {
    const [first, second] = [makeWorld(), makeWorld()];
    const slider = first.addJoint(new SliderJoint({ bodyA: addWeight(first) }));
    first.dispose();
    slider.motor = { targetVelocity: 1 };
    expectVector(slider.force, vec());
    second.addBody(slider.bodyA);
    second.addJoint(slider);
    run(second, 60);
    expectNear(slider.position, 1, 0.01);
  });
});

describe('frames', () => {
  it('are worked out from an anchor and an axis, as the bodies stand', () => {
    const bodyA = cube(1, { position: vec(1, 2, 3), quaternion: turn(vec(1, 2, 3), 1) });
    const bodyB = cube(1, { position: vec(-4, 0, 1), quaternion: turn(vec(0, 1, -1), 2) });
    const joint = new SixDofJoint({ bodyA, bodyB, anchor: vec(7, 8, 9), axis: vec(0, 5, 0) });
    for (const [body, { position, quaternion }] of [
      [bodyA, joint.frameA],
      [bodyB, joint.frameB],
    ] as const) {
      expectVector(body.pointToWorld(position), vec(7, 8, 9));
      expectRotation(body.quaternion.clone().multiply(quaternion), turn(vec(0, 0, 1), Math.PI / 2));
    }
    expectVector(new HingeJoint({ bodyA }).frameB.position, bodyA.position);
  });

  it.each([true, false])('are measured as an offset, a swing and a twist (to the world: %s)', (toWorld) => {
    const moving = cube(1);
    const joint = new SixDofJoint(toWorld ? { bodyA: moving } : { bodyA: cube(1), bodyB: moving });
    moving.setPose(vec(1, 2, 3), turn(vec(0, 3, 4), 1).multiply(turn(vec(1), -2.5)));
    const { linear, twist, swing } = joint.measure();
    expectVector(linear, vec(1, 2, 3));
    expectNear(twist, -2.5, 1e-6);
    expectVector(swing, vec(0, 0.6, 0.8));
  });

  it.each([Y, vec(-1), vec(1, -2, 2)])('give a right-handed angle about %j, and a position along it', (axis) => {
    const bodyA = cube(1);
    const [hinge, slider] = [new HingeJoint({ bodyA, axis }), new SliderJoint({ bodyA, axis })];
    bodyA.setPose(axis.clone().setLength(2), turn(axis.clone(), 0.7));
    expectNear(hinge.angle, 0.7, 1e-6);
    expectNear(slider.position, 2, 1e-6);
  });
});

describe('settings', () => {
  function sleepingJoint<T extends Joint>(make: (bodyA: Body) => T) {
    const world = weightless();
    const joint = world.addJoint(make(addWeight(world, { canSleep: true })));
    run(world, 60);
    expect(joint.bodyA.isSleeping).toBe(true);
    return { world, joint };
  }
  const servo = { targetPosition: 0, frequency: 4 };
  const limits = { lower: -1, upper: 1 };
  const hinge = (bodyA: Body) => new HingeJoint({ bodyA, motor: servo, limits });
  const slider = (bodyA: Body) => new SliderJoint({ bodyA, motor: servo, limits });
  const general = (bodyA: Body) => new SixDofJoint({ bodyA, linear: ['locked', 'free', limits], angular: ['free'] });
  const cone = (bodyA: Body) =>
    new ConeTwistJoint({ bodyA, swingLimit: { aboutY: 1, aboutZ: 1 }, twistLimits: limits });
  const rod = (bodyA: Body) => new DistanceJoint({ bodyA, anchorB: X });
  const target = (body: Body) => new TargetJoint({ body });
  const wheel = (bodyA: Body) => new WheelJoint({ bodyA, suspension: servo, steering: servo });
  const none = new Quaternion();
  const twisted = turn(vec(1), 0.5);

  it.each([
    ['a drive in place', hinge, (joint) => (joint.motor.targetPosition = 0.5), vec(), twisted],
    ['a whole drive', slider, (joint) => (joint.motor = { ...joint.motor, targetPosition: 0.5 }), vec(0.5), none],
    ['a limit in place', slider, (joint) => (joint.limits.lower = 0.5), vec(0.5), none],
    ['limits that meet', hinge, (joint) => (joint.limits = { lower: 0.5, upper: 0.5 }), vec(), twisted],
    ['one axis', general, (joint) => (joint.linear[1] = { lower: 2, upper: 2 }), vec(0, 2), none],
    [
      'the drive of one axis',
      general,
      (joint) => (joint.angularDrives[0] = { ...servo, targetPosition: 0.5 }),
      vec(),
      twisted,
    ],
    ['a frame in place', hinge, (joint) => joint.frameB.position.set(0, 1, 0), Y, none],
    ['a whole frame', slider, (joint) => (joint.frameB = { quaternion: twisted }), vec(), twisted],
    [
      'an orientation drive',
      cone,
      (joint) => (joint.orientationDrive = { target: twisted, frequency: 4 }),
      vec(),
      twisted,
    ],
    ['a length', rod, (joint) => (joint.length = 3), vec(-2), none],
    ['an anchor', rod, (joint) => (joint.anchorB.x = 2), X, none],
    ['a target', target, (joint) => joint.setTarget(Z, twisted), Z, twisted],
    [
      'a target in place',
      target,
      (joint) => joint.target.position.copy(Y) && (joint.target.quaternion = twisted),
      Y,
      twisted,
    ],
    ['a suspension', wheel, (joint) => (joint.suspension.targetPosition = 0.2), vec(0, 0.2), none],
    ['steering', wheel, (joint) => (joint.steering.targetPosition = 0.4), vec(), turn(vec(0, 1), 0.4)],
  ])('wake the body and take effect: %s', (_, make, edit, position, quaternion) => {
    const { world, joint } = sleepingJoint<Joint>(make);
    edit(joint);
    expect(joint.bodyA.isSleeping).toBe(false);
    run(world, 240);
    expectVector(joint.bodyA.position, position, 0.01);
    expectRotation(joint.bodyA.quaternion, quaternion, 0.01);
  });

  it('wake nothing when they are set to what they were', () => {
    const { joint } = sleepingJoint(hinge);
    joint.motor = servo;
    joint.limits!.lower = -1;
    joint.frameA.position.set(0, 0, 0);
    joint.friction = 0;
    const { joint: grab } = sleepingJoint(target);
    grab.setTarget(vec());
    expect([joint.bodyA.isSleeping, grab.body.isSleeping]).toEqual([true, true]);
  });

  it('are copied, and read like plain data', () => {
    const motor = { targetVelocity: 1, maxForce: 40 };
    const joint = new HingeJoint({ bodyA: cube(1), motor, limits });
    motor.maxForce = 0;
    const saved = joint.motor;
    expect(joint.motor).toBe(saved);
    expect(joint.angularDrives[0]).toBe(saved);
    expect(structuredClone(joint.angular)).toEqual([limits, 'locked', 'locked']);
    joint.motor = joint.limits = undefined;
    expect([joint.motor, joint.limits, joint.angular[0]]).toEqual([undefined, undefined, 'free']);
    joint.motor = saved;
    expect(JSON.stringify(joint.motor)).toBe('{"targetVelocity":1,"maxForce":40}');
  });
});

describe('joined bodies', () => {
  it.each([
    [undefined, 0.5, true],
    [false, 2, false],
    ['unlessOverlapping', 0.5, false],
    ['unlessOverlapping', 2, true],
  ] as const)('with collideConnected %s, made %f m apart, collide: %s', (collideConnected, height, collide) => {
    const world = makeWorld();
    const [bodyA, bodyB] = [cube(1, { type: 'static' }), cube(1)].map((body) => world.addBody(body));
    const joint = new SliderJoint({ bodyA, bodyB, axis: Y, limits: { lower: 0, upper: 5 }, collideConnected });
    bodyB.position.y = height;
    world.addJoint(joint);
    run(world, 120);
    expect([joint.collideConnected, joint.collideConnectedSetting]).toEqual([collide, collideConnected ?? true]);
    expectNear(bodyB.position.y, collide ? 1 : 0, 0.01);
    world.removeJoint(joint);
    bodyB.position.y = 2;
    run(world, 120);
    expectNear(bodyB.position.y, 1, 0.01);
  });
});

describe('a target joint', () => {
  it.each([1, 1000])('sags by g / (2πf)² under %d kg, and lets go at 0 Hz', (mass) => {
    const world = makeWorld();
    const grab = world.addJoint(new TargetJoint({ body: addWeight(world, { mass }) }));
    run(world, 120);
    expectNear(grab.body.position.y, -GRAVITY / (10 * Math.PI) ** 2, 2e-4);
    grab.frequency = 0;
    run(world, 60);
    expectNear(grab.body.velocity.y, -GRAVITY, 1e-3);
  });

  it('keeps up with a target whose velocity it is told', () => {
    const world = weightless();
    const grab = world.addJoint(new TargetJoint({ body: addWeight(world), frequency: 2 }));
    run(world, 180, () => grab.setTarget(vec(world.time), undefined, X));
    expectNear(grab.body.position.x, 3, 0.02);
  });

  it('pulls with no more than its force along each axis', () => {
    const world = weightless();
    const grab = world.addJoint(new TargetJoint({ body: addWeight(world), position: vec(50, 0, -50), maxForce: 20 }));
    run(world, 60);
    expectVector(grab.body.velocity, vec(2, 0, -2), 0.01);
  });

  it('holds a body as it was turned, or lets it hang from its anchor', () => {
    const world = makeWorld();
    const quaternion = turn(vec(0, 1), 1);
    const body = addWeight(world, { quaternion, angularDamping: 5 });
    const grab = world.addJoint(new TargetJoint({ body, anchor: vec(0.1), turnFrequency: 30 }));
    run(world, 120);
    expectRotation(body.quaternion, quaternion, 0.05);
    grab.turns = false;
    run(world, 600);
    expectVector(body.directionToWorld(vec(1)), Y, 0.01);
  });
});

describe('a car on wheel joints', () => {
  /** It faces along x, so its axles lie along z. */
  function addCar() {
    const world = makeWorld();
    addFloor(world, { friction: 1 });
    const colliders = [new BoxCollider({ size: vec(3, 0.3, 1) })];
    const bodyA = world.addBody(new Body({ colliders, mass: 400, position: vec(0, 0.6) }));
    const wheels = [vec(1, 0.3, 0.9), vec(1, 0.3, -0.9), vec(-1, 0.3, 0.9), vec(-1, 0.3, -0.9)].map((anchor) => {
      const bodyB = world.addBody(ball(0.3, { position: anchor, mass: 20 }, { friction: 1 }));
      const suspension = { stiffness: 2e4, damping: 2e3 };
      return world.addJoint(new WheelJoint({ bodyA, bodyB, anchor, axis: vec(0, 0, -1), suspension }));
    });
    run(world, 120);
    return { world, chassis: bodyA, wheels };
  }

  it('settles on its springs, and drives at spin × radius', () => {
    const { world, chassis, wheels } = addCar();
    // XPBD's two passes in a substep do not carry all of a heavy chassis through its light wheels.
    const tolerance = bySolver(2e-3, 3e-3);
    for (const wheel of wheels) expectNear(wheel.suspensionTravel, (100 * GRAVITY) / 2e4, tolerance);
    for (const wheel of wheels) wheel.motor = { targetVelocity: 20, maxForce: 100 };
    run(world, 300);
    expectVector(chassis.velocity, vec(6), 0.05);
  });

  it('turns on the circle that its steering gives', () => {
    const { world, chassis, wheels } = addCar();
    for (const wheel of wheels.slice(0, 2)) wheel.steering = { targetPosition: 0.2, stiffness: 1e5, damping: 1e3 };
    for (const wheel of wheels.slice(2)) wheel.friction = 0.1;
    wheels[2].motor = { targetVelocity: 8, maxForce: 100 };
    const turning = trace(world, 300, () => chassis.angularVelocity.y / chassis.velocity.length());
    expectNear(wheels[0].steeringAngle, 0.2, 0.01);
    expectNear(turning.at(-1), Math.tan(0.2) / 2, 0.015);
  });

  it.each([Z, DOWN, vec(0, -1, 1), vec(5, 1, -1)])('travels along %j, as far as that is across the axle', (up) => {
    const { frameB } = new WheelJoint({ bodyA: cube(1), up });
    expectVector(vec(0, 1).applyQuaternion(frameB.quaternion), up.clone().setX(0).normalize());
  });
});

describe('bad input', () => {
  allowWrongOptions();
  const bodyA = cube(1);

  it.each([
    [() => new HingeJoint(undefined as never), PhysicsError, /^HingeJoint: options must be an object/],
    [() => new FixedJoint({} as never), PhysicsError, /^FixedJoint: bodyA must be a Body/],
    [() => new TargetJoint({ bodyA } as never), PhysicsError, /^TargetJoint: body must be a Body/],
    [() => new DistanceJoint({ bodyA, bodyB: bodyA }), PhysicsError, /same body/],
    [() => new SliderJoint({ bodyA, axis: vec() }), PhysicsError, /^SliderJoint: axis must be longer than zero/],
    [() => new HingeJoint({ bodyA, anchor: vec(NaN) }), PhysicsError, /^HingeJoint: anchor must be finite/],
    [() => new HingeJoint({ bodyA, frameA: {} }), PhysicsError, /Give both/],
    [() => new HingeJoint({ bodyA, limits: [0, 1] as never }), PhysicsError, /^HingeJoint: limits .* { lower, upper }/],
    [() => new HingeJoint({ bodyA, limits: { lower: 1, upper: 0 } }), RangeError, /^HingeJoint: limits: lower \(1\)/],
    [() => new HingeJoint({ bodyA, motor: { maxForce: -1 } }), RangeError, /^HingeJoint: motor.maxForce .* is -1/],
    [() => new SixDofJoint({ bodyA, linear: ['free', 'open' as never] }), PhysicsError, /linear\[1\] .* is "open"/],
    [
      () => new SixDofJoint({ bodyA, angular: Array(4).fill('free') }),
      PhysicsError,
      /angular must be an array of three/,
    ],
    [() => new ConeTwistJoint({ bodyA, swingLimit: 45 }), RangeError, /^ConeTwistJoint: swingLimit .* is 45/],
    [() => new DistanceJoint({ bodyA, length: -1 }), RangeError, /^DistanceJoint: length/],
    [() => new WheelJoint({ bodyA, axis: Y }), PhysicsError, /^WheelJoint: up must be across the axle/],
    [() => new FixedJoint({ bodyA, collideConnected: 1 as never }), PhysicsError, /"unlessOverlapping"/],
    [() => makeWorld().addJoint({} as never), PhysicsError, /^World.addJoint: joint must be a Joint/],
    [() => makeWorld().addJoint(new FixedJoint({ bodyA })), PhysicsError, /bodyA is not in this world/],
  ])('is refused by name (%#)', (call, kind, message) => {
    expect(call).toThrow(kind);
    expect(call).toThrow(message);
  });

  it('leaves a running joint as it was', () => {
    const world = weightless();
    const settings = { limits: { lower: 0, upper: 1 }, motor: { targetVelocity: 1, maxForce: 100 } };
    const slider = world.addJoint(new SliderJoint({ bodyA: addWeight(world), ...settings }));
    const grab = new TargetJoint({ body: slider.bodyA });
    expect(() => (slider.motor!.targetVelocity = NaN)).toThrow(RangeError);
    expect(() => (slider.motor = { targetVelocity: -1, stiffness: Infinity })).toThrow(/^SliderJoint.motor.stiffness/);
    expect(() => (slider.limits!.lower = 2)).toThrow(/assign both at once/);
    expect(() => slider.frameA.position.set(1, NaN, 0)).toThrow(PhysicsError);
    expect(() => (slider.collideConnected = false)).toThrow(/Remove the joint/);
    expect(() => grab.setTarget(X, new Quaternion(0, 0, 0, 0))).toThrow(/^TargetJoint.setTarget: quaternion/);
    expect({ limits: slider.limits, motor: slider.motor }).toEqual(settings);
    expectVector(grab.target.position, vec());
    run(world, 120);
    expectVector(slider.bodyA.position, X, 0.005);
  });

  it.each([
    ['a rod of no length', (bodyA: Body) => new DistanceJoint({ bodyA })],
    ['a rod whose ends coincide', (bodyA: Body) => new DistanceJoint({ bodyA, length: 1 })],
    [
      'a motor with no limit against a stop',
      (bodyA: Body) => new HingeJoint({ bodyA, limits: { lower: 0, upper: 1 }, motor: { targetVelocity: 1e9 } }),
    ],
    ['endless friction', (bodyA: Body) => new ConeTwistJoint({ bodyA, anchor: X, friction: Infinity })],
    ['an anchor at the edge of the world', (bodyA: Body) => new HingeJoint({ bodyA, anchor: vec(0, 1e9, 1e9) })],
    ['the stiffest pull from afar', (body: Body) => new TargetJoint({ body, position: vec(1e9), frequency: 1e6 })],
    [
      'the stiffest spring from afar',
      (bodyA: Body) => new SliderJoint({ bodyA, motor: { targetPosition: 1e7, stiffness: 1e24, damping: Infinity } }),
    ],
  ])('at the edge of what is allowed keeps a body finite: %s', (_, make) => {
    const world = makeWorld();
    const { bodyA } = world.addJoint<Joint>(make(addWeight(world)));
    run(world, 60);
    expect(
      [...bodyA.position, ...bodyA.quaternion, ...bodyA.velocity].filter((part) => !Number.isFinite(part)),
    ).toEqual([]);
  });
});

describe('a world with joints', () => {
  it('counts them in its stats', () => {
    const world = makeWorld();
    const joint = world.addJoint(new FixedJoint({ bodyA: world.addBody(cube(1)) }));
    expect(world.stats.joints).toBe(1);
    world.removeJoint(joint);
    expect(world.stats.joints).toBe(0);
  });

  it.each([{ angularZ: true }, { linearX: true }])('stays finite when a weld repeats the lock %o', (locks) => {
    const world = makeWorld();
    for (let index = 0; index < 24; index++) {
      const pose = { position: vec(1, 0.3 * (index % 3)), quaternion: turn(vec(0, 0, 1), 0.37 * index) };
      const body = world.addBody(cube(1, { ...pose, locks }, { collidesWith: 0 }));
      world.addJoint(new FixedJoint({ bodyA: body, anchor: vec() }));
    }
    run(world, 300);
    for (const { position, quaternion } of world.bodies) {
      expect(position.length() + quaternion.length()).toBeLessThan(Infinity);
    }
  });
});

describe('a hinge on a body that is locked to a plane', () => {
  it.each([0, 0.75, 1.25, 4])('swings as it would without the locks, when turned by %d', (angle) => {
    const [free, locked] = [{}, { linearZ: true, angularX: true, angularY: true }].map((locks) => {
      const world = makeWorld();
      const body = world.addBody(cube(0.5, { position: vec(1), quaternion: turn(vec(0, 0, 1), angle), locks }));
      world.addJoint(new HingeJoint({ bodyA: body, anchor: vec(), axis: Z }));
      run(world, 30);
      return body.position;
    });
    expect(free.y).toBeLessThan(-0.5);
    expectVector(locked, free, 1e-3);
  });
});

it('takes up a strength that is given, taken away and given again while it bears a load', () => {
  const world = makeWorld();
  const [first, second] = [0, 3].map((x) => {
    const bodyA = world.addBody(cube(1, { position: vec(x), mass: 10, canSleep: false }));
    return world.addJoint(new FixedJoint({ bodyA }));
  });
  run(world, 10);
  first.breakForce = second.breakForce = 1000;
  run(world, 10);
  first.breakForce = Infinity;
  second.breakForce = 50;
  run(world, 2);
  expect(world.joints).toEqual([first]);
  first.breakForce = 50;
  run(world, 2);
  expect(world.joints).toEqual([]);
});

it('moves to the same bits whether a drive is given a new target or is replaced', () => {
  const play = (isReplaced: boolean) => {
    const world = makeWorld();
    const [a, b, c] = [0, 3, 6].map((x) => world.addBody(cube(1, { position: vec(x), mass: 10 })));
    const hinge = world.addJoint(new HingeJoint({ bodyA: a, axis: Z, friction: 1, motor: { frequency: 2 } }));
    // A drive that cannot push must not lend its target to the friction beside it.
    const idle = world.addJoint(new HingeJoint({ bodyA: b, axis: Z, friction: 50, motor: { maxForce: 0 } }));
    const cone = world.addJoint(new ConeTwistJoint({ bodyA: c, orientationDrive: { frequency: 2 } }));
    const hashes = [];
    for (let step = 0; step < 600; step++) {
      // They fall asleep in the pause, and the creep at the end must keep the hinge awake.
      const targetPosition = step < 60 || step > 300 ? 0.002 * Math.min(step, 400) : 0.12;
      const [targetVelocity, target] = [step > 400 ? 1e-3 : 0, turn(X, targetPosition)];
      if (isReplaced) {
        hinge.motor = { frequency: 2, targetPosition, targetVelocity };
        cone.orientationDrive = { frequency: 2, target };
      } else {
        Object.assign(hinge.motor, { targetPosition, targetVelocity });
        cone.orientationDrive.target.copy(target);
      }
      idle.motor.targetVelocity = step;
      world.fixedStep();
      if (step === 300 || step === 599) expect(a.isSleeping).toBe(step === 300);
      hashes.push(world.stateHash());
    }
    expectNear(hinge.angle, 0.8, 0.02);
    expectNear(idle.angle, 0, 1e-6);
    return hashes;
  };
  expect(play(false)).toEqual(play(true));
});
