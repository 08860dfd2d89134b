// A character makes its own move in a world that stands still. These then allow for what moves during the step.
import { Vector3 } from 'three';
import type { Body } from '../../index.js';
import { cos, sin } from '../../internal.js';
import type { Mover, Touch } from './mover.js';
import { slide } from './slide.js';

/** The bodies of all characters, which block each other but do not shove. */
export const characters = /* @__PURE__ */ new WeakSet<Body>();

/** A body keeps pace with a move if it differs from it by less than this share. */
const IN_STEP = 0.1;

const _spin = /* @__PURE__ */ new Vector3();
const _other = /* @__PURE__ */ new Vector3();
const _own = /* @__PURE__ */ new Vector3();
const _relative = /* @__PURE__ */ new Vector3();

/** How far the part of a body that is at `point` moves in a step, along its arc. */
export function travelOf(body: Body, point: Vector3, timestep: number, target: Vector3): Vector3 {
  if (body.type === 'static') return target.set(0, 0, 0);
  const { velocity, angularVelocity } = body;
  const rate = angularVelocity.length();
  body.pointVelocity(point, _spin).sub(velocity);
  target.copy(velocity).multiplyScalar(timestep);
  if (rate === 0) return target;
  target.addScaledVector(_spin, sin(rate * timestep) / rate);
  return target.addScaledVector(_spin.cross(angularVelocity), (cos(rate * timestep) - 1) / (rate * rate));
}

function keepsPace(body: Body, point: Vector3, travel: Vector3, timestep: number): boolean {
  return travelOf(body, point, timestep, _other).distanceTo(travel) <= IN_STEP * travel.length();
}

/** Moves with a platform, through it and all that goes along with it. */
export function ride(mover: Mover, platform: Body, travel: Vector3, timestep: number): Touch[] {
  if (travel.lengthSq() === 0) return [];
  mover.ignores = (body) => body === platform || keepsPace(body, mover.position, travel, timestep);
  const met = slide(mover, travel, 'drift');
  mover.ignores = undefined;
  return met;
}

/** Gets out of the way of a kinematic body that would run into the move from `start`. Returns where it struck. */
export function giveWay(
  mover: Mover,
  body: Body,
  start: Vector3,
  carried: Vector3,
  timestep: number,
): Pick<Touch, 'body' | 'point' | 'normal'> | undefined {
  const { position, build } = mover;
  if (body.velocity.lengthSq() + body.angularVelocity.lengthSq() === 0) return undefined;
  if (keepsPace(body, start, carried, timestep)) return undefined;
  _own.subVectors(position, start);
  _relative.subVectors(_own, travelOf(body, start, timestep, _other));
  const hit = _relative.lengthSq() > 0 ? mover.castAt(body, start, _relative) : undefined;
  if (!hit || hit.distance === 0) return undefined;
  const { normal } = hit;
  const gap = -_relative.setLength(hit.distance).dot(normal) - build.skin;
  const overlap = travelOf(body, hit.point, timestep, _other).sub(_own).dot(normal) - gap;
  const push = characters.has(body) ? Math.min(overlap, -_own.dot(normal)) : overlap;
  if (push <= 0) return undefined;
  mover.ignores = (other) => other === body;
  slide(mover, _relative.copy(normal).multiplyScalar(push), 'drift');
  mover.ignores = undefined;
  return hit;
}
