import * as THREE from 'three';
import type { Stage } from '../common/stage.js';
import type { Game } from './game.js';

/** What the camera looks at and orbits, from its subject. */
const AIM = new THREE.Vector3(0, 1.7, 0);
/** Where the camera starts, from that point. */
const OFFSET = new THREE.Spherical(10, 1.22, 0);
/** How much farther away it is from the car. */
const DRIVING_ZOOM = 1.25;
/** How fast it closes on its subject, and swings round behind the car, in 1/s. */
const FOLLOW_RATE = 7;
const SWING_RATE = 2.5;
/** Shadows move with the subject in jumps of this many metres, as their edges would shimmer if they slid. */
const SHADOW_GRID = 4;

/** Carries the stage's orbiting camera along with the player, and the patch that has shadows too. */
export function followPlayer(stage: Stage, game: Game): void {
  const { camera, controls, daylight } = stage;
  const offset = new THREE.Spherical();
  const point = new THREE.Vector3();
  let zoom = 1;

  function reset(): void {
    zoom = 1;
    controls.target.addVectors(game.subject.position, AIM);
    camera.position.setFromSpherical(OFFSET).add(controls.target);
    controls.update();
  }

  function follow(dt: number): void {
    const { isDriving } = game.progress;
    const swing = 1 - Math.exp(-SWING_RATE * dt);
    offset.setFromVector3(point.subVectors(camera.position, controls.target));
    offset.radius /= zoom;
    zoom += swing * ((isDriving ? DRIVING_ZOOM : 1) - zoom);
    offset.radius *= zoom;
    if (isDriving && !game.car.isOverturned) {
      // After the bell, the camera comes round to see the driver.
      const turn = game.car.heading + (game.objective ? Math.PI : 0.6) - offset.theta;
      offset.theta += swing * Math.atan2(Math.sin(turn), Math.cos(turn));
    }

    point.addVectors(game.subject.object!.position, AIM);
    // The camera does not follow a fall into the sea.
    point.y = Math.max(point.y, AIM.y);
    // The finish screen covers the bottom of the window.
    if (!game.objective) point.y -= AIM.y;
    controls.target.lerp(point, 1 - Math.exp(-FOLLOW_RATE * dt));
    camera.position.setFromSpherical(offset).add(controls.target);
    controls.update();

    camera.getWorldDirection(point).setY(0).setLength(14).add(controls.target);
    daylight.centreOn(point.divideScalar(SHADOW_GRID).round().multiplyScalar(SHADOW_GRID));
  }

  camera.fov = 50;
  camera.updateProjectionMatrix();
  Object.assign(controls, { enablePan: false, minDistance: 4, maxDistance: 30 });
  reset();
  game.addEventListener('restart', reset);
  stage.onFrame(follow);
}
