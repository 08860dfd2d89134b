import { Quaternion, Vector3, type Object3D } from 'three';
import type { Body } from '../../index.js';
import { atan2, sin } from '../../internal.js';

/** What poses a model's bones, as an `AnimationMixer` does. */
export interface RagdollAnimator {
  /** Advances by `dt` seconds, and poses the bones. */
  update(dt: number): unknown;
}

/** Not three's, whose sines differ between hosts: a ragdoll may start from a blended pose. */
function slerp(from: Quaternion, to: Quaternion, share: number): void {
  const dot = from.dot(to);
  const sine = Math.sqrt(Math.max(1 - dot * dot, 0));
  const angle = atan2(sine, Math.abs(dot));
  const [a, size] = sine < 1e-6 ? [1 - share, share] : [sin((1 - share) * angle), sin(share * angle)];
  const b = dot < 0 ? -size : size;
  from.set(a * from.x + b * to.x, a * from.y + b * to.y, a * from.z + b * to.z, a * from.w + b * to.w).normalize();
}

/** A copy of where some bones are in their parents. */
class LocalPose {
  private readonly entries: readonly { bone: Object3D; position: Vector3; quaternion: Quaternion }[];

  constructor(bones: readonly Object3D[]) {
    this.entries = bones.map((bone) => ({ bone, position: new Vector3(), quaternion: new Quaternion() }));
    this.save();
  }

  save(): void {
    for (const { bone, position, quaternion } of this.entries) {
      position.copy(bone.position);
      quaternion.copy(bone.quaternion);
    }
  }

  restore(): void {
    for (const { bone, position, quaternion } of this.entries) {
      bone.position.copy(position);
      bone.quaternion.copy(quaternion);
    }
  }

  /** Moves the bones a share of the way to this pose. Each turns about its joint, so that no limb changes length. */
  approach(share: number): void {
    for (const { bone, position, quaternion } of this.entries) {
      bone.position.lerp(position, share);
      slerp(bone.quaternion, quaternion, share);
    }
  }
}

/** Shares a skeleton between an animation and a ragdoll's bodies. */
export class Blend {
  /** The bodies' share in what is drawn. */
  weight = 0;
  private readonly fade = { from: 0, to: 0, duration: 0, elapsed: 0 };
  private readonly bodies: readonly Body[];
  private readonly animated: LocalPose;
  /** As the bodies took over. The bones that have none keep this pose. */
  private readonly held: LocalPose;
  /** Whether the bones show anything but the animation. */
  private isOverdrawn = false;

  constructor(bones: readonly Object3D[], bodies: readonly Body[]) {
    this.bodies = bodies;
    this.animated = new LocalPose(bones);
    this.held = new LocalPose(bones);
  }

  fadeTo(weight: number, duration: number): void {
    Object.assign(this.fade, { from: this.weight, to: weight, duration, elapsed: 0 });
    if (duration === 0) this.weight = weight;
  }

  /** Gives the bones to the bodies. */
  takeOver(): void {
    if (!this.isOverdrawn) this.animated.save();
    this.held.save();
    this.isOverdrawn = true;
    this.fadeTo(1, 0);
  }

  /** Leaves the bones in the animation's pose. */
  animate(animator: RagdollAnimator, dt: number): void {
    // A mixer writes only the values that have changed, so it must find the bones as it left them.
    if (this.isOverdrawn) this.animated.restore();
    animator.update(dt);
    this.animated.save();
  }

  /** Advances the fade, and mixes the bodies' pose in. Out of a world they stay where they lay. */
  draw(dt: number): void {
    this.advance(dt);
    const { world } = this.bodies[0];
    this.isOverdrawn = this.weight > 0 || world !== undefined;
    if (this.weight === 0) return;
    this.held.restore();
    for (const body of this.bodies) body.syncObject(world?.interpolationAlpha);
    if (this.weight < 1) this.animated.approach(1 - this.weight);
  }

  private advance(dt: number): void {
    const { from, to, duration, elapsed } = this.fade;
    if (elapsed >= duration) return;
    const share = Math.min((this.fade.elapsed += dt) / duration, 1);
    // Smoothstep, so that the bones neither start nor stop with a jerk.
    this.weight = share === 1 ? to : from + (to - from) * share * share * (3 - 2 * share);
  }
}
