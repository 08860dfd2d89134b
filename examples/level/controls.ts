// Turns the keys into the controls of a character or a car.
import type { CharacterController, RaycastVehicle } from 'clatter/game';
import * as THREE from 'three';
import { isHeld, readStick } from '../common/keys.js';

const UP = new THREE.Vector3(0, 1, 0);
const velocity = new THREE.Vector3();
const facing = new THREE.Quaternion();

/** Ahead is away from the camera, whose `bearing` is its angle about the player. */
export function walk(player: CharacterController, bearing: number): void {
  const { ahead, left } = readStick();
  velocity
    .set(-left, 0, -ahead)
    .applyAxisAngle(UP, bearing)
    .setLength(player.isCrouching ? 2 : 4);
  player.walk(velocity);
  player.crouch(isHeld('KeyC'));
  if (isHeld('Space')) player.jump();
  if (ahead || left)
    player.body.quaternion.rotateTowards(facing.setFromAxisAngle(UP, Math.atan2(velocity.x, velocity.z)), 0.25);
}

/** The key against the car's motion brakes, and then reverses. */
export function drive(car: RaycastVehicle): void {
  const { ahead, left } = readStick();
  const isBraking = isHeld('Space') || ahead * car.speed < -0.5;
  car.throttle = isBraking ? 0 : ahead;
  car.brake = Number(isBraking);
  car.steering += THREE.MathUtils.clamp(left - car.steering, -0.08, 0.08);
}

export function park(car: RaycastVehicle): void {
  car.throttle = 0;
  car.brake = 1;
}
