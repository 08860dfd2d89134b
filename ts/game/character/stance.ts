import { Quaternion, Vector3 } from 'three';
import { CapsuleCollider } from '../../index.js';
import type { Build } from './options.js';

/** How far `World.castMover` lets a shape sink, in metres. */
const CAST_DEPTH = 0.006;
/** How far off a surface still counts as touched, in skins. */
export const REACH = 2;

const Y_AXIS = /* @__PURE__ */ new Vector3(0, 1, 0);

export function standingAlong(axis: Vector3): Quaternion {
  return new Quaternion().setFromUnitVectors(Y_AXIS, axis);
}

/** The capsules of a character at one height, measured from its feet. */
export class Stance {
  /** The character without its skin. */
  readonly core: CapsuleCollider;
  /** What `castMover` stops where `core` touches. */
  readonly swept: CapsuleCollider;
  /** Finds what the character touches. */
  readonly feeler: CapsuleCollider;
  private readonly offset: Vector3;

  /** `axis` is the way up in the frame of the body, which need not have its own y upward. */
  constructor({ radius, skin, up }: Build, height: number, axis: Vector3) {
    const capsule = (growth: number) =>
      new CapsuleCollider({
        radius: radius + growth,
        length: height - 2 * radius,
        offset: up.clone().multiplyScalar(height / 2),
        rotation: standingAlong(up),
      });
    this.core = capsule(-skin);
    this.swept = capsule(CAST_DEPTH - skin);
    this.feeler = capsule(REACH * skin);
    this.offset = axis.clone().multiplyScalar(height / 2);
  }

  /** Gives the body's capsule this height. It stays the same collider, so sensors see nothing leave or come. */
  fit(collider: CapsuleCollider): void {
    collider.length = this.core.length;
    collider.offset = this.offset;
  }
}
