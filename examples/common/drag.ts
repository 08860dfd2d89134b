import { TargetJoint } from 'clatter';
import * as THREE from 'three';
import type { Stage } from './stage.js';

/** The hardest that the hand pulls, in m/s², so that it cannot force a body through a wall. */
const STRENGTH = 80;

/**
 * Lets the pointer pick up a dynamic body, and move it in the plane that faces the camera. `leastMass` is for light
 * bodies that have more hanging from them, as a ragdoll's arm has.
 */
export function dragBodies(stage: Stage, leastMass = 0): void {
  const { world, camera, renderer } = stage;
  const plane = new THREE.Plane();
  const point = new THREE.Vector3();
  let grab: TargetJoint | undefined;
  /** The pointer that holds it. Other fingers are left to the camera. */
  let holder: number | undefined;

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
    const maxForce = STRENGTH * Math.max(body.mass, leastMass);
    grab = world.addJoint(new TargetJoint({ body, anchor, turns: false, maxForce }));
    holder = event.pointerId;
  }

  function release({ pointerId }: PointerEvent): void {
    if (!grab || pointerId !== holder) return;
    world.removeJoint(grab);
    grab = undefined;
  }

  addEventListener('pointerdown', take, { capture: true });
  addEventListener('pointermove', (event) => {
    if (grab && event.pointerId === holder && stage.rayThrough(event).intersectPlane(plane, point))
      grab.setTarget(point);
  });
  addEventListener('pointerup', release);
  addEventListener('pointercancel', release);
}
