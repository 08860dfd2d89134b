import { BoxCollider, ConeTwistJoint, HingeJoint, SliderJoint, type Body } from 'clatter';
import * as THREE from 'three';
import { BLUE, CHALK, RED, SLATE, TEAL, YELLOW } from '../common/palette.js';
import { addBlock } from '../common/props.js';
import type { Stage } from '../common/stage.js';

const UP = new THREE.Vector3(0, 1, 0);

/** A servo on the hinge shuts the door after every push. */
export function addDoor(stage: Stage): void {
  for (const x of [-8.3, -6.1]) addBlock(stage, { size: [0.4, 3.2, 0.4], at: [x, 1.6, 0], color: CHALK });
  addBlock(stage, { size: [2.6, 0.4, 0.4], at: [-7.2, 3.4, 0], color: CHALK });
  const door = addBlock(stage, { name: 'door', size: [1.6, 3, 0.1], at: [-7.2, 1.6, 0], color: RED, mass: 30 });
  stage.world.addJoint(
    new HingeJoint({
      bodyA: door,
      anchor: new THREE.Vector3(-8, 1.6, 0),
      axis: UP,
      limits: { lower: -1.7, upper: 0 },
      motor: { targetPosition: 0, frequency: 0.35 },
    }),
  );
  // It closes so gently that it would otherwise fall asleep ajar.
  door.canSleep = false;
  door.addBehavior({
    fixedUpdate(body, _, world) {
      if (world.stepCount % 360 === 0) body.applyImpulse(new THREE.Vector3(0, 0, 130), new THREE.Vector3(-6.5, 1.6, 0));
    },
  });
  stage.label('self-closing door', [-7.2, 4.1, 0]);
}

/** A motor holds the sails at 1.5 rad/s, but is weak enough to be stopped by hand. */
export function addWindmill(stage: Stage): void {
  const tower = stage.mesh(new THREE.CylinderGeometry(0.45, 0.8, 5, 32), CHALK, [-2.5, 2.5, -4]);
  stage.world.addBody(tower, { type: 'static', collider: 'convex' });

  const sails = stage.mesh(new THREE.SphereGeometry(0.35), SLATE, [-2.5, 4.6, -3.1]);
  sails.name = 'sails';
  const sizes = [new THREE.Vector3(5, 0.55, 0.08), new THREE.Vector3(0.55, 5, 0.08)];
  for (const size of sizes) sails.add(stage.mesh(new THREE.BoxGeometry(...size), YELLOW));
  const bodyA = stage.world.addBody(sails, { mass: 40, collider: sizes.map((size) => new BoxCollider({ size })) });
  const motor = { targetVelocity: 1.5, maxForce: 200 };
  stage.world.addJoint(new HingeJoint({ bodyA, axis: new THREE.Vector3(0, 0, 1), motor }));
  stage.label('windmill', [-2.5, 7.6, -3.1]);
}

/** A chain of ball joints, with a little friction so that it comes to rest. */
export function addLamp(stage: Stage): void {
  addBlock(stage, { size: [0.3, 6, 0.3], at: [4.2, 3, -4], color: CHALK });
  let above: Body = addBlock(stage, { size: [2.3, 0.3, 0.3], at: [3.2, 6.15, -4], color: CHALK });
  for (let link = 0; link < 5; link++) {
    const anchor = new THREE.Vector3(2.3, 6 - 0.5 * link, -4);
    const isLamp = link === 4;
    const shape = isLamp ? new THREE.ConeGeometry(0.6, 0.5, 32) : new THREE.CapsuleGeometry(0.06, 0.38);
    const mesh = stage.mesh(shape, isLamp ? RED : SLATE, [anchor.x, anchor.y - 0.25, anchor.z]);
    const velocity = new THREE.Vector3(-0.6 * link, 0, 0);
    const body = stage.world.addBody(mesh, { mass: isLamp ? 4 : 1, collider: 'convex', velocity });
    const play = { swingLimit: 1.2, friction: 0.05, collideConnected: false };
    stage.world.addJoint(new ConeTwistJoint({ bodyA: above, bodyB: body, anchor, axis: UP, ...play }));
    above = body;
  }
  stage.label('lamp on a chain', [3.2, 6.9, -4]);
}

/** A motor on a slider carries a crate up and down, and turns round at each end. */
export function addLift(stage: Stage): void {
  const height = 3.5;
  for (const x of [6.5, 8.5]) addBlock(stage, { size: [0.25, 5, 0.25], at: [x, 2.5, -1.2], color: CHALK });
  const deck = addBlock(stage, { name: 'deck', size: [2.2, 0.2, 2], at: [7.5, 0.2, 0], color: TEAL, mass: 100 });
  addBlock(stage, { name: 'cargo', size: [0.9, 0.9, 0.9], at: [7.5, 0.75, 0], color: BLUE, mass: 40 });
  const motor = { targetVelocity: 1, maxForce: 3000 };
  const lift = stage.world.addJoint(
    new SliderJoint({ bodyA: deck, axis: UP, limits: { lower: 0, upper: height }, motor }),
  );
  deck.addBehavior({
    fixedUpdate() {
      if (lift.position > height - 0.01) lift.motor!.targetVelocity = -1;
      if (lift.position < 0.01) lift.motor!.targetVelocity = 1;
    },
  });
  stage.label('lift', [7.5, 5.6, -1.2]);
}
