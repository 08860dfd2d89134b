// To the solver a character is kinematic, and so immovable. These exchanges give it a mass among dynamic bodies.
import { Box3, Vector3 } from 'three';
import type { Body } from '../../index.js';
import { Motion } from '../motion.js';
import type { CharacterGround } from './footing.js';
import type { Touch } from './mover.js';
import type { Build } from './options.js';

/** A body bears at most this many times its own mass, or it would shoot out from under foot. */
const MAX_LOAD = 10;

const _motion = /* @__PURE__ */ new Motion();
const _along = /* @__PURE__ */ new Vector3();
const _level = /* @__PURE__ */ new Vector3();
const _box = /* @__PURE__ */ new Box3();

/** Whether a body is so small and light that it is kicked along, and not ridden. */
export function isDebris(body: Body, { mass, radius }: Build): boolean {
  return body.mass * MAX_LOAD < mass && body.getBounds(_box).getSize(_along).length() < 3 * radius;
}

/** The force with which other bodies held one back in the last step, against the level way that a touch pushes. */
function resistanceAt({ body, normal }: Touch, build: Build, timestep: number): number {
  let impulse = 0;
  build.flatten(_level.copy(normal)).normalize();
  for (const contact of body.contacts) {
    const against = contact.normal.dot(_level) * (contact.bodyA === body ? 1 : -1);
    impulse += Math.max(against, 0) * contact.normalImpulse;
  }
  return impulse / timestep;
}

/** Whether a touch is of debris that is free to be kicked away, and so is no step to climb. */
export function isLoose(touch: Touch, build: Build): boolean {
  const { body } = touch;
  const { world } = body;
  if (!world || !isDebris(body, build)) return false;
  return resistanceAt(touch, build, world.timestep) <= body.mass * (body.gravity ?? world.gravity).length();
}

/** Pushes what is in the way toward the character's `velocity`, with no more than its strength. */
export function pushAside(
  build: Build,
  met: readonly Touch[],
  velocity: Vector3,
  ground: Body | undefined,
  timestep: number,
): void {
  let strength = build.pushForce;
  for (const touch of met) {
    const { body, point, normal } = touch;
    if (!body.isDynamic || body === ground || Math.abs(normal.dot(build.up)) >= build.slopeCosine) continue;
    if (normal.dot(velocity) >= 0 || met.filter((other) => other.body === body).pop() !== touch) continue;
    const lag = _along.copy(normal).negate().dot(velocity) - _motion.read(body).speedAt(point, _along);
    const hastening = lag / (_motion.inverseMassAt(point, _along) * timestep);
    // The first of a row of light bodies has to push all the rest.
    const force = Math.min(hastening + resistanceAt(touch, build, timestep), strength);
    if (!(force > 0 && Number.isFinite(hastening))) continue;
    body.applyForce(_along.multiplyScalar(force), point);
    strength -= force;
  }
}

/**
 * Bears down on dynamic ground, as a mass that has been rising at `rise` m/s and meets it without a bounce. That is its
 * weight on ground that holds, and nothing on ground that falls. Returns the new `rise`.
 */
export function bearDown(
  build: Build,
  { body, point }: CharacterGround,
  rise: number,
  gravity: Vector3,
  timestep: number,
): number {
  const { up } = build;
  const mass = Math.min(build.mass, MAX_LOAD * body.mass);
  const falling = rise + gravity.dot(up) * timestep;
  const closing = _motion.read(body).speedAt(point, up) - falling;
  const impulse = Math.max(closing, 0) / (1 / mass + _motion.inverseMassAt(point, up));
  body.applyForce(_along.copy(up).multiplyScalar(-impulse / timestep), point);
  return falling + impulse / mass;
}

/** Gives back what bodies lost against an immovable capsule in the last step, and adds its own share to `momentum`. */
export function takeKnocks(build: Build, self: Body, isGrounded: boolean, momentum: Vector3): void {
  for (const { bodyA, bodyB, point, normal, normalImpulse } of self.contacts) {
    const other = bodyA === self ? bodyB : bodyA;
    _along.copy(normal).multiplyScalar(bodyA === self ? 1 : -1);
    if (isGrounded && Math.abs(_along.dot(build.up)) >= build.slopeCosine) continue;
    const share = isGrounded ? build.flatten(_along).length() : 1;
    const lightness = _motion.read(other).inverseMassAt(point, _along.normalize());
    const refund = (share * normalImpulse) / (1 + build.mass * lightness);
    momentum.addScaledVector(_along, refund * lightness);
    other.applyImpulse(_along.multiplyScalar(refund), point);
  }
}
