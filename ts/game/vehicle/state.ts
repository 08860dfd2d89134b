import type { Body, Collider } from '../../index.js';
import { VehicleRecord, WheelRecord } from '../../wasm/generated/clatter.js';

/** What a `RaycastVehicle` remembers outside its chassis. Only `restoreState` can read it. */
export class VehicleState {
  /** @internal A `VehicleRecord`. */
  readonly cells = new Float64Array(VehicleRecord.Length);
  /** @internal A `WheelRecord` for each wheel. Their slots hold only for one step, so the objects below stand for them. */
  readonly wheelCells: Float64Array;
  /** @internal What each wheel stands on. */
  readonly bodies: (Body | undefined)[];
  /** @internal Likewise. */
  readonly colliders: (Collider | undefined)[];

  /** @internal */
  constructor(wheelCount: number) {
    this.wheelCells = new Float64Array(wheelCount * WheelRecord.Length);
    this.bodies = new Array<Body | undefined>(wheelCount).fill(undefined);
    this.colliders = new Array<Collider | undefined>(wheelCount).fill(undefined);
  }

  /** @internal Copies all but the other vehicle's build. */
  copy(source: VehicleState): this {
    const { cells, wheelCells, bodies, colliders } = this;
    for (let at: number = VehicleRecord.Throttle; at < cells.length; at++) cells[at] = source.cells[at];
    for (let wheel = 0; wheel < bodies.length; wheel++) {
      const start = wheel * WheelRecord.Length;
      for (let at = start + WheelRecord.DriveTorque; at < start + WheelRecord.Length; at++)
        wheelCells[at] = source.wheelCells[at];
      bodies[wheel] = source.bodies[wheel];
      colliders[wheel] = source.colliders[wheel];
    }
    return this;
  }
}
