import { CharacterController } from 'clatter/game';
import * as THREE from 'three';
import { isHeld, readStick } from '../common/keys.js';
import type { Stage } from '../common/stage.js';
import type { Figure } from './figure.js';

const UP = new THREE.Vector3(0, 1, 0);

/** How far past the doorway the figure goes by itself before it turns, in metres. */
const BEAT = 2.8;

/** How far from the doorway it may be steered, in metres. The camera does not follow, so it would be lost beyond. */
const RANGE = 4.5;

/** Has the figure pace through the doorway until the keys take over. */
export function addWalker(stage: Stage, figure: Figure): void {
  const { world, controls } = stage;
  const walker = world.use(new CharacterController({ object: figure }));
  // The capsule is wider than the figure, and would hide the cape from the pointer.
  walker.body.userData.isUnseen = true;
  const velocity = new THREE.Vector3(0, 0, 1.4);
  const outward = new THREE.Vector3();
  const facing = new THREE.Quaternion();
  let isSteered = false;

  world.use({
    name: 'walker',
    beforeStep(_, timestep) {
      const { ahead, left } = readStick();
      isSteered ||= ahead !== 0 || left !== 0;
      if (isSteered) velocity.set(-left, 0, -ahead).applyAxisAngle(UP, controls.getAzimuthalAngle()).setLength(2.5);
      else if (walker.position.z * Math.sign(velocity.z) > BEAT) velocity.negate();
      outward.copy(walker.position).setY(0);
      if (outward.length() > RANGE && outward.dot(velocity) > 0) velocity.projectOnPlane(outward);
      walker.walk(velocity);
      if (isHeld('Space')) walker.jump();
      if (velocity.lengthSq() > 0.1) facing.setFromAxisAngle(UP, Math.atan2(velocity.x, velocity.z));
      walker.body.quaternion.rotateTowards(facing, 8 * timestep);
      figure.stride(Math.hypot(walker.velocity.x, walker.velocity.z), timestep);
    },
  });
}
