// Tools for a character that is moved by hand, after Erin Catto's mover in Box2D and Box3D.
import { Vector3, type Vector3Like } from 'three';
import { checkArray, checkBoolean, checkNumber, checkTarget, checkVector } from '../input/check.js';
import { MAX_COORDINATE, MAX_OFFSET, MAX_SPEED, NOT_NEGATIVE, type Range } from '../input/limits.js';
import { HitRecord } from '../wasm/generated/clatter.js';
import { heap, mailbox } from '../wasm/runtime.js';
import type { Simulation } from '../world/simulation.js';
import { readHit, withFace } from './hits.js';
import type { OverlapHit, TouchedFace } from './types.js';

/** A plane that a mover may not pass, measured from where the mover is. */
export interface MoverPlane {
  /** Points toward the mover, at unit length. */
  normal: Vector3Like;
  /** How far the mover has sunk into it, in metres. */
  depth: number;
  /** The farthest that it may push the mover, in metres. A small limit makes it yield. @default Infinity */
  pushLimit?: number;
  /** Whether {@link clipVelocity} heeds it. @default true */
  clipVelocity?: boolean;
  /** How far it pushed the mover, in metres. {@link solvePlanes} writes this. */
  push?: number;
}

/** A plane that `World.collideMover` found. */
export interface MoverHit extends OverlapHit, TouchedFace, Required<MoverPlane> {
  normal: Vector3;
  /** On the collider's surface, in the world. */
  point: Vector3;
}

/** How deep a mover rests in a plane, in metres, so that it finds that plane again in the next frame. */
const SLOP = 0.005;
/** How deep a cast lets it sink, in metres: a little more, so that what it rests on does not stop it. */
export const CAST_DEPTH = 0.006;
/** Surfaces whose heights differ by less than this, in metres, are one. */
const FLUSH = 0.001;
/** Normals that agree to this cosine (0.8°) face the same way. */
const SAME_WAY = 0.9999;
const MAX_SWEEPS = 20;
const DEPTH: Range = { min: -MAX_OFFSET, max: MAX_OFFSET };
const _offset = /* @__PURE__ */ new Vector3();

export function readPlane(simulation: Simulation): MoverHit {
  const { body, collider, distance, point, normal } = readHit(simulation);
  const plane: MoverHit = {
    body,
    collider,
    point,
    normal,
    depth: distance,
    pushLimit: Infinity,
    clipVelocity: true,
    push: 0,
  };
  return withFace(plane, heap(), mailbox() + HitRecord.Face);
}

/** Whether `plane` only repeats `cover`, or comes from an edge that lies flush with it. */
function hides(cover: MoverHit, plane: MoverHit): boolean {
  const height = _offset.subVectors(plane.point, cover.point).dot(cover.normal);
  if (cover.body === plane.body && cover.collider === plane.collider) return height <= FLUSH;
  return Math.abs(height) <= FLUSH && cover.normal.dot(plane.normal) < SAME_WAY;
}

/** Takes planes shallowest first. Returns them deepest first, without the seams that a mover would trip on. */
export function withoutSeams(planes: MoverHit[]): MoverHit[] {
  const kept: MoverHit[] = [];
  for (const plane of planes.reverse()) if (!kept.some((cover) => hides(cover, plane))) kept.push(plane);
  return kept;
}

function checkPlanes(planes: readonly MoverPlane[], call: string): void {
  for (const plane of checkArray(planes, `${call}: planes`)) {
    checkVector(plane?.normal, 1 + FLUSH, `${call}: each plane's normal`);
    const { depth, pushLimit = Infinity, clipVelocity = true, push = 0 } = plane;
    checkNumber(depth, DEPTH, `${call}: each plane's depth`);
    checkNumber(pushLimit, NOT_NEGATIVE, `${call}: each plane's pushLimit`);
    checkNumber(push, NOT_NEGATIVE, `${call}: each plane's push`);
    checkBoolean(clipVelocity, `${call}: each plane's clipVelocity`);
  }
}

/**
 * The move nearest to `translation` that some planes allow, and how many sweeps over them it took. It leaves the mover
 * 5 mm deep in those that stop it, and writes each plane's `push`.
 */
export function solvePlanes(
  translation: Vector3Like,
  planes: readonly MoverPlane[],
): { translation: Vector3; iterations: number } {
  const move = new Vector3().copy(checkVector(translation, MAX_COORDINATE, 'solvePlanes: translation'));
  checkPlanes(planes, 'solvePlanes');
  for (const plane of planes) plane.push = 0;
  let iterations = 0;
  for (let change = Infinity; change >= SLOP && iterations < MAX_SWEEPS; iterations++) {
    change = 0;
    for (const plane of planes) {
      const { normal, depth, pushLimit = Infinity, push = 0 } = plane;
      plane.push = Math.min(Math.max(push - (move.dot(normal) - depth + SLOP), 0), pushLimit);
      move.addScaledVector(_offset.copy(normal), plane.push - push);
      change += Math.abs(plane.push - push);
    }
  }
  return { translation: move, iterations };
}

/** `velocity` without what goes into the planes that pushed in {@link solvePlanes}. */
export function clipVelocity(
  velocity: Vector3Like,
  planes: readonly MoverPlane[],
  target: Vector3 = new Vector3(),
): Vector3 {
  checkPlanes(planes, 'clipVelocity');
  checkTarget(target, 'clipVelocity: target').copy(checkVector(velocity, MAX_SPEED, 'clipVelocity: velocity'));
  for (const { normal, push, clipVelocity = true } of planes) {
    if (push && clipVelocity) target.addScaledVector(_offset.copy(normal), -Math.min(target.dot(normal), 0));
  }
  return target;
}
