import * as THREE from 'three';
import type { Stage } from '../common/stage.js';

/** What the camera looks at and orbits, from its subject. */
export const AIM = new THREE.Vector3(0, 2, 0);
/** How fast the camera closes on its subject, in 1/s. */
const EAGERNESS = 6;

/** Carries the stage's orbiting camera along with whatever `subject` returns. */
export function follow({ scene, camera, world }: Stage, subject: () => THREE.Object3D): void {
  const dolly = new THREE.Group().add(camera);
  dolly.position.copy(subject().position);
  scene.add(dolly);
  const aim = new THREE.Vector3();
  let drawnAt = 0;
  scene.onBeforeRender = () => {
    dolly.position.lerp(subject().position, 1 - Math.exp(EAGERNESS * (drawnAt - world.renderTime)));
    drawnAt = world.renderTime;
    camera.lookAt(aim.addVectors(dolly.position, AIM));
    dolly.updateMatrixWorld();
  };
}
