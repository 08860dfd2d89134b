import { Vector3 } from 'three';
import type { Body } from '../../index.js';
import type { CharacterGround } from './footing.js';

/** What a `CharacterController` remembers outside its body. Only `restoreState` can read it. */
export class CharacterState {
  /** @internal The velocity that it is asked to walk at. */
  readonly wish = new Vector3();
  /** @internal */
  wantsToCrouch = false;
  /** @internal */
  isCrouching = false;
  /** @internal Its velocity apart from walking: through the air, or over the ground while it is on some. */
  readonly momentum = new Vector3();
  /** @internal Never edited, so states may share one. */
  ground: CharacterGround | undefined = undefined;
  /** @internal The velocity of the ground under its feet. */
  readonly groundVelocity = new Vector3();
  /** @internal The vertical speed of its weight on dynamic ground. */
  rise = 0;
  /** @internal What it rides, or has jumped from and is still near. */
  platform: Body | undefined = undefined;
  /** @internal Its feet in the platform's frame. */
  readonly foothold = new Vector3();
  /** @internal Where the platform's velocities should have taken the foothold. */
  readonly expected = new Vector3();

  /** @internal */
  copy(source: CharacterState): this {
    this.wish.copy(source.wish);
    this.wantsToCrouch = source.wantsToCrouch;
    this.isCrouching = source.isCrouching;
    this.momentum.copy(source.momentum);
    this.ground = source.ground;
    this.groundVelocity.copy(source.groundVelocity);
    this.rise = source.rise;
    this.platform = source.platform;
    this.foothold.copy(source.foothold);
    this.expected.copy(source.expected);
    return this;
  }
}
