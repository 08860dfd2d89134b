// Cuts a collider's shape into lumps.
import { Box3, Vector3 } from 'three';
import type {
  BoxCollider,
  CapsuleCollider,
  Collider,
  ConvexCollider,
  CylinderCollider,
  SphereCollider,
} from '../../index.js';
import type { Hull, Lump } from './lumps.js';

/** A shape, in its own frame. */
interface Solid {
  readonly bounds: Box3;
  readonly contains: (point: Vector3) => boolean;
}

const LUMPS_ALONG = 4;
/** Along each edge of a lump. */
const SAMPLES = 4;

function centered(x: number, y: number, z: number, contains: Solid['contains']): Solid {
  return { bounds: new Box3().setFromCenterAndSize(new Vector3(), new Vector3(x, y, z)), contains };
}

function solidOf(collider: Collider): Solid {
  if (collider.shape === 'box') return centered(...(collider as BoxCollider).size.toArray(), () => true);
  if (collider.shape === 'convex') {
    const { vertices, faces } = collider as ConvexCollider;
    return {
      bounds: new Box3().setFromPoints([...vertices]),
      contains: (point) => faces.every(({ normal, distance }) => normal.dot(point) <= distance),
    };
  }
  const { radius } = collider as SphereCollider;
  if (collider.shape === 'cylinder' || collider.shape === 'cone') {
    const { height } = collider as CylinderCollider;
    const radiusAt = (y: number): number => (collider.shape === 'cone' ? radius * (0.5 - y / height) : radius);
    return centered(2 * radius, height, 2 * radius, ({ x, y, z }) => Math.sqrt(x * x + z * z) <= radiusAt(y));
  }
  const length = collider.shape === 'capsule' ? (collider as CapsuleCollider).length : 0;
  return centered(2 * radius, length + 2 * radius, 2 * radius, ({ x, y, z }) => {
    const beyond = Math.max(Math.abs(y) - length / 2, 0);
    return x * x + beyond * beyond + z * z <= radius * radius;
  });
}

function gridOf(along: number): Vector3[] {
  return Array.from(
    { length: along * along * along },
    (_, index) => new Vector3(index % along, Math.floor(index / along) % along, Math.floor(index / along / along)),
  );
}

/** The box whose volume is as widely spread as that of some cells of size `cell`. */
function lumpOf(points: readonly Vector3[], cell: Vector3, volume: number): Lump {
  const center = points.reduce((sum, point) => sum.add(point), new Vector3()).divideScalar(points.length);
  const squares = cell.clone().multiply(cell);
  const offset = new Vector3();
  for (const point of points) {
    squares.addScaledVector(offset.subVectors(point, center).multiply(offset), 12 / points.length);
  }
  return { center, size: new Vector3(Math.sqrt(squares.x), Math.sqrt(squares.y), Math.sqrt(squares.z)), volume };
}

/** In the collider's own frame. The lumps share out `volume`. */
export function cut(collider: Collider, volume: number): Hull {
  const { bounds, contains } = solidOf(collider);
  const size = bounds.getSize(new Vector3());
  const cell = size.clone().divideScalar(LUMPS_ALONG * SAMPLES);
  const samples = gridOf(SAMPLES);
  const groups = gridOf(LUMPS_ALONG)
    .map((lump) =>
      samples
        .map((sample) => sample.clone().addScaledVector(lump, SAMPLES).addScalar(0.5).multiply(cell).add(bounds.min))
        .filter(contains),
    )
    .filter((points) => points.length > 0);
  // A thin hull that lies aslant may slip between the samples.
  if (groups.length === 0) groups.push(...(collider as ConvexCollider).vertices.map((vertex) => [vertex]));
  const count = groups.reduce((sum, points) => sum + points.length, 0);
  return { lumps: groups.map((points) => lumpOf(points, cell, (volume * points.length) / count)), size, volume };
}
