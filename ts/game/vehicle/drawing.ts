import { Matrix4, Vector3, type Object3D } from 'three';
import { bakeGeometry, PhysicsError, type Body } from '../../index.js';
import { checkObject3D, spaceOf, worldMatrixOf } from '../../internal.js';
import { rigidFrameOf } from '../pose.js';
import type { Layout } from './layout.js';
import type { Wheel } from './wheel.js';

const _matrix = /* @__PURE__ */ new Matrix4();
const _vector = /* @__PURE__ */ new Vector3();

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

  constructor(object: Object3D, chassis: Body, label: string) {
    let carrier = checkObject3D(object, label).parent;
    while (carrier && carrier !== chassis.object) carrier = carrier.parent;
    if (!carrier || !object.parent) {
      throw new PhysicsError(`${label} is not under the chassis's object. Use chassis.object.attach(wheel).`);
    }
    this.object = object;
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

  draw({ position: hub, compression, steeringAngle, spinAngle }: Wheel, { up, left }: Layout): void {
    const { object, pose } = this;
    pose.makeRotationAxis(up, steeringAngle).multiply(_matrix.makeRotationAxis(left, spinAngle)).multiply(this.rest);
    pose.setPosition(_vector.copy(hub).addScaledVector(up, compression)).premultiply(this.toParent);
    pose.decompose(object.position, object.quaternion, object.scale);
    if (!object.matrixAutoUpdate) object.updateMatrix();
  }
}
