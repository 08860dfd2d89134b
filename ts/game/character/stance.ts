import { Quaternion, Vector3 } from 'three';
import { CapsuleCollider, type ColliderOptions } from '../../index.js';
import type { Build } from './options.js';

/** How far `World.castMover` lets a shape sink, in metres. */
const CAST_DEPTH = 0.006;
/** How far off a surface still counts as touched, in skins. */
export const REACH = 2;

const Y_AXIS = /* @__PURE__ */ new Vector3(0, 1, 0);

/** The capsules of a character at one height, measured from its feet. */
export class Stance {
  /** What its body carries. */
  readonly collider: CapsuleCollider;
  /** The character without its skin. */
  readonly core: CapsuleCollider;
  /** What `castMover` stops where `core` touches. */
  readonly swept: CapsuleCollider;
  /** Finds what the character touches. */
  readonly feeler: CapsuleCollider;

  /** `turn` is the orientation of the body, which need not have its own y upward. */
  constructor({ radius, skin, up }: Build, height: number, turn: Quaternion, groups: ColliderOptions) {
    const capsule = (growth: number, axis: Vector3, options?: ColliderOptions) =>
      new CapsuleCollider({
        radius: radius + growth,
        length: height - 2 * radius,
        offset: axis.clone().multiplyScalar(height / 2),
        rotation: new Quaternion().setFromUnitVectors(Y_AXIS, axis),
        ...options,
      });
    this.collider = capsule(0, up.clone().applyQuaternion(turn.clone().conjugate()), { friction: 0, ...groups });
    this.core = capsule(-skin, up);
    this.swept = capsule(CAST_DEPTH - skin, up);
    this.feeler = capsule(REACH * skin, up);
  }
}
