import { SphereCollider, TargetJoint, type QueryHit } from 'clatter';
import { Deformable, type Grab } from 'clatter/soft';
import * as THREE from 'three';
import type { Stage } from './stage.js';

/** The hardest that the hand pulls, in m/s², so that it cannot force a body through a wall. */
const STRENGTH = 80;

/** How far a press may miss a soft, in metres, as a rope is thinner than a finger. */
const SLACK = 0.15;

/**
 * Lets the pointer pick up a dynamic body or a soft, and move it in the plane that faces the camera.
 *
 * @param leastMass For light bodies that have more hanging from them, as a ragdoll's arm has.
 */
export function dragBodies(stage: Stage, leastMass = 0): void {
  const { world, camera, renderer } = stage;
  const plane = new THREE.Plane();
  const point = new THREE.Vector3();
  const fingertip = new SphereCollider({ radius: SLACK });
  let grab: Grab | undefined;
  /** The pointer that holds it. Other fingers are left to the camera. */
  let holder: number | undefined;

  function pick({ origin, direction }: THREE.Ray): QueryHit | undefined {
    const hit = world.castRay(origin, direction, { filter: (body) => !body.userData.isUnseen });
    if (hit && (hit.body.isDynamic || Deformable.of(hit.body))) return hit;
    return world.castShape(fingertip, origin, direction, {
      maxDistance: hit?.distance,
      filter: (body) => Deformable.of(body) !== undefined,
    });
  }

  /** Holds a rigid body as `Deformable.grab` holds a soft. */
  function grabRigid({ body, point }: QueryHit): Grab {
    const anchor = body.worldToLocal(point.clone());
    const maxForce = STRENGTH * Math.max(body.mass, leastMass);
    const joint = world.addJoint(new TargetJoint({ body, anchor, turns: false, maxForce }));
    return { target: joint.target.position, release: () => world.removeJoint(joint) };
  }

  function take(event: PointerEvent): void {
    if (grab || event.target !== renderer.domElement) return;
    const hit = pick(stage.rayThrough(event));
    if (!hit) return;
    // The camera's controls must not see this press.
    event.stopPropagation();
    plane.setFromNormalAndCoplanarPoint(camera.getWorldDirection(point), hit.point);
    grab = Deformable.of(hit.body)?.grab(hit.point) ?? grabRigid(hit);
    holder = event.pointerId;
  }

  function release({ pointerId }: PointerEvent): void {
    if (!grab || pointerId !== holder) return;
    grab.release();
    grab = undefined;
  }

  addEventListener('pointerdown', take, { capture: true });
  addEventListener('pointermove', (event) => {
    if (grab && event.pointerId === holder && stage.rayThrough(event).intersectPlane(plane, point))
      grab.target.copy(point);
  });
  addEventListener('pointerup', release);
  addEventListener('pointercancel', release);
}
