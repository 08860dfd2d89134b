// The colliders that `collision` components describe.
import { Quaternion, Vector3, type Matrix4, type Object3D } from 'three';
import {
  BoxCollider,
  CapsuleCollider,
  ConeCollider,
  CylinderCollider,
  InvalidMeshError,
  PhysicsError,
  SphereCollider,
  type Collider,
  type ColliderOptions,
} from '../index.js';
import type { Decompositions } from './concave.js';
import type { Markup } from './markup.js';
import { Seat } from './part.js';
import { resolve, type Asset } from './references.js';
import { colliderAround, meshesOfAsset, meshesOfInstance, meshesUnder } from './triangles.js';

type Collision = Markup<'collision'>;

/** Each takes y to one of the axes. */
const ONTO_AXIS = [
  new Quaternion(0, 0, -Math.SQRT1_2, Math.SQRT1_2),
  new Quaternion(),
  new Quaternion(Math.SQRT1_2, 0, 0, Math.SQRT1_2),
];

export function seatOf({ type, axis = 1, linearOffset, angularOffset }: Collision): Seat {
  const seat = new Seat();
  if (linearOffset) seat.offset.fromArray(linearOffset);
  if (angularOffset) seat.rotation.fromArray(angularOffset).normalize();
  if (type === 'capsule' || type === 'cylinder' || type === 'cone') seat.rotation.multiply(ONTO_AXIS[axis]);
  return seat;
}

export function primitiveCollider(collision: Collision, options: ColliderOptions): Collider {
  const { type, halfExtents = [0.5, 0.5, 0.5], radius = 0.5, height = 2 } = collision;
  switch (type) {
    case 'sphere':
      return new SphereCollider({ ...options, radius });
    case 'capsule':
      return new CapsuleCollider({ ...options, radius, length: Math.max(height - 2 * radius, 0) });
    case 'cylinder':
      return new CylinderCollider({ ...options, radius, height });
    case 'cone':
      return new ConeCollider({ ...options, radius, height });
    default:
      return new BoxCollider({ ...options, size: new Vector3().fromArray(halfExtents).multiplyScalar(2) });
  }
}

/** What a shape that is made from triangles needs to know of its body. */
export interface Site {
  /** From the object's space to the collider's. */
  readonly stretch: Matrix4;
  readonly isDynamic: boolean;
  /** Whether the object is the body's own. If that is an `InstancedMesh`, the body is only one of its instances. */
  readonly isRoot: boolean;
  /** Absent unless the plugin was given `decompose`. */
  readonly decompositions: Decompositions | undefined;
}

export function assetOf(object: Object3D, { renderAsset, modelAsset }: Collision): Asset | undefined {
  const name = renderAsset ?? modelAsset;
  return name ? resolve(object, name, 'collision.renderAsset') : undefined;
}

export function meshColliders(
  object: Object3D,
  collision: Collision,
  { stretch, isRoot, isDynamic, decompositions }: Site,
  options: ColliderOptions,
): Collider[] {
  const isConcave = isDynamic && !collision.convexHull;
  if (isConcave && !decompositions) {
    throw new PhysicsError(
      "collision.convexHull must be true for a mesh on a dynamic body. Set it, or give ScenePhysics the option decompose from 'clatter/concave', or use a compound of simple shapes, or make rigidbody.type 'static' or 'kinematic'.",
    );
  }
  const asset = assetOf(object, collision);
  const meshes = asset
    ? meshesOfAsset(asset, object, stretch)
    : ((isRoot ? meshesOfInstance(object, stretch) : undefined) ?? meshesUnder(object, stretch));
  if (meshes.length === 0) {
    throw new InvalidMeshError("collision.type is 'mesh', but there is no mesh. Name one in collision.renderAsset.");
  }
  if (isConcave && decompositions) return decompositions.collidersFor(meshes, options);
  return [colliderAround(meshes, collision.convexHull ?? false, options)];
}
