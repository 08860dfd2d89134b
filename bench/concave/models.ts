// Concave models for the benchmark and the tests. Those that stand have their base at y = 0.
import { BoxGeometry, LatheGeometry, TorusGeometry, TorusKnotGeometry, Vector2, type BufferGeometry } from 'three';
import { TeapotGeometry } from 'three/addons/geometries/TeapotGeometry.js';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

export type Profile = readonly (readonly [radius: number, height: number])[];

export function lathe(profile: Profile, segments: number): BufferGeometry {
  const points = profile.map(([radius, height]) => new Vector2(radius, height));
  return new LatheGeometry(points, segments);
}

export function block(width: number, height: number, depth: number, x = 0, y = 0, z = 0): BufferGeometry {
  return new BoxGeometry(width, height, depth).translate(x, y, z);
}

/** From the axis to the rim of a bowl that flares at 60°, on a sphere about (0, 0.55, 0). */
function arc(radius: number, steps: number): Profile {
  return Array.from({ length: steps + 1 }, (_, step) => {
    const angle = (step / steps) * (Math.PI / 3);
    return [radius * Math.sin(angle), 0.55 - radius * Math.cos(angle)];
  });
}

/** A metre wide, with a flat foot. Inside, it is a sphere of radius 0.5 whose lowest point is at y = 0.05. */
export function bowl(segments = 32): BufferGeometry {
  const steps = segments / 4;
  const outside = arc(0.57, steps).map(([radius, height]) => [radius, Math.max(height, 0)] as const);
  return lathe([...outside, ...[...arc(0.5, steps)].reverse()], segments);
}

/** A metre high, with a handle that overlaps it. The handle's hole is about (0.55, 0.5, 0), along z. */
export function mug(): BufferGeometry {
  // prettier-ignore
  const cup = lathe([[0, 0], [0.4, 0], [0.4, 1], [0.34, 1], [0.34, 0.08], [0, 0.08]], 24);
  const handle = new TorusGeometry(0.3, 0.05, 8, 16, Math.PI).rotateZ(-Math.PI / 2).translate(0.38, 0.5, 0);
  return mergeGeometries([cup, handle]);
}

/** Nine boxes that overlap, with legs at x and z = ±0.2. */
export function chair(): BufferGeometry {
  const corners = [-0.2, 0.2].flatMap((x) => [-0.2, 0.2].map((z) => [x, z]));
  return mergeGeometries([
    block(0.5, 0.05, 0.5, 0, 0.45, 0),
    ...corners.map(([x, z]) => block(0.05, 0.45, 0.05, x, 0.225, z)),
    ...[-0.2, 0.2].map((x) => block(0.04, 0.55, 0.04, x, 0.725, -0.2)),
    ...[0.7, 0.9].map((y) => block(0.4, 0.1, 0.02, 0, y, -0.2)),
  ]);
}

/** A ring about z, of radius 0.5. */
export function torus(): BufferGeometry {
  return new TorusGeometry(0.5, 0.12, 16, 48);
}

/** A knot of about so many triangles. */
export function knot(triangles = 4096): BufferGeometry {
  const around = Math.round(Math.sqrt(triangles / 16));
  return new TorusKnotGeometry(1, 0.3, Math.round(triangles / 2 / around), around);
}

export const MODELS: Record<string, () => BufferGeometry> = {
  bowl,
  mug,
  chair,
  torus,
  knot,
  teapot: () => new TeapotGeometry(1, 8),
};
