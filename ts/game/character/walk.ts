// One step of a character that is on the ground.
import { Vector3 } from 'three';
import { isLoose } from './bodies.js';
import { settle, topOf, type CharacterGround } from './footing.js';
import type { Mover, Touch } from './mover.js';
import { slide } from './slide.js';
import { REACH } from './stance.js';

export interface Walked {
  /** Absent if it has walked off. */
  ground: CharacterGround | undefined;
  /** What it touched on the way, and at the end. */
  met: Touch[];
}

/** The most stairs that one step of the world climbs. */
const MAX_STAIRS = 4;
/** A stride that gets this share of the way was not blocked. */
const UNHINDERED = 0.999;

const _start = /* @__PURE__ */ new Vector3();
const _best = /* @__PURE__ */ new Vector3();
const _vector = /* @__PURE__ */ new Vector3();

/** The height of the tallest step in the way that is no higher than `limit`. */
function tallestStep(
  mover: Mover,
  met: readonly Touch[],
  stride: Vector3,
  limit: number,
  ground: CharacterGround,
): number {
  const { build } = mover;
  let tallest = -Infinity;
  for (const touch of met) {
    if (build.isWalkable(touch.normal) || touch.normal.dot(stride) >= 0) continue;
    // What bears the character is not kicked away, so it has to be climbed.
    if (touch.body !== ground.body && isLoose(touch, build)) continue;
    tallest = Math.max(tallest, topOf(mover, touch, limit)?.point.dot(build.up) ?? -Infinity);
  }
  return tallest;
}

/**
 * Makes a level `stride` from `ground`, and follows the ground up and down. If a step is in the way, the stride is
 * tried again from the height of its top. That is no more than it takes, so stairs work under a low ceiling.
 */
export function walk(mover: Mover, stride: Vector3, ground: CharacterGround): Walked {
  const { build, position } = mover;
  const { up, stepHeight, skin } = build;
  const descent = stepHeight + REACH * skin + (stride.length() * build.slopeSine) / build.slopeCosine;
  const progress = () => _vector.subVectors(position, _start).dot(stride) / stride.lengthSq();
  const feet = _start.copy(position).dot(up);

  let met = slide(mover, stride, 'walk');
  let reached = progress();
  let limit = Math.max(ground.point.dot(up), position.dot(up)) + stepHeight;
  const below = settle(mover, descent + Math.max(position.dot(up) - feet, 0), stride);
  const best: Walked = { met: met.concat(mover.touched), ground: below };
  _best.copy(position);

  for (let stair = 0, height = feet; stair < MAX_STAIRS && reached < UNHINDERED; stair++) {
    const top = tallestStep(mover, met, stride, limit, ground);
    if (top <= height) break;
    height = top;
    position.copy(_start);
    mover.sweep(_vector.copy(up).multiplyScalar(top - feet));
    met = slide(mover, stride, 'walk');
    const further = progress();
    const landing = further > reached && settle(mover, descent + position.dot(up) - feet, stride);
    if (landing && landing.point.dot(up) <= Math.max(limit, position.dot(up) + stepHeight) + skin) {
      reached = further;
      best.met = met.concat(mover.touched);
      best.ground = landing;
      _best.copy(position);
    }
    limit = top + stepHeight;
  }
  position.copy(_best);
  return best;
}
