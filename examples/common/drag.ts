import { TargetJoint } from 'clatter';
import * as THREE from 'three';
import type { Stage } from './stage.js';

/** The hardest that the hand pulls, in m/s², so that it cannot force a body through a wall. */
const STRENGTH = 80;

/** Lets the pointer pick up a dynamic body, and move it in the plane that faces the camera. */
export function dragBodies(stage: Stage): void {
  const { world, camera, renderer } = stage;
  const plane = new THREE.Plane();
  const point = new THREE.Vector3();
  let grab: TargetJoint | undefined;

  function take(event: PointerEvent): void {
    if (grab || event.target !== renderer.domElement) return;
    const { origin, direction } = stage.rayThrough(event);
    const hit = world.castRay(origin, direction);
    if (!hit?.body.isDynamic) return;
    // The camera's controls must not see this press.
    event.stopPropagation();
    const { body } = hit;
    plane.setFromNormalAndCoplanarPoint(camera.getWorldDirection(point), hit.point);
    const anchor = body.worldToLocal(hit.point);
    grab = world.addJoint(new TargetJoint({ body, anchor, turns: false, maxForce: STRENGTH * body.mass }));
  }

  function release(): void {
    if (grab) world.removeJoint(grab);
    grab = undefined;
  }

  addEventListener('pointerdown', take, { capture: true });
  addEventListener('pointermove', (event) => {
    if (grab && stage.rayThrough(event).intersectPlane(plane, point)) grab.setTarget(point);
  });
  addEventListener('pointerup', release);
  addEventListener('pointercancel', release);
}
