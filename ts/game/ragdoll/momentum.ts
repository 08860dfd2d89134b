import { Quaternion, Vector3 } from 'three';
import type { Body } from '../../index.js';
import { rotationVectorOf, worldMatrixOf } from '../../internal.js';
import { SPEED } from '../limits.js';
import { rotationOf } from '../pose.js';

/** A frame that is shorter than this, in seconds, shows more rounding than motion. */
const SHORTEST_FRAME = 1e-6;

const _position = /* @__PURE__ */ new Vector3();
const _turn = /* @__PURE__ */ new Quaternion();

/** Measures how a body's bone moves from frame to frame, so that the body can carry on from there. */
export class Momentum {
  private readonly body: Body;
  private readonly position = new Vector3();
  private readonly turn = new Quaternion();
  /** Of the bone's joint. */
  private readonly velocity = new Vector3();
  private readonly spin = new Vector3();
  private isWatching = false;

  constructor(body: Body) {
    this.body = body;
  }

  /** Takes note of where the bone is, `dt` seconds after the last time. */
  watch(dt: number): void {
    const matrix = worldMatrixOf(this.body.object!);
    _position.setFromMatrixPosition(matrix);
    rotationOf(matrix, _turn);
    if (!this.isWatching) {
      this.velocity.setScalar(0);
      this.spin.setScalar(0);
    } else if (dt >= SHORTEST_FRAME) {
      this.velocity.subVectors(_position, this.position).divideScalar(dt).clampLength(0, SPEED.max);
      rotationVectorOf(this.turn.conjugate().premultiply(_turn), this.spin).divideScalar(dt);
    }
    this.position.copy(_position);
    this.turn.copy(_turn);
    this.isWatching = true;
  }

  /** Gives the body the velocities that were last seen, if any were, and forgets them. */
  handOver(): void {
    const { body, spin } = this;
    if (!this.isWatching) return;
    this.isWatching = false;
    body.velocity = body.worldCenterOfMass.sub(body.position).cross(spin).negate().add(this.velocity);
    body.angularVelocity = spin;
  }
}
