import type { QueryHit, World } from 'clatter';
import * as THREE from 'three';
import type { Stage } from './stage.js';

const BLAST_RADIUS = 4.5;

/** The speed, in m/s, that a body at the very centre gains. */
const BLAST_SPEED = 20;

/** A pointer that moves further, in pixels, is turning the camera. */
const CLICK_SLACK = 8;

/** Throws what is near a point up and away from it. */
function blast(world: World, centre: THREE.Vector3): void {
  const impulse = new THREE.Vector3();
  for (const body of world.bodies) {
    const strength = 1 - body.position.distanceTo(centre) / BLAST_RADIUS;
    if (!body.isDynamic || strength <= 0) continue;
    impulse.subVectors(body.position, centre).setY(BLAST_RADIUS);
    body.applyImpulse(impulse.setLength(body.mass * BLAST_SPEED * Math.sqrt(strength)));
  }
}

/** Calls `listener` with the collider that each click lands on, passing through bodies marked `isUnseen`. */
export function onClickHit(stage: Stage, listener: (hit: QueryHit) => void): void {
  const { world, renderer } = stage;
  const pressed = new THREE.Vector2();
  renderer.domElement.addEventListener('pointerdown', ({ x, y }) => pressed.set(x, y));
  renderer.domElement.addEventListener('click', ({ x, y }) => {
    if (pressed.distanceTo({ x, y }) > CLICK_SLACK) return;
    const { origin, direction } = stage.rayThrough({ x, y });
    const hit = world.castRay(origin, direction, { filter: (body) => !body.userData.isUnseen });
    if (hit) listener(hit);
  });
}

/** Sets off a blast at whatever is clicked. */
export function blastOnClick(stage: Stage): void {
  onClickHit(stage, ({ point }) => blast(stage.world, point));
}
