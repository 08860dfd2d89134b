// The matrices of colliders. Numbers go from call to call in arrays, as arguments would be boxed.
import { Matrix4 } from 'three';
import type { BodyHandle } from '../engine/bodies.js';
import type { ColliderHandle } from '../engine/colliders.js';
import { ColliderRecord, PoseRecord } from '../wasm/generated/clatter.js';
import { heap, longRecordAddress } from '../wasm/runtime.js';

/** Writes the rotation matrix of the quaternion at `start`, which may have any length, by columns. */
function writeAxes(values: ArrayLike<number>, start: number, axes: Float64Array): void {
  const x = values[start];
  const y = values[start + 1];
  const z = values[start + 2];
  const w = values[start + 3];
  const s = 2 / (x * x + y * y + z * z + w * w || 1);
  axes[0] = 1 - s * (y * y + z * z);
  axes[1] = s * (x * y + z * w);
  axes[2] = s * (x * z - y * w);
  axes[3] = s * (x * y - z * w);
  axes[4] = 1 - s * (x * x + z * z);
  axes[5] = s * (y * z + x * w);
  axes[6] = s * (x * z + y * w);
  axes[7] = s * (y * z - x * w);
  axes[8] = 1 - s * (x * x + y * y);
}

/** Builds the matrix of one figure after another: set the body, the collider, then `scale` and `lift`. */
export class Placement {
  /** The collider's dimensions, if it is a primitive. */
  readonly size = new Float64Array(3);
  /** Along the collider's axes. */
  readonly scale = new Float64Array(3);
  /** How far up the collider's y the figure is, in metres. */
  readonly lift = new Float64Array(1);
  /** A position, then a quaternion. */
  private readonly pose = new Float64Array(7);
  private readonly bodyAxes = new Float64Array(9);
  private readonly ownAxes = new Float64Array(9);
  private readonly axes = new Float64Array(9);
  private readonly origin = new Float64Array(3);
  private readonly matrix = new Matrix4();

  setBody(body: BodyHandle): void {
    const { pose } = this;
    for (let index = 0; index < pose.length; index++) pose[index] = body.read(index);
    writeAxes(pose, PoseRecord.Quaternion, this.bodyAxes);
  }

  setCollider(collider: ColliderHandle): void {
    const { pose, bodyAxes, ownAxes, axes, origin } = this;
    collider.post();
    const record = heap();
    const offset = longRecordAddress() + ColliderRecord.Offset;
    for (let axis = 0; axis < 3; axis++) this.size[axis] = record[longRecordAddress() + ColliderRecord.Size + axis];
    writeAxes(record, longRecordAddress() + ColliderRecord.Rotation, ownAxes);
    for (let row = 0; row < 3; row++) {
      const x = bodyAxes[row];
      const y = bodyAxes[row + 3];
      const z = bodyAxes[row + 6];
      origin[row] = pose[row] + x * record[offset] + y * record[offset + 1] + z * record[offset + 2];
      for (let at = 0; at < 9; at += 3) axes[at + row] = x * ownAxes[at] + y * ownAxes[at + 1] + z * ownAxes[at + 2];
    }
    this.lift[0] = 0;
  }

  /** The result is overwritten by the next call. */
  toMatrix(): Matrix4 {
    const { axes, origin, scale, lift, matrix } = this;
    const { elements } = matrix;
    for (let row = 0; row < 3; row++) {
      elements[row] = axes[row] * scale[0];
      elements[row + 4] = axes[row + 3] * scale[1];
      elements[row + 8] = axes[row + 6] * scale[2];
      elements[row + 12] = origin[row] + axes[row + 3] * lift[0];
    }
    return matrix;
  }
}
