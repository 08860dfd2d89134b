import { Matrix4, Quaternion, Vector3, type Object3D } from 'three';
import type { Collider } from '../index.js';
import type { Transform } from './transform.js';

/** With all three axes reversed, this makes a mirror along x, which leaves every primitive as it was. */
const HALF_TURN_ABOUT_X = new Quaternion(1, 0, 0, 0);
const NO_TURN = new Quaternion();

const _offset = new Vector3();
const _rotation = new Quaternion();

/** Where a shape is along its object's axes. */
export class Seat {
  readonly offset = new Vector3();
  readonly rotation = new Quaternion();

  /** Puts a collider there, given the object's transform in the body's frame. Returns whether it moved. */
  place(collider: Collider, transform: Transform): boolean {
    transform.locate(_offset.copy(this.offset));
    this.turn(transform, _rotation);
    if (_offset.equals(collider.offset) && _rotation.equals(collider.rotation)) return false;
    collider.offset = _offset;
    collider.rotation = _rotation;
    return true;
  }

  /** From the object's scaled space to the frame of a collider that is seated with no offset or rotation. */
  static stretchOf(transform: Transform): Matrix4 {
    const turn = new Seat().turn(transform, _rotation).conjugate();
    return transform.matrix.clone().setPosition(0, 0, 0).premultiply(new Matrix4().makeRotationFromQuaternion(turn));
  }

  private turn({ rotation, inverted }: Transform, target: Quaternion): Quaternion {
    return target.multiplyQuaternions(rotation, this.rotation).multiply(inverted ? HALF_TURN_ABOUT_X : NO_TURN);
  }
}

/** One collider of a body, and the object that places it. */
export interface Part {
  readonly collider: Collider;
  readonly object: Object3D;
  readonly seat: Seat;
}
