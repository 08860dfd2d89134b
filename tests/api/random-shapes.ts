// Seeded shapes and poses, and their geometry worked out in 64 bits with no help from the engine.
import { BoxCollider, CapsuleCollider, ConeCollider, ConvexCollider, CylinderCollider, SphereCollider } from 'clatter';
import { MathUtils, Quaternion } from 'three';
import { vec } from './support.js';

export class Random {
  constructor(seed) {
    MathUtils.seededRandom(seed);
  }
  between = (low, high) => low + (high - low) * MathUtils.seededRandom();
  below = (limit) => Math.floor(this.between(0, limit));
  pick = (items) => items[this.below(items.length)];
  vector = (reach) => vec(this.between(-reach, reach), this.between(-reach, reach), this.between(-reach, reach));
  direction = () => this.vector(1).normalize();

  /** Every third is no turn at all, as parallel faces are the hard case. */
  rotation = () =>
    this.below(3) ? new Quaternion(...this.vector(1), this.between(-1, 1)).normalize() : new Quaternion();

  collider(scale = 1, more = {}) {
    const [x, y, z] = [0, 1, 2].map(() => scale * this.between(0.2, 1));
    const options = { ...(this.below(4) === 0 && { offset: this.vector(scale), rotation: this.rotation() }), ...more };
    return this.pick([
      () => new SphereCollider({ radius: x, ...options }),
      () => new BoxCollider({ size: vec(2 * x, 2 * y, 2 * z), ...options }),
      () => new CapsuleCollider({ radius: x, length: y, ...options }),
      () => new CylinderCollider({ radius: x, height: 2 * y, ...options }),
      () => new ConeCollider({ radius: x, height: 2 * y, ...options }),
      () => new ConvexCollider({ points: Array.from({ length: 12 }, () => this.vector(scale)), ...options }),
    ])();
  }

  /** A collider, or a cloud that may be one point, a segment or flat. */
  shape(scale = 1) {
    if (this.below(3)) return this.collider(scale);
    const depth = this.pick([0, 1]);
    const points = Array.from({ length: this.pick([1, 2, 3, 7, 200]) }, () =>
      this.vector(scale).multiply(vec(1, 1, depth)),
    );
    return { points, radius: this.pick([0, 0.3 * scale]) };
  }
}

function localReach(shape, { x, y, z }) {
  const across = Math.hypot(x, z);
  switch (shape.shape) {
    case 'sphere':
      return shape.radius;
    case 'box':
      return shape.halfExtents.dot(vec(Math.abs(x), Math.abs(y), Math.abs(z)));
    case 'capsule':
      return shape.radius + (shape.length / 2) * Math.abs(y);
    case 'cylinder':
      return shape.radius * across + (shape.height / 2) * Math.abs(y);
    case 'cone':
      return Math.max((shape.height / 2) * y, shape.radius * across - (shape.height / 2) * y);
    default:
      return (
        Math.max(...(shape.vertices ?? shape.points).map((p) => p.x * x + p.y * y + p.z * z)) + (shape.radius ?? 0)
      );
  }
}

/** How far a placed shape reaches along a unit vector. */
export function reachAlong({ shape, position, quaternion }, direction) {
  const local = direction.clone().applyQuaternion(quaternion.clone().conjugate());
  const toShape = position.dot(direction) + (shape.offset?.dot(local) ?? 0);
  if (shape.rotation) local.applyQuaternion(new Quaternion().copy(shape.rotation).conjugate());
  return toShape + localReach(shape, local);
}

/** The gap between two placed shapes along a unit vector that points from `b` toward `a`. */
export const gapAlong = (a, b, normal) => -reachAlong(a, normal.clone().negate()) - reachAlong(b, normal);

/** The widest gap along any direction, by a random search that closes in on the best so far. */
export function widestGap(a, b, start, random) {
  let best = { normal: start, gap: gapAlong(a, b, start) };
  for (let spread = 2; spread > 1e-5; spread *= 0.96) {
    const normal = random.vector(spread).add(best.normal).normalize();
    const gap = gapAlong(a, b, normal);
    if (gap > best.gap) best = { normal, gap };
  }
  return best.gap;
}

export const pointAt = (position) => ({ shape: { points: [vec()] }, position, quaternion: new Quaternion() });
export const slid = (placed, direction, distance) => ({
  ...placed,
  position: placed.position.clone().addScaledVector(direction, distance),
});
