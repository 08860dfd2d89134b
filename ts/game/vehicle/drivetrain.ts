import { PhysicsError, type World } from '../../index.js';
import { checkNumber } from '../../internal.js';
import { VehicleRecord, WheelRecord } from '../../wasm/generated/clatter.js';
import { Engine } from './engine.js';
import type { RaycastVehicleOptions } from './options.js';
import type { Wheel } from './wheel.js';

const RPM_PER_RADIAN = 30 / Math.PI;
/** How far through its range the engine is when an automatic changes up, with the throttle closed and fully open. */
const EARLIEST_SHIFT = 0.5;
const LATEST_SHIFT = 0.92;
/** It changes down only if it would keep that gear at this many times the speed, so that it does not hunt. */
const HYSTERESIS = 1.2;

const _torques = /* @__PURE__ */ new Float64Array(2);

/** Turns the throttle into the force and the speed with which wasm drives the wheels. */
export class Drivetrain {
  engineForce = 0;
  maxSpeed = 0;
  readonly engine: Engine | undefined;
  private readonly cells: Float64Array;
  private readonly driven: readonly Wheel[];
  /** The mean of the driven wheels'. */
  private readonly radius: number;
  /** The wheels' rpm, then what it would be if they did not slip, then that at which a change of gear is being tried. */
  private readonly rates = new Float64Array(3);

  constructor({ engine, engineForce }: RaycastVehicleOptions, cells: Float64Array, wheels: readonly Wheel[]) {
    if (engine !== undefined && engineForce !== undefined) {
      throw new PhysicsError('RaycastVehicle: engine and engineForce both say how hard it drives. Give only one.');
    }
    this.engine = engine === undefined ? undefined : new Engine(engine);
    this.cells = cells;
    const driven = (this.driven = wheels.filter((wheel) => wheel.driven));
    this.radius = driven.reduce((sum, { radius }) => sum + radius / driven.length, 0) || wheels[0].radius;
    for (const wheel of driven) wheel.cells[WheelRecord.DriveShare] = 1 / driven.length;
    cells[VehicleRecord.Gear] = 1;
  }

  get gear(): number {
    return Math.min(this.cells[VehicleRecord.Gear] | 0, this.engine?.topGear ?? 1);
  }

  get rpm(): number {
    if (!this.engine) return 0;
    const { rpms, ratios } = this.engine;
    const [idle, limit] = [rpms[0], rpms[rpms.length - 1]];
    if (this.gear === 0) return idle + Math.abs(this.cells[VehicleRecord.Throttle]) * (limit - idle);
    this.measure();
    return Math.min(Math.max(this.rates[0] * ratios[this.gear + 1], idle), limit);
  }

  /** Changes gear as a driver does. */
  select(gear: number): void {
    const label = 'RaycastVehicle.gear';
    if (!this.engine) throw new PhysicsError(`${label}: it has no gears. Give it the option engine.`);
    if (checkNumber(gear, { min: -1, max: this.engine.topGear, integer: true }, label) === this.gear) return;
    this.cells[VehicleRecord.Gear] = gear;
    this.cells[VehicleRecord.ShiftTime] = this.engine.shiftTime;
  }

  /** Writes the drive for the next step. */
  prepare(world: World): void {
    const { cells, engine } = this;
    if (engine) return this.prepareEngine(engine, world);
    const throttle = cells[VehicleRecord.Throttle];
    cells[VehicleRecord.DriveSpeed] = throttle < 0 ? -this.maxSpeed : this.maxSpeed;
    cells[VehicleRecord.DriveForces] = Math.min(throttle * this.engineForce, 0);
    cells[VehicleRecord.DriveForces + 1] = Math.max(throttle * this.engineForce, 0);
  }

  private prepareEngine(engine: Engine, world: World): void {
    const { cells, rates, radius } = this;
    const { rpms, ratios } = engine;
    this.measure();
    if (engine.isAutomatic && cells[VehicleRecord.ShiftTime] === 0) this.shift(engine);
    const isShifting = cells[VehicleRecord.ShiftTime] > 0;
    if (isShifting) cells[VehicleRecord.ShiftTime] = Math.max(cells[VehicleRecord.ShiftTime] - world.timestep, 0);
    const ratio = isShifting ? 0 : ratios[this.gear + 1];
    const throttle = Math.abs(cells[VehicleRecord.Throttle]);
    const limit = rpms[rpms.length - 1];
    const rpm = (_torques[0] = rates[0] * ratio);
    engine.lookUp(_torques);
    // Below its idle the clutch slips, and passes on no drag.
    const drag = engine.brakingTorque * Math.max((rpm - rpms[0]) / (limit - rpms[0]), 0);
    const force = ((throttle > 0 ? throttle * _torques[0] : -drag) * ratio) / radius;
    const speed = Math.min((limit * radius) / Math.abs(ratio * RPM_PER_RADIAN), this.maxSpeed);
    cells[VehicleRecord.DriveSpeed] = throttle > 0 && ratio !== 0 ? Math.sign(ratio) * speed : 0;
    cells[VehicleRecord.DriveForces] = Math.min(force, 0);
    cells[VehicleRecord.DriveForces + 1] = Math.max(force, 0);
  }

  /** An automatic goes by the speed over the road, so that wheelspin does not make it change up. */
  private shift(engine: Engine): void {
    const { cells, rates, gear } = this;
    const throttle = cells[VehicleRecord.Throttle];
    if (throttle < 0 || gear < 1) {
      if (throttle !== 0) cells[VehicleRecord.Gear] = Math.sign(throttle);
      return;
    }
    rates[2] = rates[1];
    if (gear < engine.topGear && this.outgrows(gear, engine)) return this.select(gear + 1);
    rates[2] *= HYSTERESIS;
    // It drops several gears at once after hard braking.
    let lower = gear;
    while (lower > 1 && !this.outgrows(lower - 1, engine)) lower--;
    if (lower < gear) this.select(lower);
  }

  /** Whether the next gear is the better one: the engine is too fast in this one, or pulls harder in that. */
  private outgrows(gear: number, engine: Engine): boolean {
    const { rpms, ratios } = engine;
    const share = EARLIEST_SHIFT + (LATEST_SHIFT - EARLIEST_SHIFT) * this.cells[VehicleRecord.Throttle];
    _torques[0] = this.rates[2] * ratios[gear + 1];
    _torques[1] = this.rates[2] * ratios[gear + 2];
    if (_torques[0] > rpms[0] + share * (rpms[rpms.length - 1] - rpms[0])) return true;
    engine.lookUp(_torques);
    return _torques[1] * ratios[gear + 2] > _torques[0] * ratios[gear + 1];
  }

  private measure(): void {
    const { driven, rates } = this;
    const scale = RPM_PER_RADIAN / (this.radius * driven.length);
    rates[0] = rates[1] = 0;
    for (let index = 0; index < driven.length; index++) {
      rates[0] += driven[index].cells[WheelRecord.TreadSpeed] * scale;
      rates[1] += driven[index].cells[WheelRecord.RoadSpeeds] * scale;
    }
  }
}
