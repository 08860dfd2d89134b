import { Vector3 } from 'three';
import type { Body, Collider } from '../../index.js';
import { CharacterRecord, HitRecord } from '../../wasm/generated/clatter.js';

/** A surface that a character has met. */
export interface CharacterHit {
  /** The body that it belongs to. */
  readonly body: Body;
  /** Which of that body's colliders it is. */
  readonly collider: Collider;
  /** Where they touched when the last step was worked out, in the world. */
  readonly point: Vector3;
  /** The surface's unit normal there, which faces the character. */
  readonly normal: Vector3;
  /** The triangle there, if it is a mesh's or a heightfield's, as in a query's hit. */
  readonly faceIndex?: number;
  /** That triangle's material. */
  readonly materialIndex?: number;
}

/** What a character stands on. */
export interface CharacterGround {
  /** The body under it. */
  readonly body: Body;
  /** Which of that body's colliders it is. */
  readonly collider: Collider;
  /** Where they touched when the last step was worked out, in the world. */
  readonly point: Vector3;
  /** The unit normal of the ground. On the edge of a step, it is that of the tread. */
  readonly normal: Vector3;
  /** The triangle under it, if that is a mesh's or a heightfield's, as in a query's hit. */
  readonly faceIndex?: number;
  /** That triangle's material. */
  readonly materialIndex?: number;
}

/** The ground, and the most hits that a record has room for. */
const SURFACES = (CharacterRecord.Length - CharacterRecord.Ground) / HitRecord.Length;

/** What a `CharacterController` remembers outside its body. Only `restoreState` can read it. */
export class CharacterState {
  /** @internal A `CharacterRecord`. Its slots hold only for one step, so the objects below stand for them. */
  readonly cells = new Float64Array(CharacterRecord.Length);
  /** @internal The way up as the program has written it, which may be part of the way through an edit. */
  readonly writtenUp = new Float64Array(3);
  /** @internal What it rides, or has jumped from and is still near. */
  platform: Body | undefined = undefined;
  /** @internal That of the ground, if there is any, and then those of the hits. */
  readonly bodies = new Array<Body | undefined>(SURFACES).fill(undefined);
  /** @internal Likewise. */
  readonly colliders = new Array<Collider | undefined>(SURFACES).fill(undefined);

  /** @internal Copies all but the other character's build. */
  copy(source: CharacterState): this {
    for (let at: number = CharacterRecord.Up; at < this.cells.length; at++) this.cells[at] = source.cells[at];
    this.writtenUp.set(source.writtenUp);
    this.platform = source.platform;
    for (let index = 0; index < SURFACES; index++) {
      this.bodies[index] = source.bodies[index];
      this.colliders[index] = source.colliders[index];
    }
    return this;
  }

  /** @internal The ground, which is surface 0, or one of the hits, as a new object. */
  describe(surface: number): CharacterHit | undefined {
    const { cells } = this;
    const [body, collider] = [this.bodies[surface], this.colliders[surface]];
    if (!body || !collider) return undefined;
    const at = CharacterRecord.Ground + surface * HitRecord.Length;
    const [point, normal] = [HitRecord.Point, HitRecord.Normal].map((field) =>
      new Vector3().fromArray(cells, at + field),
    );
    const [faceIndex, materialIndex] = [cells[at + HitRecord.Face], cells[at + HitRecord.Face + 1]];
    return { body, collider, point, normal, ...(faceIndex >= 0 && { faceIndex, materialIndex }) };
  }
}
