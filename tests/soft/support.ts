import {
  Body,
  BoxCollider,
  CapsuleCollider,
  ConeCollider,
  ConvexCollider,
  CylinderCollider,
  SphereCollider,
  type World,
} from 'clatter';
import type { Deformable } from 'clatter/soft';
import { Mesh, PlaneGeometry, type BufferGeometry, type Vector3 } from 'three';
import type { Random } from '../api/random-shapes.js';
import { vec } from '../api/support.js';

export function meshAt(geometry: BufferGeometry, position = vec()) {
  const mesh = new Mesh(geometry);
  mesh.position.copy(position);
  return mesh;
}

/** A level square of 2 m, with so many vertices along each side. */
export const sheet = (side: number, height = 3) =>
  meshAt(new PlaneGeometry(2, 2, side - 1, side - 1).rotateX(-Math.PI / 2), vec(0, height));

export const isOnRim = ({ x, z }: Vector3) => Math.max(Math.abs(x), Math.abs(z)) > 0.999;

export const pointsOf = (soft: Deformable) =>
  Array.from({ length: soft.particleCount }, (_, index) => soft.getParticlePosition(index));

/** The worst of a sheet's grid. */
export function stretchOf(cloth: Deformable) {
  const points = pointsOf(cloth);
  const side = Math.sqrt(points.length);
  const lengths = points.flatMap((point, at) =>
    [at % side < side - 1 && points[at + 1], points[at + side]].filter(Boolean).map((next) => point.distanceTo(next)),
  );
  return (Math.max(...lengths) * (side - 1)) / 2 - 1;
}

export function lengthOf(rope: Deformable) {
  return pointsOf(rope).reduce((sum, point, at, all) => sum + (at && point.distanceTo(all[at - 1])), 0);
}

/** Steps until it sleeps, and says whether it did within so many seconds. */
export function sleepsWithin(world: World, soft: Deformable, seconds: number) {
  for (let step = 0; step < 60 * seconds && !soft.isSleeping; step++) world.fixedStep();
  return soft.isSleeping;
}

export const slab = (size: Vector3, position: Vector3, options = {}) =>
  new Body({ type: 'static', position, colliders: [new BoxCollider({ size })], ...options });

export const logBetween = (random: Random, low: number, high: number) => low * (high / low) ** random.between(0, 1);

/** Any convex shape of about this radius. */
export function anyShape(random: Random, radius: number) {
  return random.pick([
    () => new SphereCollider({ radius }),
    () => new BoxCollider({ size: vec(random.between(0.5, 2), random.between(0.5, 2), 1).multiplyScalar(radius) }),
    () => new CapsuleCollider({ radius: radius / 2, length: 2 * radius }),
    () => new CylinderCollider({ radius, height: radius }),
    () => new ConeCollider({ radius, height: 2 * radius }),
    () => new ConvexCollider({ points: Array.from({ length: 12 }, () => random.vector(radius)) }),
  ])();
}

export const seeds = (count: number) => Array.from({ length: Number(process.env.SEEDS ?? count) }, (_, at) => at + 1);
