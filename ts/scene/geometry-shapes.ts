// The collider for three's `userData.physics`, which is chosen from the geometry.
import { Box3, Vector3, type Matrix4, type Mesh, type Object3D } from 'three';
import {
  BoxCollider,
  CapsuleCollider,
  ConeCollider,
  CylinderCollider,
  SphereCollider,
  type Collider,
  type ColliderOptions,
} from '../index.js';
import { isSolid, solidOf } from '../internal.js';
import type { Site } from './shapes.js';
import { colliderAround, meshesOfInstance, meshesUnder } from './triangles.js';

/** How far a vertex may be from a primitive's surface, as a share of the size. Vertices have 32 bits. */
const TOLERANCE = 1e-5;

/** A primitive that some vertices may be of. */
interface Candidate {
  /** How far a point is from where the primitive's geometry has vertices. */
  miss(point: Vector3): number;
  make(options: ColliderOptions): Collider;
}

/** The parameters with which three's round geometries are cut open. */
interface Sweep {
  thetaLength?: number;
  phiLength?: number;
  openEnded?: boolean;
}

const TURN = 2 * Math.PI;

function fromAxis({ x, z }: Vector3): number {
  return Math.sqrt(x * x + z * z);
}

/** The primitive that a type of geometry stands for, sized from its vertices, which may have been scaled since. */
function candidateFor(type: string, points: readonly Vector3[], half: Vector3): Candidate | undefined {
  const radius = points.reduce((widest, point) => Math.max(widest, fromAxis(point)), 0);
  const height = 2 * half.y;
  switch (type) {
    case 'BoxGeometry':
      return {
        // Every vertex of a box is on a face, and it has one at each corner.
        miss: ({ x, y, z }) => Math.min(half.x - Math.abs(x), half.y - Math.abs(y), half.z - Math.abs(z)),
        make: (options) => new BoxCollider({ ...options, size: half.clone().multiplyScalar(2) }),
      };
    case 'SphereGeometry':
    case 'IcosahedronGeometry':
      return {
        miss: (point) => point.length() - points[0].length(),
        make: (options) => new SphereCollider({ ...options, radius: points[0].length() }),
      };
    case 'CapsuleGeometry': {
      const length = Math.max(height - 2 * radius, 0);
      const nearest = new Vector3();
      return {
        miss: (point) => point.distanceTo(nearest.setY(Math.min(Math.max(point.y, -length / 2), length / 2))) - radius,
        make: (options) => new CapsuleCollider({ ...options, radius, length }),
      };
    }
    case 'CylinderGeometry':
      return {
        miss: (point) => Math.min(fromAxis(point), radius - fromAxis(point)),
        make: (options) => new CylinderCollider({ ...options, radius, height }),
      };
    case 'ConeGeometry':
      return {
        miss: (point) => Math.min(fromAxis(point), Math.abs(fromAxis(point) - radius * (0.5 - point.y / height))),
        make: (options) => new ConeCollider({ ...options, radius, height }),
      };
    default:
      return undefined;
  }
}

const CONVEX = /^(Box|RoundedBox|Sphere|Capsule|Cylinder|Cone|(Tetra|Octa|Dodeca|Icosa)hedron)Geometry$/;

/** Whether it is one of three's convex geometries, and is not cut open. */
function isWholeSolid({ geometry }: Mesh): boolean {
  const { thetaLength = TURN, phiLength, openEnded } = (geometry as { parameters?: Sweep }).parameters ?? {};
  // A sphere's theta runs from pole to pole, and every other's runs around.
  const isWhole = phiLength === undefined ? thetaLength >= TURN : phiLength >= TURN && thetaLength >= Math.PI;
  return isWhole && !openEnded && geometry.drawRange.count === Infinity && CONVEX.test(geometry.type);
}

function primitiveFor(mesh: Mesh, stretch: Matrix4): Candidate | undefined {
  const { type, attributes } = mesh.geometry;
  const points: Vector3[] = [];
  for (let index = 0; index < attributes.position.count; index++) {
    points.push(mesh.getVertexPosition(index, new Vector3()).applyMatrix4(stretch));
  }
  const bounds = new Box3().setFromPoints(points);
  const half = bounds.getSize(new Vector3()).divideScalar(2);
  const tolerance = TOLERANCE * half.length();
  const isNear = (miss: number): boolean => Math.abs(miss) <= tolerance;
  const candidate = candidateFor(type, points, half);
  if (!candidate || !isNear(bounds.min.y + bounds.max.y)) return undefined;
  if (type === 'BoxGeometry' && !points.some((point) => isNear(point.distanceTo(half)))) return undefined;
  return points.every((point) => isNear(candidate.miss(point))) ? candidate : undefined;
}

/**
 * A true primitive if the object is drawn as one, or else a hull if it is dynamic or a rounded box, or else its triangles.
 * A dynamic one that may be concave is decomposed, if that is possible.
 */
export function geometryMaker(
  object: Object3D,
  { stretch, isDynamic, decompositions }: Site,
  options: ColliderOptions,
): () => Collider[] {
  const solid = isSolid(object) && isWholeSolid(object) ? object : undefined;
  const primitive = solid && primitiveFor(solid, stretch);
  if (primitive) return () => [primitive.make(options)];
  const meshes = isSolid(object)
    ? [solidOf(object, stretch)]
    : (meshesOfInstance(object, stretch) ?? meshesUnder(object, stretch));
  const isHull = isDynamic || solid?.geometry.type === 'RoundedBoxGeometry';
  const colliders =
    isDynamic && !solid && decompositions
      ? decompositions.collidersFor(meshes, options)
      : [colliderAround(meshes, isHull, options)];
  return () => colliders;
}
