import { Vector3 } from 'three';

const _vector = /* @__PURE__ */ new Vector3();

/** Sums over what is under water. Arms are from the centre of mass, along the body's axes. */
export class Immersion {
  volume = 0;
  /** Of the volume. */
  readonly moment = new Vector3();
  /** The drag coefficient, in N·s/m. */
  damping = 0;
  readonly dampingMoment = new Vector3();
  /** The damping about each axis, in N·m·s. */
  readonly spinDamping = new Vector3();
  /** The body's angular velocity. */
  readonly spin = new Vector3();
  /** The drag's torque against that spin. */
  readonly spinTorque = new Vector3();

  clear(): void {
    this.volume = this.damping = 0;
    this.moment.setScalar(0);
    this.dampingMoment.setScalar(0);
    this.spinDamping.setScalar(0);
    this.spinTorque.setScalar(0);
  }

  /** Also resists a turn about the wet part itself, as if that were spread over `reach`. */
  spread(reach: number): void {
    const damping = this.damping * reach * reach;
    this.spinDamping.addScalar(damping);
    this.spinTorque.addScaledVector(this.spin, -damping);
  }

  add(arm: Vector3, volume: number, damping: number): void {
    const { x, y, z } = arm;
    this.volume += volume;
    this.moment.addScaledVector(arm, volume);
    this.damping += damping;
    this.dampingMoment.addScaledVector(arm, damping);
    this.spinDamping.addScaledVector(_vector.set(y * y + z * z, z * z + x * x, x * x + y * y), damping);
    this.spinTorque.addScaledVector(_vector.crossVectors(this.spin, arm).cross(arm), damping);
  }
}
