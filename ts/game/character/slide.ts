// Moves the capsule along what it meets: gather planes, find the nearest move that they allow, sweep, and repeat.
import { Vector3 } from 'three';
import { nearestAllowed, shortfall, type Bound } from './bounds.js';
import type { Mover, Touch } from './mover.js';
import type { Build } from './options.js';

/**
 * - `walk`: walkable slopes lift the move without slowing or turning it, and steeper ones are upright walls.
 * - `fall`: ends on the first walkable slope.
 * - `drift`: every surface is as it is.
 */
export type Gait = 'walk' | 'fall' | 'drift';

const MAX_PASSES = 5;
const MAX_RECOVERIES = 4;

const _start = /* @__PURE__ */ new Vector3();
const _moved = /* @__PURE__ */ new Vector3();
const _goal = /* @__PURE__ */ new Vector3();
const _move = /* @__PURE__ */ new Vector3();
const NOWHERE = /* @__PURE__ */ new Vector3();

/** The bound that keeps a move, of which `moved` has been made, `push` further out along a touch's normal. */
function boundOf(build: Build, { normal }: Touch, push: number, moved: Vector3, gait: Gait): Bound {
  if (gait !== 'walk' || normal.dot(build.up) <= 0 || build.isWalkable(normal)) {
    return { normal, least: normal.dot(moved) + push };
  }
  const wall = build.flatten(normal.clone());
  const share = wall.length();
  return { normal: wall.divideScalar(share), least: wall.dot(moved) + push / share };
}

function allowedMove(build: Build, translation: Vector3, bounds: readonly Bound[], gait: Gait): Vector3 {
  _goal.copy(translation);
  for (const bound of bounds) {
    if (gait !== 'walk' || !build.isWalkable(bound.normal)) continue;
    _goal.addScaledVector(build.up, Math.max(shortfall(bound, _goal), 0) / bound.normal.dot(build.up));
  }
  return nearestAllowed(_goal, bounds, _move);
}

/** Moves as far toward the end of `translation` as sliding gets. Returns all that it touched on the way. */
export function slide(mover: Mover, translation: Vector3, gait: Gait): Touch[] {
  const { build, position } = mover;
  const met: Touch[] = [];
  if (translation.lengthSq() === 0) return met;
  const bounds: Bound[] = [];
  _start.copy(position);
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    _moved.subVectors(position, _start);
    let hasLanded = false;
    for (const touch of mover.touches()) {
      // It backs out of the skin that a sweep has used up. Any other overlap only gets no deeper.
      const backsOut = pass > 0 && touch.depth < 1.5 * build.skin;
      bounds.push(boundOf(build, touch, backsOut ? touch.depth : Math.min(touch.depth, 0), _moved, gait));
      met.push(touch);
      hasLanded ||= gait === 'fall' && build.isWalkable(touch.normal) && touch.normal.dot(translation) < 0;
    }
    if (hasLanded) break;
    const rest = allowedMove(build, translation, bounds, gait).sub(_moved);
    // Planes that leave no room between them can meet very far away.
    if (mover.sweep(rest.clampLength(0, translation.length() / build.slopeCosine + build.radius)) === 1) break;
  }
  return met;
}

/** Moves out of whatever the capsule has sunk into, but not into anything else. */
export function recover(mover: Mover): void {
  const { build } = mover;
  for (let pass = 0; pass < MAX_RECOVERIES; pass++) {
    const touches = mover.touches();
    if (!touches.some(({ depth }) => depth > build.skin / 2)) return;
    const bounds = touches.map((touch) => boundOf(build, touch, touch.depth, NOWHERE, 'walk'));
    mover.sweep(allowedMove(build, NOWHERE, bounds, 'walk').clampLength(0, build.height));
  }
}
