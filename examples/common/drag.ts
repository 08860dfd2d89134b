import { SphereCollider, TargetJoint, type Body, type QueryHit } from 'clatter';
import type { Deformable, Grab } from 'clatter/soft';
import * as THREE from 'three';
import type { Stage } from './stage.js';

/** The hardest that the hand pulls, in m/s², so that it cannot force a body through a wall. */
const STRENGTH = 80;

/** How far a press may miss a soft, in metres, as a rope is thinner than a finger. */
const SLACK = 0.15;

export interface DragOptions {
  /** For light bodies that have more hanging from them, as a ragdoll's arm has. */
  leastMass?: number;
  /** The cloths, ropes and soft bodies that can be dragged too. */
  softs?: readonly Deformable[];
}

/** Lets the pointer pick up a dynamic body or a soft, and move it in the plane that faces the camera. */
export function dragBodies(stage: Stage, { leastMass = 0, softs = [] }: DragOptions = {}): void {
  const { world, camera, renderer } = stage;
  const plane = new THREE.Plane();
  const point = new THREE.Vector3();
  const fingertip = new SphereCollider({ radius: SLACK });
  let grab: Grab | undefined;
  /** The pointer that holds it. Other fingers are left to the camera. */
  let holder: number | undefined;

  const softOf = (body: Body) => softs.find((soft) => soft.body === body);

  function pick({ origin, direction }: THREE.Ray): QueryHit | undefined {
    const hit = world.castRay(origin, direction, { filter: (body) => !body.userData.isUnseen });
    if (hit && (hit.body.isDynamic || softOf(hit.body))) return hit;
    return world.castShape(fingertip, origin, direction, {
      maxDistance: hit?.distance,
      filter: (body) => softOf(body) !== undefined,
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
    grab = softOf(hit.body)?.grab(hit.point) ?? grabRigid(hit);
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
