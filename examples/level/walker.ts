import type { World } from 'clatter';
import { CharacterController } from 'clatter/game';
import * as THREE from 'three';
import type { Input } from './input.js';

const UP = new THREE.Vector3(0, 1, 0);
const RUN_SPEED = 5;
const CROUCH_SPEED = 2.2;
const ACCELERATION = 45;
const TURN_RATE = 14;
/** Twice the real gravity makes a jump of the same height shorter, and so easier to aim. */
const GRAVITY_SCALE = 2;
const JUMP_SPEED = 7.4;
/** For how many seconds after running off an edge a jump still works. */
const COYOTE_TIME = 0.12;

const wanted = new THREE.Vector3();
const facing = new THREE.Quaternion();

/** The player on foot. */
export class Walker {
  readonly character: CharacterController;
  private readonly pace = new THREE.Vector3();
  private timeToJump = 0;

  constructor(world: World, object: THREE.Object3D) {
    this.character = world.use(
      new CharacterController({ object, height: 1.7, crouchHeight: 1.2, radius: 0.33, rewindsWithWorld: true }),
    );
    this.character.body.gravityScale = GRAVITY_SCALE;
  }

  /** How fast the legs are going, in m/s. Unlike the character's velocity, it leaves out a ride on the ferry. */
  get speed(): number {
    return this.pace.length();
  }

  control({ ahead, left, bearing, jump, crouch }: Input, timestep: number): void {
    const { character, pace } = this;
    character.crouch(crouch);

    const speed = character.isCrouching ? CROUCH_SPEED : RUN_SPEED;
    wanted.set(-left, 0, -ahead).clampLength(0, 1).applyAxisAngle(UP, bearing).multiplyScalar(speed);
    if (ahead || left) {
      facing.setFromAxisAngle(UP, Math.atan2(wanted.x, wanted.z));
      character.body.quaternion.rotateTowards(facing, TURN_RATE * timestep);
    }
    character.walk(pace.add(wanted.sub(pace).clampLength(0, ACCELERATION * timestep)));

    this.timeToJump = character.isGrounded ? COYOTE_TIME : this.timeToJump - timestep;
    if (jump && this.timeToJump > 0) {
      this.timeToJump = 0;
      if (!character.jump(JUMP_SPEED)) character.launch({ x: 0, y: JUMP_SPEED, z: 0 });
    }
  }

  /** Forgets the last input. */
  halt(): void {
    this.character.walk(this.pace.set(0, 0, 0));
    this.timeToJump = 0;
  }

  teleport(position: THREE.Vector3Like): void {
    this.halt();
    this.character.teleport(position);
  }
}
