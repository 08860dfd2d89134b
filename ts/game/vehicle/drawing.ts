import { Matrix4, Quaternion, Vector3, type Object3D } from 'three';
import { bakeGeometry, PhysicsError, type Body } from '../../index.js';
import { checkObject3D, spaceOf, worldMatrixOf } from '../../internal.js';
import { WheelRecord } from '../../wasm/generated/clatter.js';
import { rigidFrameOf } from '../pose.js';
import type { Layout } from './layout.js';

const UNSCALED = /* @__PURE__ */ new Vector3(1, 1, 1);
/** The quaternions of the steering and the spin, and the hub. */
const _numbers = /* @__PURE__ */ new Float64Array(11);
const _steering = /* @__PURE__ */ new Quaternion();
const _spin = /* @__PURE__ */ new Quaternion();
const _vector = /* @__PURE__ */ new Vector3();

/** What last took on each object. */
const drawings = /* @__PURE__ */ new WeakMap<Object3D, WheelDrawing>();

/** Poses the object of a wheel. */
export class WheelDrawing {
  /** Where the object was made, in the chassis's frame. */
  readonly hub = new Vector3();
  private readonly object: Object3D;
  /** From the chassis's frame to that of the object's parent. */
  private readonly toParent = new Matrix4();
  /** From the object's frame to the chassis's, without the translation. */
  private readonly rest = new Matrix4();
  private readonly pose = new Matrix4();
  private isDrawn = false;

  constructor(object: Object3D, chassis: Body, label: string) {
    let carrier = checkObject3D(object, label).parent;
    while (carrier && carrier !== chassis.object) carrier = carrier.parent;
    if (!carrier || !object.parent) {
      throw new PhysicsError(`${label} is not under the chassis's object. Use chassis.object.attach(wheel).`);
    }
    this.object = object;
    drawings.get(object)?.undraw();
    drawings.set(object, this);
    const toWorld = rigidFrameOf(carrier);
    this.toParent.copy(spaceOf(object.parent)).invert().multiply(toWorld);
    this.rest.copy(toWorld).invert().multiply(worldMatrixOf(object));
    this.hub.setFromMatrixPosition(this.rest);
    this.rest.setPosition(0, 0, 0);
  }

  /** How far the object's meshes reach from the axle, which is given in the chassis's frame. */
  measureRadius(axle: Vector3): number {
    const points = bakeGeometry(this.object).getAttribute('position');
    const toChassis = this.rest
      .clone()
      .multiply(worldMatrixOf(this.object).clone().invert())
      .multiply(rigidFrameOf(this.object));
    let radius = 0;
    for (let index = 0; index < points.count; index++) {
      _vector.fromBufferAttribute(points, index).applyMatrix4(toChassis);
      radius = Math.max(radius, _vector.cross(axle).length());
    }
    return radius;
  }

  /** Takes a `WheelRecord`. It is written out, as a number that is passed to a call may be boxed. */
  draw(cells: Float64Array, { axes }: Layout): void {
    const { pose } = this;
    const cosine = cells[WheelRecord.Steering + 1];
    const halfSine = (cells[WheelRecord.Steering] < 0 ? -1 : 1) * Math.sqrt(Math.max(1 - cosine, 0) / 2);
    const halfSpin = cells[WheelRecord.SpinAngle] / 2;
    // Nothing in the simulation depends on these, so they may differ between hosts.
    const spinSine = Math.sin(halfSpin);
    _numbers[3] = Math.sqrt(Math.max(1 + cosine, 0) / 2);
    _numbers[7] = Math.cos(halfSpin);
    for (let axis = 0; axis < 3; axis++) {
      _numbers[axis] = axes[axis] * halfSine;
      _numbers[4 + axis] = axes[3 + axis] * spinSine;
      _numbers[8 + axis] = cells[WheelRecord.Position + axis] + axes[axis] * cells[WheelRecord.Compression];
    }
    _steering.fromArray(_numbers, 0).multiply(_spin.fromArray(_numbers, 4));
    pose.compose(_vector.fromArray(_numbers, 8), _steering, UNSCALED).multiply(this.rest).premultiply(this.toParent);
    this.place();
  }

  /** Puts the object back as it was made, unless something else has moved it since it was last drawn. */
  private undraw(): void {
    if (!_vector.setFromMatrixPosition(this.pose).equals(this.object.position) || !this.isDrawn) return;
    this.pose.copy(this.rest).setPosition(this.hub).premultiply(this.toParent);
    this.place();
  }

  private place(): void {
    const { object } = this;
    this.isDrawn = true;
    this.pose.decompose(object.position, object.quaternion, object.scale);
    if (!object.matrixAutoUpdate) object.updateMatrix();
  }
}
