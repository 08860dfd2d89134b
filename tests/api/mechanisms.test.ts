// Joints as games set them up.
import {
  Body,
  ConeTwistJoint,
  DistanceJoint,
  FixedJoint,
  HingeJoint,
  SixDofJoint,
  SliderJoint,
  TargetJoint,
} from 'clatter';
import { Quaternion } from 'three';
import { expect, it } from 'vitest';
import { addWeight, trace, X, Y, Z } from './joint-support.js';
import { Random } from './random-shapes.js';
import { boxMesh, DOWN, expectNear, expectVector, GRAVITY, makeWorld, run, vec } from './support.js';

function withFixture() {
  const world = makeWorld();
  return { world, fixture: world.addBody(new Body({ type: 'static' })) };
}

it('a door opens one way as far as its stop, shuts itself, and sleeps', () => {
  const world = makeWorld();
  const door = world.addBody(boxMesh(vec(1, 2.2, 0.06), vec(-7.5, 1.15)), { mass: 40, collider: 'box' });
  const limits = { lower: -1.75, upper: 0 };
  const motor = { targetPosition: 0, stiffness: 150, damping: 60 };
  const hinge = world.addJoint(new HingeJoint({ bodyA: door, anchor: vec(-8, 1.15), axis: Y, limits, motor }));
  door.applyImpulse(vec(0, 0, 300), vec(-7, 1.15));
  const angles = trace(world, 360, () => hinge.angle);
  expectNear(Math.min(...angles), -1.75, 0.02);
  expect(Math.max(...angles)).toBeLessThan(0.005);
  expectNear(hinge.angle, 0, 0.005);
  expect(door.isSleeping).toBe(true);
});

it('a servo reaches any angle between its limits, also when the short way is barred', () => {
  const random = new Random(1);
  const world = makeWorld({ gravity: vec() });
  const hinges = Array.from({ length: 30 }, (_, index) => {
    const span = random.between(1, 6.2);
    const lower = -span * random.between(0, 1);
    // Some have no limits, and share their bundles with those that do.
    const limits = index % 5 ? { lower, upper: lower + span } : undefined;
    const anchor = vec(index);
    const bodyA = addWeight(world, { position: anchor });
    return world.addJoint(new HingeJoint({ bodyA, anchor, axis: random.direction(), limits, motor: { frequency: 2 } }));
  });
  for (let round = 0; round < 6; round++) {
    const targets = hinges.map(({ limits }) => random.between(limits?.lower ?? -3, limits?.upper ?? 3));
    hinges.forEach(
      (hinge, index) => (hinge.motor!.targetPosition = targets[index] + 2 * Math.PI * (random.below(3) - 1)),
    );
    run(world, 120);
    hinges.forEach((hinge, index) => expectNear(hinge.angle, targets[index], 0.005));
  }
});

it('a servo that aims past a limit presses on that one', () => {
  const world = makeWorld({ gravity: vec() });
  const limits = { lower: 0, upper: 5.5 };
  const hinge = world.addJoint(new HingeJoint({ bodyA: addWeight(world), axis: Z, limits, motor: { frequency: 2 } }));
  for (const [target, stop] of [
    [6.1, 5.5],
    [-0.6, 0],
  ]) {
    hinge.motor!.targetPosition = target;
    run(world, 120);
    expectNear(hinge.angle, stop, 0.005);
  }
});

it('a lift waits at the top until its motor is turned round', () => {
  const world = makeWorld();
  const bodyA = addWeight(world, { mass: 300, canSleep: true });
  const motor = { targetVelocity: 1, maxForce: 4000 };
  const lift = world.addJoint(new SliderJoint({ bodyA, axis: Y, limits: { lower: 0, upper: 4 }, motor }));
  run(world, 360);
  expectNear(lift.position, 4, 0.005);
  lift.motor = { ...lift.motor, targetVelocity: -(lift.motor?.targetVelocity ?? 1) };
  run(world, 60);
  expectNear(lift.position, 3, 0.03);
});

it('a lift on a servo stops short by its weight over the stiffness', () => {
  const { world, fixture } = withFixture();
  const motor = { targetPosition: 3, stiffness: 5e4, damping: 4e3 };
  const lift = world.addJoint(
    new SliderJoint({ bodyA: fixture, bodyB: addWeight(world, { mass: 100 }), axis: Y, motor }),
  );
  run(world, 180);
  expectNear(lift.position, 3 - (100 * GRAVITY) / 5e4, 1e-3);
});

it('a shelf holds a load that is set down, and gives way under a heavier one', () => {
  const { world, fixture } = withFixture();
  const shelf = world.addBody(boxMesh(vec(1, 0.1, 1)), { mass: 20, collider: 'box' });
  const bracket = world.addJoint(new FixedJoint({ bodyA: fixture, bodyB: shelf, anchor: vec(-0.5), breakForce: 2000 }));
  const load = addWeight(world, { position: vec(0, 0.15), mass: 50 });
  run(world, 120);
  expectNear(bracket.force.y, 70 * GRAVITY, 7);
  load.setMass(250);
  run(world, 60);
  expect(bracket.broken).toBe(true);
});

it('the hook of a crane runs to the end of its rail, and never twists', () => {
  const { world, fixture } = withFixture();
  const play = { lower: -0.4, upper: 0.4 };
  const crane = world.addJoint(
    new SixDofJoint({
      bodyA: fixture,
      bodyB: addWeight(world, { position: DOWN, velocity: vec(6, 0, 3) }),
      axis: X,
      linear: [{ lower: -5, upper: 5 }, 'locked', 'locked'],
      angular: ['locked', play, play],
      linearDrives: [{ targetVelocity: 0.5, maxForce: 800 }, undefined, undefined],
    }),
  );
  expectNear(Math.max(...trace(world, 720, () => Math.abs(crane.measure().swing.z))), 0.4, 0.02);
  expectVector(crane.measure().linear, vec(5), 0.01);
  expectNear(crane.measure().twist, 0, 0.01);
});

it('an arm with friction comes to rest within its cone', () => {
  const { world, fixture } = withFixture();
  const bodyB = addWeight(world, { position: vec(0, -0.3), mass: 3, velocity: vec(3, 0, 2), canSleep: true });
  const play = { swingLimit: { aboutY: 1.4, aboutZ: 0.6 }, twistLimits: { lower: -0.5, upper: 0.5 }, friction: 2 };
  const shoulder = world.addJoint(new ConeTwistJoint({ bodyA: fixture, bodyB, axis: DOWN, ...play }));
  expect(Math.max(...trace(world, 300, () => Math.abs(shoulder.measure().swing.z)))).toBeLessThan(0.65);
  expect(bodyB.isSleeping).toBe(true);
});

it('a muscle lifts a thigh against its weight', () => {
  const { world, fixture } = withFixture();
  const bodyB = addWeight(world, { position: vec(0, -0.25) });
  const orientationDrive = { target: new Quaternion(), frequency: 6, maxTorque: 300 };
  const hip = world.addJoint(
    new ConeTwistJoint({ bodyA: fixture, bodyB, axis: DOWN, swingLimit: 1.2, orientationDrive }),
  );
  run(world, 120, () => hip.orientationDrive!.target.setFromAxisAngle(Z, 0.6));
  const stiffness = 10 * (0.25 ** 2 + 0.2 ** 2 / 6) * (12 * Math.PI) ** 2;
  expectNear(hip.measure().swing.z, 0.6 - (10 * GRAVITY * 0.25 * Math.sin(0.59)) / stiffness, 0.003);
});

it('a crate follows the hand that holds its handle, and falls when it is let go', () => {
  const world = makeWorld();
  const body = addWeight(world, { gravityScale: 0 });
  const grab = world.addJoint(new TargetJoint({ body, anchor: vec(0, 0.1), frequency: 4, maxForce: 800 }));
  run(world, 120, () => grab.setTarget(vec(1, 2, 0)));
  expectVector(body.position, vec(1, 1.9, 0), 1e-3);
  world.removeJoint(grab);
  body.gravityScale = 1;
  run(world, 60);
  expectNear(body.velocity.y, -GRAVITY, 0.01);
});

it('each link of a chain carries those below it', () => {
  const { world, fixture } = withFixture();
  const chain = [fixture, ...[1, 2, 3, 4, 5].map((link) => addWeight(world, { position: vec(0, -0.5 * link) }))];
  const ends = { anchorA: vec(0, -0.2), anchorB: vec(0, 0.2) };
  const links = chain
    .slice(1)
    .map((bodyB, above) => world.addJoint(new DistanceJoint({ bodyA: chain[above], bodyB, ...ends })));
  run(world, 120);
  links.forEach(({ tension }, above) => expectNear(tension, (5 - above) * 10 * GRAVITY, 1));
});
