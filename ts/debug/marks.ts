import { Box3, Matrix4, Vector3, type Color } from 'three';
import { worldCenter } from '../body/pose.js';
import type { BodyState } from '../body/state.js';
import type { Collider } from '../colliders/collider.js';
import type { Contact } from '../events/types.js';
import { DistanceJoint } from '../joints/distance.js';
import type { Joint } from '../joints/joint.js';
import { SixDofJoint } from '../joints/six-dof.js';
import { BOX, CROSS, SEGMENT } from '../outline/figures.js';
import type { Layer } from './layer.js';

/** The length of a normal or an axis, in marks. */
const ARROW_LENGTH = 2;

const _a = /* @__PURE__ */ new Vector3();
const _b = /* @__PURE__ */ new Vector3();
const _tip = /* @__PURE__ */ new Vector3();
const _bounds = /* @__PURE__ */ new Box3();
const _matrix = /* @__PURE__ */ new Matrix4();

function isEndless({ shape }: Collider): boolean {
  return shape === 'plane';
}

/** Draws all that is not a collider. */
export class Marks {
  /** The width of a cross, in metres. */
  size = 0;
  private readonly layer: Layer;

  constructor(layer: Layer) {
    this.layer = layer;
  }

  centerOfMass(state: BodyState, color: Color): void {
    if (state.type === 'dynamic') this.cross(worldCenter(state, _a), color);
  }

  bounds({ body }: BodyState, color: Color): void {
    const { colliders } = body;
    if (colliders.length === 0 || colliders.some(isEndless)) return;
    const { x, y, z } = body.getBounds(_bounds).getSize(_a);
    this.layer.draw(BOX, _matrix.makeScale(x / 2, y / 2, z / 2).setPosition(_bounds.getCenter(_a)), color);
  }

  contact({ point, normal }: Contact, color: Color): void {
    this.cross(point, color);
    this.arrow(point, _tip.copy(normal), color);
  }

  /** Each anchor, the line from its body to it, the gap between the two, and the axis. */
  joint(joint: Joint, color: Color): void {
    const { bodyA, bodyB } = joint;
    if (joint instanceof SixDofJoint) {
      const { frameA, frameB } = joint;
      bodyA.pointToWorld(frameA.position, _a);
      _b.copy(frameB.position);
      this.arrow(_a, bodyA.directionToWorld(_tip.set(1, 0, 0).applyQuaternion(frameA.quaternion)), color);
    } else if (joint instanceof DistanceJoint) {
      bodyA.pointToWorld(joint.anchorA, _a);
      _b.copy(joint.anchorB);
    } else return;
    if (bodyB) this.line(bodyB.position, bodyB.localToWorld(_b), color);
    this.line(bodyA.position, _a, color);
    this.line(_a, _b, color);
    this.cross(_a, color);
    this.cross(_b, color);
  }

  private cross(point: Vector3, color: Color): void {
    this.layer.draw(CROSS, _matrix.makeScale(this.size, this.size, this.size).setPosition(point), color);
  }

  /** Overwrites `direction`. */
  private arrow(from: Vector3, direction: Vector3, color: Color): void {
    this.line(from, direction.setLength(ARROW_LENGTH * this.size).add(from), color);
  }

  private line({ x, y, z }: Vector3, to: Vector3, color: Color): void {
    this.layer.draw(SEGMENT, _matrix.set(to.x - x, 0, 0, x, to.y - y, 1, 0, y, to.z - z, 0, 1, z, 0, 0, 0, 1), color);
  }
}
