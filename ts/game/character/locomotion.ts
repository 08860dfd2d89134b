import { Vector3 } from 'three';
import type { Body, World } from '../../index.js';
import { gravityOn } from '../gravity.js';
import { beltVelocity } from '../surface.js';
import { bearDown, isDebris, pushAside } from './bodies.js';
import { nearestAllowed } from './bounds.js';
import { settle, type CharacterGround } from './footing.js';
import type { Mover, Touch } from './mover.js';
import { characters, giveWay, ride, travelOf } from './platforms.js';
import { slide } from './slide.js';
import { REACH } from './stance.js';
import { CharacterState } from './state.js';
import { walk } from './walk.js';

/** How fast its feet stop it after a knock, in m/s². */
const BRAKING = 10;
/** A correction of less than this many skins is rounding. Making it would keep what it touches awake. */
const STILL = 0.02;

const _gravity = /* @__PURE__ */ new Vector3();
const _stride = /* @__PURE__ */ new Vector3();
const _travel = /* @__PURE__ */ new Vector3();
const _start = /* @__PURE__ */ new Vector3();
const _vector = /* @__PURE__ */ new Vector3();
const NO_STRIDE = /* @__PURE__ */ new Vector3();

/** Works out where a character goes in each step. */
export class Locomotion {
  readonly state = new CharacterState();
  private readonly mover: Mover;
  private readonly body: Body;

  constructor(mover: Mover, body: Body) {
    this.mover = mover;
    this.body = body;
  }

  /** Puts its weight on dynamic ground. */
  weighDown(world: World): void {
    const { state } = this;
    if (!state.ground?.body.isDynamic || state.ground.body.world !== world) return;
    state.rise = bearDown(this.mover.build, state.ground, state.rise, this.gravityIn(world), world.timestep);
  }

  /** Catches up with a platform that is not where its velocities led: one that was struck, or is moved by its pose. */
  catchUp(world: World): void {
    const { ground, platform, foothold, expected } = this.state;
    if (!ground || platform?.world !== world) return;
    platform.pointToWorld(foothold, _travel).sub(expected);
    if (_travel.length() > STILL * this.mover.build.skin) ride(this.mover, platform, _travel, world.timestep);
  }

  /** Makes a step's move, and gives the body the velocities for it. */
  advance(world: World): void {
    const { mover, state, body } = this;
    const { timestep } = world;
    const { position, build } = mover;
    const neighbors = mover.kinematicNeighbors();
    _start.copy(position);
    if (state.ground) this.walk(state.ground, timestep);
    else this.fly(world, neighbors);
    this.ride(timestep);
    for (const other of neighbors) {
      const hit = other === state.platform ? undefined : giveWay(mover, other, _start, _travel, timestep);
      if (hit && !state.ground) this.deflect([hit]);
    }

    const isStill = state.ground && state.wish.lengthSq() + _travel.lengthSq() === 0;
    body.moveTo(isStill && position.distanceTo(body.position) < STILL * build.skin ? body.position : position);
    if (state.ground && state.platform && state.platform.type !== 'static') {
      body.angularVelocity.copy(_vector.copy(state.platform.angularVelocity).projectOnVector(build.up));
    }
  }

  /** Lands, changes ground, or takes off with the velocity of the ground that it leaves. */
  standOn(ground: CharacterGround | undefined): void {
    const { state, body } = this;
    const before = state.ground;
    if (before && !ground) state.momentum.add(state.groundVelocity);
    if (ground && !before) {
      state.rise = state.momentum.dot(this.mover.build.up);
      state.momentum.set(0, 0, 0);
    } else if (ground?.body !== before?.body) state.rise = state.groundVelocity.dot(this.mover.build.up);
    state.ground = ground;
    if (ground) state.platform = isDebris(ground.body, this.mover.build) ? undefined : ground.body;
    if (ground?.body === before?.body) return;
    // Dynamic ground feels the character's weight, and must not meet an immovable capsule as well.
    const { world } = body;
    if (before?.body.isDynamic && before.body.world === world) world?.setCollisionsBetween(body, before.body, true);
    if (ground?.body.isDynamic) world?.setCollisionsBetween(body, ground.body, false);
  }

  private gravityIn(world: World): Vector3 {
    return gravityOn(this.body, world, _gravity);
  }

  private walk(from: CharacterGround, timestep: number): void {
    const { mover } = this;
    const { momentum, wish, groundVelocity } = this.state;
    momentum.setLength(Math.max(momentum.length() - BRAKING * timestep, 0));
    const { ground, met } = walk(mover, _stride.addVectors(wish, momentum).multiplyScalar(timestep), from);
    if (wish.lengthSq() > 0) {
      pushAside(mover.build, met, _vector.addVectors(wish, groundVelocity), ground?.body, timestep);
    }
    // What a wall has stopped is gone.
    const made = _vector.subVectors(mover.position, _start).dot(momentum);
    if (made <= 0) momentum.set(0, 0, 0);
    this.standOn(ground);
  }

  /** Flies as its platform sees it, so that a jump in a lift or on a train is like any other. */
  private fly(world: World, neighbors: readonly Body[]): void {
    const { mover, state } = this;
    const { build, position } = mover;
    const { momentum, wish } = state;
    const { timestep } = world;
    if (state.platform && !neighbors.includes(state.platform)) state.platform = undefined;

    const walls = slide(mover, _stride.copy(wish).multiplyScalar(timestep), 'walk');
    if (wish.lengthSq() > 0) pushAside(build, walls, wish, undefined, timestep);

    const gravity = this.gravityIn(world);
    _stride
      .copy(momentum)
      .addScaledVector(gravity, timestep / 2)
      .multiplyScalar(timestep);
    if (state.platform) _stride.sub(travelOf(state.platform, position, timestep, _travel));
    momentum.addScaledVector(gravity, timestep);
    const met = slide(mover, _stride, 'fall');

    const isLanding = met.some(
      ({ body, point, normal }) =>
        normal.dot(build.up) > 0 && body.pointVelocity(point, _vector).sub(momentum).dot(normal) >= 0,
    );
    const ground = isLanding ? settle(mover, 2 * REACH * build.skin, NO_STRIDE) : undefined;
    if (ground) this.standOn(ground);
    else this.deflect(met);
  }

  /** Goes along with its platform, and leaves how far in `_travel`. */
  private ride(timestep: number): void {
    const { mover, state } = this;
    const { ground, platform } = state;
    _travel.set(0, 0, 0);
    state.groundVelocity.set(0, 0, 0);
    if (!platform) return;
    travelOf(platform, mover.position, timestep, _travel);
    if (ground) {
      platform.worldToLocal(state.foothold.copy(mover.position));
      state.expected.addVectors(mover.position, _travel);
      _travel.addScaledVector(beltVelocity(ground).projectOnPlane(ground.normal), timestep);
      state.groundVelocity.copy(_travel).divideScalar(timestep);
    }
    const met = ride(mover, platform, _travel, timestep);
    if (!ground) this.deflect(met);
  }

  /** Takes out of its momentum whatever goes into some surfaces. */
  private deflect(met: readonly Pick<Touch, 'body' | 'point' | 'normal'>[]): void {
    const { momentum } = this.state;
    const bounds = met.map(({ body, point, normal }) => {
      const speed = body.pointVelocity(point, _vector).dot(normal);
      return { normal, least: body.isDynamic || characters.has(body) ? Math.min(speed, 0) : speed };
    });
    momentum.copy(nearestAllowed(momentum, bounds, _vector));
  }
}
