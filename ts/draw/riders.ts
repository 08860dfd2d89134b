// A body has one object, but the other levels of a LOD must be drawn at it too.
import { Quaternion, Vector3, type Object3D } from 'three';
import type { Body } from '../body/body.js';
import { Frame, Placement } from '../geometry/frame.js';

/** A pose in a body's frame. */
interface Seat {
  readonly position: Vector3;
  readonly quaternion: Quaternion;
}

/** Made with the first rider, so that other programs pay for no look-up. */
let riders: WeakMap<Body, Map<Object3D, Seat>> | undefined;

const _frame = /* @__PURE__ */ new Frame();
const _position = /* @__PURE__ */ new Vector3();
const _quaternion = /* @__PURE__ */ new Quaternion();

/** Has an object keep its present place beside `carrier`, which is the body's own, whenever the body is drawn. */
export function addRider(body: Body, carrier: Object3D, rider: Object3D): void {
  const origin = new Placement().setFromObject(carrier);
  const { position, quaternion } = new Placement().setFromObject(rider);
  const back = origin.quaternion.conjugate();
  const seat = {
    position: position.sub(origin.position).applyQuaternion(back),
    quaternion: quaternion.premultiply(back),
  };
  riders ??= new WeakMap();
  riders.set(body, (riders.get(body) ?? new Map<Object3D, Seat>()).set(rider, seat));
}

export function drawRiders(body: Body, position: Vector3, quaternion: Quaternion): void {
  const seats = riders?.get(body);
  if (!seats) return;
  for (const [rider, seat] of seats) {
    // It may since have been given a body of its own.
    if (body.world?.bodyOf(rider)?.object === rider) continue;
    _frame.follow(rider.parent);
    _position.copy(seat.position).applyQuaternion(quaternion).add(position);
    _frame.place(rider, _position, _quaternion.multiplyQuaternions(quaternion, seat.quaternion));
  }
}
