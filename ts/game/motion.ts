import { Matrix3, Vector3, type Vector3Like } from 'three';
import type { Body } from '../index.js';

const _arm = /* @__PURE__ */ new Vector3();
const _turn = /* @__PURE__ */ new Vector3();

/** A copy of a body's velocities and mass, on which impulses can be tried out. */
export class Motion {
  readonly velocity = new Vector3();
  readonly angularVelocity = new Vector3();
  readonly center = new Vector3();
  /** Along each axis of the world, which may be locked. */
  private readonly inverseMass = new Vector3();
  private readonly inverseInertia = new Matrix3();

  read(body: Body): this {
    const { massProperties, inverseMass, locks } = body;
    if (massProperties) body.pointToWorld(massProperties.centerOfMass, this.center);
    else this.center.copy(body.position);
    body.pointVelocity(this.center, this.velocity);
    this.angularVelocity.copy(body.angularVelocity).multiplyScalar(body.type === 'static' ? 0 : 1);
    this.inverseMass.set(+!locks.linearX, +!locks.linearY, +!locks.linearZ).multiplyScalar(inverseMass);
    body.getWorldInverseInertia(this.inverseInertia);
    return this;
  }

  /** How fast a point moves along a unit vector. */
  speedAt(point: Vector3Like, along: Vector3): number {
    return this.velocity.dot(along) + _arm.subVectors(point, this.center).cross(along).dot(this.angularVelocity);
  }

  /** The speed that a point gains along a unit vector for each N·s along it. */
  inverseMassAt(point: Vector3Like, along: Vector3): number {
    _arm.subVectors(point, this.center).cross(along);
    const turning = _turn.copy(_arm).applyMatrix3(this.inverseInertia).dot(_arm);
    return turning + _turn.copy(along).multiply(this.inverseMass).dot(along);
  }

  push(point: Vector3Like, along: Vector3, impulse: number): void {
    this.velocity.addScaledVector(_turn.copy(along).multiply(this.inverseMass), impulse);
    _arm.subVectors(point, this.center).cross(along).applyMatrix3(this.inverseInertia);
    this.angularVelocity.addScaledVector(_arm, impulse);
  }
}
