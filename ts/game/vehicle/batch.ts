import { HANDLE } from '../../internal.js';
import {
  finishVehicles,
  HitRecord,
  startVehicles,
  VehicleRecord,
  vehiclesAddress,
  WheelRecord,
  wheelsAddress,
} from '../../wasm/generated/clatter.js';
import { heap } from '../../wasm/runtime.js';
import { Batch } from '../batch.js';
import type { RunningGear } from './running-gear.js';

const VEHICLE: number = VehicleRecord.Length;
const WHEEL: number = WheelRecord.Length;
const WRITTEN: number = WheelRecord.Compression;
const SLOTS = WheelRecord.Ground + HitRecord.Collider;

/** Lends the records of a world's vehicles to wasm. */
export class VehicleBatch extends Batch<RunningGear> {
  readonly order = 1;
  /** Of the first wheel's record in wasm. */
  private address = 0;

  protected lend(): void {
    const { members, count } = this;
    const { raw } = this.simulation;
    let wheelCount = 0;
    for (let index = 0; index < count; index++) wheelCount += members[index]!.wheels.length;
    const vehicles = vehiclesAddress(raw, count);
    let wheels = (this.address = wheelsAddress(raw, wheelCount));
    const view = heap();
    for (let index = 0; index < count; index++) {
      const { chassis, state, drivetrain } = members[index]!;
      state.cells[VehicleRecord.Chassis] = chassis[HANDLE].slot;
      drivetrain.prepare(this.simulation.world);
      view.set(state.cells, vehicles + index * VEHICLE);
      view.set(state.wheelCells, wheels);
      wheels += state.wheelCells.length;
    }
    startVehicles(raw);
  }

  protected takeBack(): void {
    const { raw, bodies, colliderObjects } = this.simulation;
    finishVehicles(raw);
    const view = heap();
    for (let index = 0, from = this.address; index < this.count; index++) {
      const gear = this.members[index]!;
      const { state } = gear;
      for (let wheel = 0; wheel < gear.wheels.length; wheel++, from += WHEEL) {
        for (let at = WRITTEN; at < WHEEL; at++) state.wheelCells[wheel * WHEEL + at] = view[from + at];
        const slot = view[from + SLOTS] | 0;
        state.bodies[wheel] = slot < 0 ? undefined : bodies.at(slot).body;
        state.colliders[wheel] = slot < 0 ? undefined : colliderObjects.at(view[from + SLOTS + 1] | 0);
      }
      gear.show();
    }
  }
}
