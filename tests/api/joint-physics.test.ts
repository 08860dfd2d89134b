import {
  Body,
  ConeTwistJoint,
  DistanceJoint,
  FixedJoint,
  HingeJoint,
  SixDofJoint,
  SliderJoint,
  SphereCollider,
} from 'clatter';
import { describe, expect, it } from 'vitest';
import { addRagdoll, addWeight, periodOf, trace, WEIGHT_INERTIA, X, Y, Z } from './joint-support.js';
import {
  addFloor,
  ball,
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

const WEIGHT = 10 * GRAVITY;

describe('a pendulum', () => {
  const swing = 0.1;
  const start = vec(2 * Math.sin(swing), -2 * Math.cos(swing));
  const periodFor = (length: number) => 2 * Math.PI * Math.sqrt(length / GRAVITY) * (1 + swing ** 2 / 16);
  const rigidPeriod = periodFor(2 + WEIGHT_INERTIA / 20);

  it.each([
    ['rod', (bodyA: Body) => new DistanceJoint({ bodyA }), periodFor(2)],
    ['rope', (bodyA: Body) => new DistanceJoint({ bodyA, slack: true }), periodFor(2)],
    ['hinge', (bodyA: Body) => new HingeJoint({ bodyA, anchor: vec(), axis: Z }), rigidPeriod],
    ['ball joint', (bodyA: Body) => new ConeTwistJoint({ bodyA, anchor: vec() }), rigidPeriod],
  ])('on a %s keeps its period and its swing', (_, tie, period) => {
    const world = makeWorld();
    const bob = addWeight(world, { position: start });
    world.addJoint(tie(bob));
    const path = trace(world, 900, () => bob.position.x);
    expectNear(periodOf(path), period, 0.002 * period);
    expectNear(Math.max(...path.slice(-180)), start.x, 0.02 * start.x);
  });

  it('swings about its centre of mass, wherever its origin is', () => {
    const world = makeWorld();
    const bob = world.addBody(ball(0.1, { canSleep: false }, { offset: start }));
    world.addJoint(new HingeJoint({ bodyA: bob, axis: Z }));
    expectNear(periodOf(trace(world, 900, () => bob.worldCenterOfMass.x)), periodFor(2.002), 0.006);
    expectVector(bob.position, vec(), 1e-3);
  });

  it('is the same 100 km from the origin', () => {
    const world = makeWorld();
    const pivot = vec(1e5, 0, -1e5);
    const bob = addWeight(world, { position: start.clone().add(pivot) });
    world.addJoint(new HingeJoint({ bodyA: bob, anchor: pivot, axis: Z }));
    expectNear(periodOf(trace(world, 900, () => bob.position.x - pivot.x)), rigidPeriod, 0.006);
  });
});

describe('a distance joint', () => {
  it('is in tension under a weight, and in compression as a prop', () => {
    const world = makeWorld();
    const hanger = world.addJoint(new DistanceJoint({ bodyA: addWeight(world), anchorB: Y }));
    const ground = addFloor(world);
    const prop = world.addJoint(
      new DistanceJoint({ bodyA: ground, bodyB: addWeight(world, { position: vec(5, 2) }), anchorA: vec(5) }),
    );
    ground.colliders[0].collidesWith = 0;
    run(world, 30);
    expectNear(hanger.tension, WEIGHT, 0.01 * WEIGHT);
    expectNear(prop.tension, -WEIGHT, 0.01 * WEIGHT);
    expectVector(hanger.currentAnchors().pointB, Y);
    expectNear(hanger.currentAnchors().distance, 1, 1e-3);
  });

  it.each([0, 1e-4])('of compliance %f lets a body fall freely while it is slack, and then holds it', (compliance) => {
    const world = makeWorld();
    const bodyA = addWeight(world);
    const rope = world.addJoint(
      new DistanceJoint({ bodyA, anchorB: Y, length: 3, slack: true, compliance, damping: 30 }),
    );
    run(world, 30);
    expect(rope.tension).toBe(0);
    expectNear(bodyA.velocity.y, -GRAVITY / 2, 1e-3);
    run(world, 240);
    expectNear(bodyA.position.y, -2 - WEIGHT * compliance, 1e-3);
    expectNear(rope.tension, WEIGHT, 0.01 * WEIGHT);
  });

  it('rings as a spring of stiffness 1 / compliance, and dies out at its damping', () => {
    const world = weightless();
    const bodyA = addWeight(world, { position: vec(2.5) });
    world.addJoint(new DistanceJoint({ bodyA, length: 2, compliance: 1 / 90, damping: 0.5 }));
    const stretch = trace(world, 600, () => bodyA.position.x - 2);
    const period = (2 * Math.PI) / Math.sqrt(9 - 0.25 ** 2);
    expectNear(periodOf(stretch), period, 0.01 * period);
    expectNear(Math.max(...stretch.slice(90)), 0.5 * Math.exp(-0.25 * period), 0.015);
  });
});

describe('a drive', () => {
  it.each([0.01, 10, 1e5])('has the frequency and damping ratio that it is given, on %f kg', (mass) => {
    const world = weightless();
    const motor = { targetPosition: 1, frequency: 1, dampingRatio: 0.2 };
    const slider = world.addJoint(new SliderJoint({ bodyA: addWeight(world, { mass }), motor }));
    const error = trace(world, 200, () => slider.position - 1);
    const slowing = Math.sqrt(1 - 0.2 ** 2);
    expectNear(periodOf(error), 1 / slowing, 0.015);
    expectNear(Math.max(...error), Math.exp((-0.2 * Math.PI) / slowing), 0.03);
  });

  it('takes its frequency about the hinge, not about the centre of mass', () => {
    const world = weightless();
    const motor = { targetPosition: 0.2, frequency: 1, dampingRatio: 0 };
    const hinge = world.addJoint(new HingeJoint({ bodyA: addWeight(world), anchor: Y, motor }));
    expectNear(periodOf(trace(world, 200, () => hinge.angle - 0.2)), 1, 0.02);
  });

  it('does not overshoot at the default damping ratio', () => {
    const world = weightless();
    const slider = world.addJoint(
      new SliderJoint({ bodyA: addWeight(world), motor: { targetPosition: 1, frequency: 2 } }),
    );
    expectNear(Math.max(...trace(world, 120, () => slider.position)), 1, 1e-4);
  });

  it('sags by weight / stiffness', () => {
    const world = makeWorld();
    const motor = { targetPosition: 0, stiffness: 1000, damping: 200 };
    const slider = world.addJoint(new SliderJoint({ bodyA: addWeight(world), axis: Y, motor }));
    run(world, 180);
    expectNear(slider.position, -WEIGHT / 1000, 1e-4);
  });

  it('accelerates at its force limit, and then holds its speed', () => {
    const world = weightless();
    const bodyA = addWeight(world);
    const hinge = world.addJoint(new HingeJoint({ bodyA, axis: Y, motor: { targetVelocity: 4, maxForce: 0.2 } }));
    run(world, 60);
    expectVector(bodyA.angularVelocity, vec(0, 0.2 / WEIGHT_INERTIA), 0.01);
    expectVector(hinge.torque, vec(0, 0.2), 1e-3);
    run(world, 60);
    expectVector(bodyA.angularVelocity, vec(0, 4), 1e-3);
  });

  it.each([1e3, 1e6, 1e12, 1e24])('is stable at a stiffness of %d, with no damping', (stiffness) => {
    const world = weightless();
    const motor = { targetPosition: 0.5, stiffness };
    const slider = world.addJoint(new SliderJoint({ bodyA: addWeight(world), motor }));
    const hinge = world.addJoint(
      new HingeJoint({ bodyA: addWeight(world, { position: vec(0, 5) }), anchor: vec(0, 4.5), motor }),
    );
    const errors = trace(world, 900, () => Math.max(Math.abs(slider.position - 0.5), Math.abs(hinge.angle - 0.5)));
    expect(Math.max(...errors)).toBeLessThanOrEqual(0.5);
    // A spring that is slower than the step goes on ringing, as it should.
    if (stiffness > 1e3) expect(errors.at(-1)).toBeLessThan(0.05);
  });

  it('turns a ball joint to an orientation, and follows an edit of it', () => {
    const world = weightless();
    const bodyA = addWeight(world);
    const target = turn(vec(1, 2, 3), 2);
    const joint = world.addJoint(new ConeTwistJoint({ bodyA, orientationDrive: { target, frequency: 3 } }));
    run(world, 90);
    expectRotation(bodyA.quaternion, target, 1e-3);
    joint.orientationDrive!.target.setFromAxisAngle(Z, 0.6);
    run(world, 90);
    expectVector(joint.measure().swing, vec(0, 0, 0.6), 1e-3);
  });

  it('turns a ball joint with no more than its torque', () => {
    const world = weightless();
    const orientationDrive = { target: turn(vec(1, 1, 1), 2), stiffness: 1e4, maxTorque: 0.1 };
    const { bodyA } = world.addJoint(new ConeTwistJoint({ bodyA: addWeight(world), orientationDrive }));
    run(world, 30);
    expectNear(bodyA.angularVelocity.length(), 0.05 / WEIGHT_INERTIA, 0.01);
  });
});

describe('limits', () => {
  it.each([
    [-0.5, 1],
    [2.5, 4],
    [-4, -2.5],
    [-1, 5],
    [-3.1, 3.1],
  ])('from %f to %f stop a hinge at both ends', (lower, upper) => {
    const world = weightless();
    const motor = { targetVelocity: 3, maxForce: 1 };
    const hinge = world.addJoint(new HingeJoint({ bodyA: addWeight(world), axis: Z, motor }));
    hinge.bodyA.quaternion.setFromAxisAngle(Z, (lower + upper) / 2);
    hinge.limits = { lower, upper };
    run(world, 180);
    expectNear(hinge.angle, upper, 0.005);
    hinge.motor!.targetVelocity = -3;
    run(world, 180);
    expectNear(hinge.angle, lower, 0.005);
  });

  it('stop a fast slider, and may be open at one end', () => {
    const world = weightless();
    const limits = { lower: -Infinity, upper: 1 };
    const slider = world.addJoint(new SliderJoint({ bodyA: addWeight(world, { velocity: vec(50) }), limits }));
    expectNear(Math.max(...trace(world, 30, () => slider.position)), 1, 0.01);
    slider.bodyA.velocity.x = -50;
    run(world, 60);
    expectNear(slider.position, -49, 0.02);
  });

  it.each([
    [0.7, vec(0, 0.6, 0.8), 0.7],
    [{ aboutY: 1.4, aboutZ: 0.6 }, Y, 1.4],
    [{ aboutY: 1.4, aboutZ: 0.6 }, Z, 0.6],
    [{ aboutY: 1, aboutZ: 0 }, Y, 1],
    [0, Z, 0],
  ])('keep a swing in the cone %j', (swingLimit, about, reach) => {
    const world = weightless();
    const bodyA = addWeight(world);
    const joint = world.addJoint(new ConeTwistJoint({ bodyA, swingLimit }));
    run(world, 120, () => bodyA.applyTorque(about.clone().multiplyScalar(0.2)));
    expectVector(joint.measure().swing, about.clone().multiplyScalar(reach), 0.01);
  });

  it('hold a ragdoll together as it falls, until it sleeps', () => {
    const world = makeWorld();
    addFloor(world);
    const joints = addRagdoll(world, 2, { swingLimit: 0.8, twistLimits: { lower: -0.5, upper: 0.5 } });
    const worst = { gap: 0, swing: 0, twist: 0 };
    run(world, 600, () => {
      for (const { linear, swing, twist } of joints.map((joint) => joint.measure())) {
        worst.gap = Math.max(worst.gap, linear.length());
        worst.swing = Math.max(worst.swing, swing.length() - 0.8);
        worst.twist = Math.max(worst.twist, Math.abs(twist) - 0.5);
      }
    });
    expect.soft(worst.gap).toBeLessThan(0.02);
    expect.soft(worst.swing).toBeLessThan(0.1);
    expect.soft(worst.twist).toBeLessThan(0.1);
    expect(world.stats.awakeBodies).toBe(0);
  });
});

describe('friction', () => {
  /** A weight half a metre from its pivot, which takes 49 N·m to hold level. */
  function lidAngleAfter(Kind: typeof HingeJoint | typeof ConeTwistJoint, friction: number, steps: number) {
    const world = makeWorld();
    const joint = world.addJoint(
      new Kind({ bodyA: addWeight(world, { position: vec(0.5) }), anchor: vec(), axis: Z, friction }),
    );
    run(world, steps);
    return joint.measure().twist;
  }

  it.each([HingeJoint, ConeTwistJoint])('keeps a lid where it is opened, until it is too weak (%#)', (Kind) => {
    expectNear(lidAngleAfter(Kind, 60, 600), 0, 0.005);
    const acceleration = (WEIGHT / 2 - 40) / (2.5 + WEIGHT_INERTIA);
    expectNear(lidAngleAfter(Kind, 40, 15), -acceleration / 32, 0.01);
  });

  it('slows a ball joint alike about every axis', () => {
    const world = weightless();
    const bodyA = addWeight(world, { angularVelocity: vec(2, 2, 1) });
    world.addJoint(new ConeTwistJoint({ bodyA, friction: WEIGHT_INERTIA }));
    run(world, 60);
    expectVector(bodyA.angularVelocity, vec(2, 2, 1).setLength(2), 0.01);
  });

  it('stops a slider in mv² / 2F', () => {
    const world = weightless();
    const slider = world.addJoint(
      new SliderJoint({ bodyA: addWeight(world, { velocity: vec(2) }), linearFriction: 20 }),
    );
    run(world, 120);
    expectNear(slider.position, 1, 0.01);
  });
});

describe('loads', () => {
  it('on a weld are the weight, and its moment about the anchor', () => {
    const world = makeWorld();
    const weld = world.addJoint(new FixedJoint({ bodyA: addWeight(world, { position: vec(0.5) }), anchor: vec() }));
    run(world, 120);
    expectVector(weld.force, vec(0, WEIGHT), 0.01 * WEIGHT);
    expectVector(weld.torque, vec(0, 0, WEIGHT / 2), 0.005 * WEIGHT);
    expectVector(weld.bodyA.position, vec(0.5), 0.005);
  });

  it('are those on body B', () => {
    const world = makeWorld();
    const wall = world.addBody(new Body({ type: 'static' }));
    const holding = world.addJoint(new FixedJoint({ bodyA: wall, bodyB: addWeight(world, { position: DOWN }) }));
    const held = world.addJoint(new FixedJoint({ bodyA: addWeight(world, { position: Y }), bodyB: wall }));
    run(world, 60);
    expectVector(holding.force, vec(0, WEIGHT), 0.01 * WEIGHT);
    expectVector(held.force, vec(0, -WEIGHT), 0.01 * WEIGHT);
  });

  it('break a joint once, and only past its rating', () => {
    const world = makeWorld();
    const [strong, weak] = [200, 50].map((breakForce) =>
      world.addJoint(new FixedJoint({ bodyA: addWeight(world, { position: vec(breakForce) }), breakForce })),
    );
    const breaks: object[] = [];
    world.on('jointBreak', (event) => breaks.push({ ...event, listed: world.joints.includes(event.joint) }));
    run(world, 60);
    expectNear(strong.force.y, WEIGHT, 0.01 * WEIGHT);
    expect(breaks).toEqual([{ joint: weak, force: weak.force.length(), torque: expect.closeTo(0), listed: false }]);
    expect(weak.force.y).toBeGreaterThan(50);
    expect([strong.broken, weak.broken, weak.world]).toEqual([false, true, undefined]);
    expect(weak.bodyA.position.y).toBeLessThan(-4);
  });

  it('break a joint by torque with nobody listening, and adding it again mends it', () => {
    const world = makeWorld();
    const weld = world.addJoint(new FixedJoint({ bodyA: addWeight(world), anchor: X, breakTorque: 50 }));
    run(world, 10);
    expect([weld.broken, world.joints.length]).toEqual([true, 0]);
    weld.breakTorque = Infinity;
    world.addJoint(weld);
    run(world, 120);
    expect(weld.broken).toBe(false);
    expectVector(weld.bodyA.position, vec(), 0.02);
  });
});

describe('joined bodies', () => {
  it.each([FixedJoint, HingeJoint, SliderJoint, ConeTwistJoint])('keep their momentum as they tumble (%#)', (Kind) => {
    const world = weightless();
    const bodyA = addWeight(world, { velocity: vec(0, 1, 0), angularVelocity: vec(3, 0, 1) });
    const bodyB = addWeight(world, { position: vec(0.5), velocity: vec(0, 0, 1) });
    const spin = ({ position, velocity, angularVelocity }: Body) =>
      position.clone().cross(velocity).multiplyScalar(10).addScaledVector(angularVelocity, WEIGHT_INERTIA);
    const before = spin(bodyA).add(spin(bodyB));
    world.addJoint(new Kind({ bodyA, bodyB, anchor: vec(0.25), collideConnected: false }));
    run(world, 120);
    expectVector(bodyA.velocity.clone().add(bodyB.velocity), vec(0, 1, 1), 1e-3);
    expectVector(spin(bodyA).add(spin(bodyB)), before, 0.03 * before.length());
  });

  it.each([0, 2, Math.PI])('come together from 5 m and %f rad apart, and are not flung', (angle) => {
    const world = weightless();
    const colliders = [new SphereCollider({ radius: 0.3, offset: vec(0.2, 0.1) })];
    const bodyA = world.addBody(new Body({ colliders, position: vec(3, 4), quaternion: turn(vec(0, 1, 1), angle) }));
    world.addJoint(new SixDofJoint({ bodyA, frameA: {}, frameB: {} }));
    expect(Math.max(...trace(world, 300, () => bodyA.position.length()))).toBeLessThan(5.1);
    expectVector(bodyA.position, vec(), 1e-3);
    expectRotation(bodyA.quaternion, turn(vec(1), 0), 1e-3);
    expectVector(bodyA.velocity, vec(), 1e-3);
  });

  it('sleep together and wake together', () => {
    const world = weightless();
    const bodyA = addWeight(world, { canSleep: true });
    const bodyB = addWeight(world, { canSleep: true, position: X, angularVelocity: X });
    const hinge = world.addJoint(new HingeJoint({ bodyA, bodyB }));
    run(world, 120);
    expect(bodyA.isSleeping).toBe(false);
    hinge.friction = 10;
    bodyB.angularDamping = 20;
    run(world, 120);
    expect([bodyA.isSleeping, bodyB.isSleeping]).toEqual([true, true]);
    bodyA.applyImpulse(vec(20));
    run(world, 10);
    expectVector(bodyB.velocity, X, 0.01);
  });

  it('stay awake while a slow motor runs', () => {
    const world = weightless();
    const bodyA = addWeight(world, { canSleep: true });
    const slider = world.addJoint(new SliderJoint({ bodyA, motor: { targetVelocity: 0.01 } }));
    run(world, 300);
    expectNear(slider.position, 0.05, 1e-3);
  });
});

describe('a drive of any strength', () => {
  const drives = [
    { targetVelocity: 3 },
    { targetVelocity: -3, maxForce: 1e6 },
    { targetPosition: 2.5, stiffness: 1e12 },
  ];

  it.each(drives)('stops at its limit and sleeps there: %o', (motor) => {
    for (const Kind of [HingeJoint, SliderJoint]) {
      const world = weightless();
      const body = world.addBody(ball(0.1));
      const joint = world.addJoint(new Kind({ bodyA: body, limits: { lower: -1, upper: 1 }, motor }));
      const travel = () => Math.abs(joint.measure().twist + joint.measure().linear.x);
      run(world, 120, () => expect(travel()).toBeLessThan(1.005));
      expectNear(travel(), 1, 0.005);
      expect(body.isSleeping).toBe(true);
    }
  });
});
