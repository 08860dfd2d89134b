// Finds what a character stands on.
import { Vector3 } from 'three';
import type { Body, Collider } from '../../index.js';
import { nearestAllowed } from './bounds.js';
import type { Mover, Touch } from './mover.js';
import { slide } from './slide.js';
import { REACH } from './stance.js';

/** What a character stands on. */
export interface CharacterGround {
  /** The body under it. */
  readonly body: Body;
  /** Which of that body's colliders it is. */
  readonly collider: Collider;
  /** Where they touched when the last step was worked out, in the world. */
  readonly point: Vector3;
  /** The unit normal of the ground. On the edge of a step, it is that of the tread. */
  readonly normal: Vector3;
  /** The triangle under it, if that is a mesh's or a heightfield's, as in a query's hit. */
  readonly faceIndex?: number;
  /** That triangle's material. */
  readonly materialIndex?: number;
}

/** How far past a steep touch its top is looked for, in radii. The further ones get past bevels and leaning risers. */
const INSETS = [0.02, 0.1, 0.3, 1];
/** How far a top may lie below the touch, in radii, as it does behind a ridge. */
const DIP = 0.1;
/** A normal that rises less than this bears no weight. */
const UPRIGHT = 0.01;

const _inward = /* @__PURE__ */ new Vector3();
const _origin = /* @__PURE__ */ new Vector3();
const _down = /* @__PURE__ */ new Vector3();
const _slip = /* @__PURE__ */ new Vector3();
const _start = /* @__PURE__ */ new Vector3();

/** The walkable top of what a steep touch is the side or the edge of, if that is no higher than `limit`. */
export function topOf(mover: Mover, { point, normal }: Touch, limit: number): CharacterGround | undefined {
  const { build } = mover;
  const room = limit + build.skin - point.dot(build.up);
  if (room <= 0) return undefined;
  build.flatten(_inward.copy(normal)).setLength(-build.radius);
  for (const inset of INSETS) {
    _origin.copy(point).addScaledVector(_inward, inset).addScaledVector(build.up, room);
    const hit = mover.rayDown(_origin, room + Math.min(inset, DIP) * build.radius);
    if (hit && hit.distance > 0 && build.isWalkable(hit.normal)) return hit;
  }
  return undefined;
}

/** An edge bears a character that is climbing it, or has a floor close below. From a cliff's, it slips off. */
function stairUnder(mover: Mover, touch: Touch, stride: Vector3): CharacterGround | undefined {
  const { up, radius, stepHeight } = mover.build;
  const top = topOf(mover, touch, touch.point.dot(up) + stepHeight);
  if (!top || touch.normal.dot(stride) < 0) return top;
  const floor = mover.rayDown(_origin.copy(mover.position).addScaledVector(up, radius), stepHeight + 2 * radius);
  return floor && mover.build.isWalkable(floor.normal) ? top : undefined;
}

function support(mover: Mover, touches: Touch[], stride: Vector3): CharacterGround | undefined {
  const { build } = mover;
  const { up } = build;
  const below = touches.filter(({ normal }) => normal.dot(up) > UPRIGHT);
  if (below.length === 0) return undefined;
  const flattest = below.reduce((best, touch) => (touch.normal.dot(up) > best.normal.dot(up) ? touch : best));
  if (build.isWalkable(flattest.normal)) return flattest;
  for (const touch of below) {
    const top = stairUnder(mover, touch, stride);
    if (top) return top;
  }
  // Steep faces hold it between them if their crease is walkable.
  const bounds = touches.map(({ normal }) => ({ normal, least: 0 }));
  const isWedged = nearestAllowed(_down.copy(up).negate(), bounds, _slip).length() <= build.slopeSine;
  return isWedged ? { ...flattest, normal: up.clone() } : undefined;
}

/** Stands on what it touches, if it can, and rises out of its skin by no more than `dropped`. */
function stand(mover: Mover, dropped: number, stride: Vector3): CharacterGround | undefined {
  const { build } = mover;
  const touches = mover.touches();
  const ground = support(mover, touches, stride);
  if (!ground) return undefined;
  let lift = 0;
  for (const { normal, depth } of touches) {
    const rise = normal.dot(build.up);
    const most = dropped + (build.isWalkable(normal) ? REACH * build.skin : 0);
    if (rise > UPRIGHT) lift = Math.max(lift, Math.min(depth / rise, most));
  }
  mover.position.addScaledVector(build.up, lift);
  return ground;
}

/** Puts the character on ground that is at most `reach` below, or leaves it where it is. `stride` is its last move. */
export function settle(mover: Mover, reach: number, stride: Vector3): CharacterGround | undefined {
  const { build, position } = mover;
  _start.copy(position);
  const share = mover.sweep(_down.copy(build.up).multiplyScalar(-reach));
  let ground = share < 1 ? stand(mover, share * reach, stride) : undefined;
  if (!ground && share < 1) {
    // At the foot of a steep bank, the ground is a little aside as well as down.
    slide(mover, _down.copy(build.up).multiplyScalar((share - 1) * reach), 'fall');
    const aside = build.flatten(_slip.subVectors(position, _start)).length();
    if (aside <= stride.length() + REACH * build.skin) ground = stand(mover, 0, stride);
  }
  if (!ground) position.copy(_start);
  return ground;
}
