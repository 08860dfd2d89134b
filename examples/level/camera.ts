import * as THREE from 'three';
import type { Stage } from '../common/stage.js';

/** What the camera looks at and orbits, from its subject. */
export const AIM = new THREE.Vector3(0, 2, 0);
/** How fast the camera closes on its subject, in 1/s. */
const EAGERNESS = 6;

/** Carries the stage's orbiting camera along with whatever `subject` returns. */
export function follow(stage: Stage, subject: () => THREE.Object3D): void {
  const { camera, controls } = stage;
  const shift = new THREE.Vector3();
  function closeIn(share: number): void {
    shift.addVectors(subject().position, AIM).sub(controls.target).multiplyScalar(share);
    controls.target.add(shift);
    camera.position.add(shift);
  }
  controls.enablePan = false;
  closeIn(1);
  stage.onFrame((dt) => closeIn(1 - Math.exp(-EAGERNESS * dt)));
}
