// What a character or a wheel needs to know about the collider that it meets.
import { Vector3, type Vector3Like } from 'three';
import type { Collider, MeshCollider, OverlapHit, QueryHit } from '../index.js';

/** A one-way collider stops only what meets it within this cosine of its direction, as in the simulation. */
const ONE_WAY_ALIGNMENT = 0.5;

const _vector = /* @__PURE__ */ new Vector3();

function toWorld({ body, collider }: OverlapHit, local: Vector3Like): Vector3 {
  return body.directionToWorld(_vector.copy(local).applyQuaternion(collider.rotation));
}

/** The velocity that a conveyor adds to its body's. The result is overwritten by the next call. */
export function beltVelocity(hit: OverlapHit): Vector3 {
  return toWorld(hit, hit.collider.surfaceVelocity);
}

/** The friction of the triangle that was hit, or else of its collider. */
export function frictionAt({ collider, materialIndex }: QueryHit): number {
  const material =
    materialIndex === undefined ? undefined : (collider as Partial<MeshCollider>).materials?.[materialIndex];
  return material?.friction ?? collider.friction;
}

export function isOneWay(collider: Collider): boolean {
  return collider.oneWay.lengthSq() > 0;
}

/** The side on which a one-way collider is solid. The result is overwritten by the next call. */
export function solidSide(hit: OverlapHit): Vector3 {
  return toWorld(hit, hit.collider.oneWay).normalize();
}

/** Whether a collider is solid where it has this normal. */
export function isSolidToward(hit: OverlapHit, normal: Vector3Like): boolean {
  return !isOneWay(hit.collider) || solidSide(hit).dot(normal) >= ONE_WAY_ALIGNMENT;
}
