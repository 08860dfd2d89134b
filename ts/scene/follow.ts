import { Quaternion, Vector3, type Object3D } from 'three';
import type { Behavior, Body, BodyInstance, World } from '../index.js';
import { Pace } from './pace.js';
import { matrixOf, Transform } from './transform.js';
import { Watch } from './watch.js';

/** A body this near its object, in metres or radians, has arrived. Steps are taken in 32 bits. */
const ARRIVED = 1e-6;

/** A little short of the farthest that a pose may be set, in metres. A carrier that falls for hours passes it. */
const REACH = 0.99e9;
const ZERO = new Vector3();
const _transform = new Transform();
const _gap = new Vector3();
const _position = new Vector3();
const _quaternion = new Quaternion();

/** A dynamic body, with its object's transform in its frame. */
export interface Carrier {
  readonly body: Body;
  readonly object: Object3D;
  readonly origin: Transform;
}

/** Makes a kinematic body or a trigger go where its object or its instance is. */
export class Follow implements Behavior {
  private readonly object: Object3D;
  private readonly instance: BodyInstance | undefined;
  private readonly fromObjectAxes: Quaternion;
  private readonly findCarrier: () => Carrier | undefined;
  private readonly watch: Watch;
  private readonly pace = new Pace();
  private readonly position = new Vector3();
  private readonly quaternion = new Quaternion();
  /** What `measureTo` found, in metres and radians together. A returned number would be boxed at every step. */
  private separation = 0;

  /** `origin` is the object's transform in the body's frame. */
  constructor(
    object: Object3D,
    instance: BodyInstance | undefined,
    origin: Transform,
    findCarrier: () => Carrier | undefined,
  ) {
    this.object = object;
    this.instance = instance;
    this.fromObjectAxes = origin.rotation.clone().conjugate();
    this.findCarrier = findCarrier;
    this.watch = new Watch(object, instance);
  }

  fixedUpdate(body: Body, _timestep: number, world: World): void {
    if (body.isDynamic) return;
    // What hangs under a dynamic body goes by that body, as its object is drawn late, or not at all.
    const carrier = this.findCarrier();
    if (carrier && carrier.body.position.lengthSq() > REACH * REACH) return;
    if (this.watch.hasMovedIn(carrier?.object ?? null) || carrier) {
      if (this.isHidden()) this.stay(body);
      else this.aim(carrier);
      this.pace.travel = this.separation;
      this.pace.noteMove(world);
    }
    if (body.type === 'kinematic' && body.enabled) this.steer(body);
    else if (!this.hasArrived(body)) body.setPose(this.position, this.quaternion);
  }

  /** An instance is hidden by scaling it to nothing, with a matrix whose position is seldom meant. */
  private isHidden(): boolean {
    return this.instance !== undefined && matrixOf(this.instance).determinant() === 0;
  }

  private stay({ position, quaternion }: Body): void {
    this.position.copy(position);
    this.quaternion.copy(quaternion);
    this.separation = 0;
  }

  /** Finds the object's pose, and measures how far it has come. */
  private aim(carrier: Carrier | undefined): void {
    if (carrier) _transform.copy(carrier.origin).placeAt(carrier.body.position, carrier.body.quaternion);
    else _transform.identity();
    _transform.descend(carrier?.object ?? null, this.object).enter(this.instance);
    _position.setFromMatrixPosition(_transform.matrix);
    const rotation = _transform.rotation.multiply(this.fromObjectAxes);
    this.measureTo(_position, rotation);
    this.position.copy(_position);
    this.quaternion.copy(rotation);
  }

  private steer(body: Body): void {
    const share = this.pace.takeShare();
    if (this.hasArrived(body)) {
      body.velocity = ZERO;
      body.angularVelocity = ZERO;
    } else if (share === 1) body.moveTo(this.position, this.quaternion);
    else body.moveTo(_position.copy(body.position).lerp(this.position, share), blend(body, this.quaternion, share));
  }

  private hasArrived({ position, quaternion }: Body): boolean {
    this.measureTo(position, quaternion);
    return this.separation <= ARRIVED;
  }

  private measureTo(position: Vector3, quaternion: Quaternion): void {
    const { x, y, z } = _quaternion.copy(quaternion).conjugate().multiply(this.quaternion);
    const { x: dx, y: dy, z: dz } = _gap.subVectors(position, this.position);
    this.separation = Math.sqrt(dx * dx + dy * dy + dz * dz) + 2 * Math.sqrt(x * x + y * y + z * z);
  }
}

/** Part of the way from a body's orientation to another, at no particular length. `slerp` differs between hosts. */
function blend({ quaternion }: Body, target: Quaternion, share: number): Quaternion {
  const { x, y, z, w } = _quaternion.copy(quaternion);
  const keep = (1 - share) * (_quaternion.dot(target) < 0 ? -1 : 1);
  return _quaternion.set(
    keep * x + share * target.x,
    keep * y + share * target.y,
    keep * z + share * target.z,
    keep * w + share * target.w,
  );
}
