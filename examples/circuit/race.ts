// Follows a car round the circuit, times its laps, and puts it back on the road.
import type { Plugin, World } from 'clatter';
import type { RaycastVehicle } from 'clatter/game';
import * as THREE from 'three';
import { line, stationAt } from './line.js';

/** A car that is farther from the road than this makes no progress, so that it cannot cut across the field. */
const REACH = 16;
/** How many stations ahead it is looked for. */
const LOOKAHEAD = 12;
const RIDE_HEIGHT = 0.65;
/** The seconds for which it lies off its wheels before it is put back. */
const PATIENCE = 2.5;

export class Race implements Plugin {
  readonly name = 'race';
  /** The index of the last station that the car has reached, counted over all its laps. */
  progress = 0;
  /** The seconds of each lap that it has finished. */
  readonly laps: number[] = [];
  /** Those of this lap, which starts as the car does. */
  time = 0;
  private stranded = 0;

  constructor(readonly car: RaycastVehicle) {
    this.recover();
  }

  afterStep({ timestep }: World): void {
    const { chassis, wheels, throttle } = this.car;
    const distanceTo = (index: number) => stationAt(index).position.distanceTo(chassis.position);
    for (let index = this.progress + 1, last = index + LOOKAHEAD; index < last; index++) {
      if (distanceTo(index) < Math.min(distanceTo(this.progress), REACH)) this.progress = index;
    }
    if (this.time > 0 || throttle > 0) this.time += timestep;
    if (this.progress >= (this.laps.length + 1) * line.length) {
      this.laps.push(this.time);
      this.time = timestep;
    }
    this.stranded = wheels.some(({ load }) => load > 0) ? 0 : this.stranded + timestep;
    if (this.stranded > PATIENCE) this.recover();
  }

  /** Puts the car at the last checkpoint that it passed. */
  recover(): void {
    const { chassis } = this.car;
    while (!stationAt(this.progress).isCheckpoint) this.progress--;
    const { position, forward } = stationAt(this.progress);
    const facing = new THREE.Quaternion().setFromAxisAngle(
      new THREE.Vector3(0, 1, 0),
      Math.atan2(forward.x, forward.z),
    );
    chassis.setPose(position.clone().setY(RIDE_HEIGHT), facing);
    chassis.velocity.set(0, 0, 0);
    chassis.angularVelocity.set(0, 0, 0);
    this.stranded = 0;
  }
}
