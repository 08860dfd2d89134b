import { Quaternion, Vector3 } from 'three';
import { PhysicsError } from '../index.js';
import { checkNumber, FRACTION, keepUnproxied, mustBe } from '../internal.js';
import type { Quat, Vec3 } from './format/values.js';
import { physicsOf, type Rows } from './rows.js';

/** Anything that can be placed as a three.js object is. */
export interface Follower {
  /** Takes the row's `pos`. */
  position: { fromArray(array: Vec3): unknown };
  /** Takes the row's `rot`, at unit length. */
  quaternion: { fromArray(array: Quat): unknown };
  /** Its `row` is set to the id. */
  userData?: Record<string, unknown>;
}

interface Trail {
  readonly object: Follower;
  /** The row's pose before the last step, if it had one. */
  readonly from: { readonly position: Vector3; readonly quaternion: Quaternion; isKnown: boolean };
  readonly pos: Vec3;
  readonly rot: Quat;
}

const _position = new Vector3();
const _quaternion = new Quaternion();

/** Whether a field holds enough finite numbers. It may hold anything until a step has judged it. */
function isDrawable<T extends number[]>(field: T | undefined, length: T['length']): field is T {
  for (let index = 0; index < length; index++) if (!Number.isFinite(field?.[index])) return false;
  return true;
}

/** Moves objects to their rows. `page` gives it. */
export class Page {
  /** The rows that it draws. */
  readonly w: Rows;
  readonly #trails = new Map<number, Trail>();

  /** @internal */
  constructor(w: Rows) {
    this.w = w;
    w.onChange = (change) => this.#remember(change === 'move');
  }

  /** Has `draw` move an object to the row with an id, whenever there is such a row. It replaces any that followed it. */
  follow = (id: number, object: Follower): void => {
    if (!Number.isInteger(id)) throw new PhysicsError(mustBe('Page.follow: id', "a row's id", id));
    if (typeof object?.position?.fromArray !== 'function' || typeof object.quaternion?.fromArray !== 'function') {
      throw new PhysicsError(mustBe('Page.follow: object', 'something with a position and a quaternion', object));
    }
    if (object.userData) object.userData.row = id;
    const from = { position: new Vector3(), quaternion: new Quaternion(), isKnown: false };
    this.#trails.set(id, { object, from, pos: [0, 0, 0], rot: [0, 0, 0, 1] });
  };

  /** Stops following a row. Its object stays where it is. */
  drop = (id: number): void => {
    this.#trails.delete(id);
  };

  /** Moves each object to its row, `alpha` of the way through the last step. */
  draw = (alpha: number = 1): void => {
    checkNumber(alpha, FRACTION, 'Page.draw: alpha');
    for (const [id, { object, from, pos, rot }] of this.#trails) {
      const data = this.w.get(id)?.data;
      const back = from.isKnown ? 1 - alpha : 0;
      if (isDrawable(data?.pos, 3)) {
        object.position.fromArray(_position.fromArray(data.pos).lerp(from.position, back).toArray(pos));
      }
      if (!isDrawable(data?.rot, 4)) continue;
      _quaternion.fromArray(data.rot).normalize().slerp(from.quaternion, back).toArray(rot);
      object.quaternion.fromArray(rot);
    }
  };

  #remember(isMoving: boolean): void {
    for (const [id, { from }] of this.#trails) {
      const data = this.w.get(id)?.data;
      from.isKnown = isMoving && isDrawable(data?.pos, 3);
      if (!from.isKnown || !data?.pos) continue;
      from.position.fromArray(data.pos);
      if (isDrawable(data.rot, 4)) from.quaternion.fromArray(data.rot).normalize();
      else from.quaternion.identity();
    }
  }
}

keepUnproxied(Page.prototype);

const pages = new WeakMap<Rows, Page>();

/** The page of some rows, which is the same one each time. */
export function page(w: Rows): Page {
  physicsOf(w, 'page');
  const found = pages.get(w) ?? new Page(w);
  pages.set(w, found);
  return found;
}
