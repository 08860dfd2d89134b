import type * as THREE from 'three';
import type { Game } from './game.js';
import { find } from './nodes.js';

/** Angles are in radians, and positive is forward. Pairs are for the left side and the right. */
interface Pose {
  /** The height of the hips, in metres. */
  hips: number;
  lean: number;
  thighs: [number, number];
  knees: [number, number];
  arms: [number, number];
  /** How far the arms are raised sideways. */
  spread: number;
  elbows: number;
}

const SIDES = ['left', 'right'];
/** The metres covered in two paces. */
const STRIDE = 2.3;
const CROUCHED_STRIDE = 1.1;
/** How fast the limbs close on a pose, in 1/s. */
const BLEND_RATE = 20;

const RISING: Pose = {
  hips: 0.68,
  lean: 0.1,
  thighs: [1.2, -0.4],
  knees: [1.5, 0.7],
  arms: [-0.7, 2.6],
  spread: 0.3,
  elbows: 0.4,
};
const FALLING: Pose = {
  hips: 0.68,
  lean: -0.05,
  thighs: [0.6, -0.1],
  knees: [0.6, 0.6],
  arms: [0, 0],
  spread: 1.9,
  elbows: 0.3,
};
const SEATED: Pose = {
  hips: 0.6,
  lean: -0.05,
  thighs: [1.6, 1.6],
  knees: [0.5, 0.5],
  arms: [1, 1],
  spread: 0,
  elbows: 0.5,
};

/** A walk cycle, which at an `effort` of 0 is standing still. */
function running(phase: number, effort: number, time: number): Pose {
  const [swing, lift] = [effort * Math.sin(phase), effort * Math.cos(phase)];
  return {
    hips: 0.675 - 0.07 * swing * swing + 0.006 * Math.sin(2.5 * time),
    lean: 0.22 * effort,
    thighs: [0.25 * effort + swing, 0.25 * effort - swing],
    knees: [lift, -lift].map((own) => 0.3 * effort + 1.5 * Math.max(own, 0)) as Pose['knees'],
    arms: [-1.1 * swing, 1.1 * swing],
    spread: 0.18,
    elbows: 0.2 + effort,
  };
}

function crouching(phase: number, effort: number): Pose {
  const swing = effort * Math.sin(phase);
  return {
    hips: 0.33,
    lean: 1,
    thighs: [1.3 + swing, 1.3 - swing],
    knees: [2.2, 2.2],
    arms: [0.7 - swing, 0.7 + swing],
    spread: 0.45,
    elbows: 1.2,
  };
}

function cheering(base: Pose, time: number): Pose {
  return { ...base, arms: [0, 0], spread: 2.5 + 0.35 * Math.sin(10 * time), elbows: 0 };
}

/** Animates the player's model, which is a tree of rigid limbs, by what the character is doing. */
export class Figure {
  private readonly root: THREE.Object3D;
  private readonly seat: THREE.Object3D;
  private readonly joints = new Map<string, THREE.Object3D>();
  private phase = 0;

  constructor(private readonly game: Game) {
    this.root = find(game.level, 'figure');
    this.seat = find(game.level, 'seat');
    this.root.traverse((joint) => this.joints.set(joint.name, joint));
  }

  update(dt: number): void {
    const { progress, walker, world, objective } = this.game;
    const parent = progress.isDriving ? this.seat : walker.character.body.object!;
    if (this.root.parent !== parent) parent.add(this.root);
    const pose = progress.isDriving ? SEATED : this.advanceOnFoot(dt);
    this.blendTo(objective ? pose : cheering(pose, world.time), 1 - Math.exp(-BLEND_RATE * dt));
  }

  private advanceOnFoot(dt: number): Pose {
    const { speed, character } = this.game.walker;
    this.phase += (2 * Math.PI * speed * dt) / (character.isCrouching ? CROUCHED_STRIDE : STRIDE);
    const effort = Math.min(speed / 5, 1);
    if (character.isCrouching) return crouching(this.phase, effort);
    if (!character.isGrounded) return character.velocity.y > 0 ? RISING : FALLING;
    return running(this.phase, effort, this.game.world.time);
  }

  private blendTo(pose: Pose, share: number): void {
    const turn = (name: string, axis: 'x' | 'z', angle: number) => {
      const { rotation } = this.joints.get(name)!;
      rotation[axis] += share * (angle - rotation[axis]);
    };
    const { position } = this.joints.get('hips')!;
    position.y += share * (pose.hips - position.y);
    turn('chest', 'x', pose.lean);
    // The head keeps looking ahead.
    turn('head', 'x', -0.7 * pose.lean);
    // A limb hangs down, so it swings forward by a negative turn about x.
    for (const [index, side] of SIDES.entries()) {
      turn(`${side}Thigh`, 'x', -pose.thighs[index]);
      turn(`${side}Shin`, 'x', pose.knees[index]);
      turn(`${side}Arm`, 'x', -pose.arms[index]);
      turn(`${side}Arm`, 'z', index === 0 ? pose.spread : -pose.spread);
      turn(`${side}Forearm`, 'x', -pose.elbows);
    }
  }
}
