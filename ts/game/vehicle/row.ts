import { Vector3 } from 'three';
import type { Motion } from '../motion.js';

/** One direction in which a wheel pushes the chassis. */
export class Row {
  readonly along = new Vector3();
  readonly point = new Vector3();
  /** In N·s. */
  impulse = 0;
  /** The ground's speed along the row, which holds through the step. */
  private groundSpeed = 0;
  private inverseMass = 0;
  private readonly chassis: Motion;

  constructor(chassis: Motion) {
    this.chassis = chassis;
  }

  prepare(groundSpeed: number): void {
    this.impulse = 0;
    this.groundSpeed = groundSpeed;
    this.inverseMass = this.chassis.inverseMassAt(this.point, this.along);
  }

  speed(): number {
    return this.chassis.speedAt(this.point, this.along) - this.groundSpeed;
  }

  /** The impulse J for which J = `preload` − `resistance` × the speed that J leaves. */
  spring(preload: number, resistance: number): number {
    const { inverseMass, impulse } = this;
    return (preload - resistance * (this.speed() - inverseMass * impulse)) / (1 + resistance * inverseMass);
  }

  /** The impulse that leaves a speed. */
  rigid(speed: number): number {
    return this.inverseMass > 0 ? this.impulse + (speed - this.speed()) / this.inverseMass : 0;
  }

  set(impulse: number): void {
    this.chassis.push(this.point, this.along, impulse - this.impulse);
    this.impulse = impulse;
  }
}
