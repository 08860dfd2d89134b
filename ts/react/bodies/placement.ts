// Keeps a body where its object is put.
import { Quaternion, Vector3, type Object3D } from 'three';
import { Body } from '../../index.js';
import { applyPose, applyScale, poseChanges, type PoseProps } from '../props/pose.js';

/** The most angle that `angleTo` finds between a rotation and its 32 bits, in radians. */
const ROUNDING = 2e-3;

/** A body where an object is drawn, which shows how the engine divides the object's matrix into a pose and a scale. */
export function locate(object: Object3D): Body {
  return new Body({ type: 'static', object });
}

/** Teleports a body to where the props that have changed put its object. What they leave alone, it keeps. */
export function applyNewPose(body: Body, object: Object3D, props: PoseProps, changes: readonly string[]): void {
  const [moves, turns] = poseChanges(props, changes);
  if (changes.includes('scale')) applyScale(object, props);
  if (!moves && !turns) return;
  applyPose(object, props);
  const placed = locate(object);
  body.setPose((moves ? placed : body).position, (turns ? placed : body).quaternion);
  body.syncObject();
}

/** The pose of a body in its object's parent. The object cannot keep that, as the world draws it at the body's last pose. */
export class LocalPose {
  private readonly position = new Vector3();
  private readonly quaternion = new Quaternion();
  /** Where the body was last put. */
  private placed: Body | undefined;

  /** Puts the body where its object is. */
  take(body: Body, object: Object3D): void {
    this.position.copy(object.position);
    this.quaternion.copy(object.quaternion);
    const placed = locate(object);
    body.setPose(placed.position, placed.quaternion);
    this.placed = placed;
  }

  /** Moves the body with the parent. One that something else has moved stays there, and follows from there on. */
  follow(body: Body, object: Object3D): void {
    const { placed } = this;
    if (placed?.position.equals(body.position) && placed.quaternion.angleTo(body.quaternion) < ROUNDING) {
      object.position.copy(this.position);
      object.quaternion.copy(this.quaternion);
    } else body.syncObject();
    this.take(body, object);
  }
}
