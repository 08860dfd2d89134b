import type { Vector3 } from 'three';
import type { Body } from '../../index.js';
import { atan2 } from '../../internal.js';
import type { Plan } from './plan.js';

/** How a ragdoll lies, in a world whose up is +y. */
export interface RagdollPosture {
  /** Whether it is on its back, and not on its front. */
  isFaceUp: boolean;
  /** Of its first part, which is a humanoid's hips, in metres. */
  position: Vector3;
  /**
   * The way that it would face once it got up, in radians about y from +z: toward its feet from its back, and toward
   * its head from its front.
   */
  heading: number;
}

export function postureOf(hips: Body, plan: Plan): RagdollPosture {
  const up = hips.directionToWorld(plan.up.clone());
  const forward = hips.directionToWorld(plan.forward.clone());
  const isFaceUp = forward.y > 0;
  // One that sits or stands keeps the way that it faces.
  const { x, z } = forward.multiplyScalar(up.y).addScaledVector(up, isFaceUp ? -1 : 1);
  return { isFaceUp, position: hips.position.clone(), heading: atan2(x, z) };
}
