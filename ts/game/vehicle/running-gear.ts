import { PhysicsError, type Body, type World } from '../../index.js';
import { checkBoolean, checkNumber, checkOptions, FRACTION, sin, type Range } from '../../internal.js';
import { BodyKind, VehicleRecord, WheelRecord } from '../../wasm/generated/clatter.js';
import { isActiveAs } from '../activity.js';
import type { Member } from '../batch.js';
import { COEFFICIENT } from '../limits.js';
import { Drivetrain } from './drivetrain.js';
import { Layout } from './layout.js';
import { fixedOptionsOf, type FixedOptions, type RaycastVehicleOptions, type TyreOptions } from './options.js';
import { VehicleState } from './state.js';
import { Wheel } from './wheel.js';

const CALL = 'RaycastVehicle';
const STEERING_ANGLE: Range = { min: 0, max: Math.PI / 2 };
const PEAK: Range = { min: 0.01, max: 1 };
const SENSITIVITY: Range = { min: 0, max: 0.5 };
const LEAN: Range = { min: 0.01, max: 1.2 };
const TURN_RATE: Range = { min: 0.01, max: 100 };

function tyreCells(options: TyreOptions): number[] {
  const label = `${CALL}: tyre`;
  const {
    peakSlipRatio = 0.12,
    peakSlipAngle = 0.14,
    slidingGrip = 0.8,
    loadSensitivity = 0.1,
  } = checkOptions(options, label);
  return [
    checkNumber(peakSlipRatio, PEAK, `${label}.peakSlipRatio`),
    sin(checkNumber(peakSlipAngle, PEAK, `${label}.peakSlipAngle`)),
    checkNumber(slidingGrip, FRACTION, `${label}.slidingGrip`),
    checkNumber(loadSensitivity, SENSITIVITY, `${label}.loadSensitivity`),
  ];
}

/** All of a vehicle but its chassis, as the records that wasm reads. */
export class RunningGear implements Member {
  readonly chassis: Body;
  readonly state: VehicleState;
  readonly layout: Layout;
  readonly wheels: readonly Wheel[];
  readonly drivetrain: Drivetrain;
  /** What a stored world makes it again from. */
  readonly options: FixedOptions;
  enlistedIn: object | undefined = undefined;

  constructor(options: RaycastVehicleOptions) {
    const { chassis, wheels, tracks, balance, tyre = tracks === undefined ? undefined : {} } = options;
    const { rollingResistance = 0.015, rollInfluence = balance ? 1 : 0.5, maxSteeringAngle = 0.6 } = options;
    const { limitedSlip = 0, downforce = 0, drag = 0 } = options;
    const layout = (this.layout = new Layout(options));
    const state = (this.state = new VehicleState(wheels.length));
    const { cells } = state;
    this.chassis = chassis;
    this.wheels = wheels.map((_, index) => new Wheel(options, index, layout, state));
    this.drivetrain = new Drivetrain(options, cells, this.wheels);
    cells[VehicleRecord.WheelCount] = wheels.length;
    layout.up.toArray(cells, VehicleRecord.Up);
    layout.forward.toArray(cells, VehicleRecord.Forward);
    cells[VehicleRecord.RollingResistance] = checkNumber(rollingResistance, COEFFICIENT, `${CALL}: rollingResistance`);
    cells[VehicleRecord.RollInfluence] = checkNumber(rollInfluence, FRACTION, `${CALL}: rollInfluence`);
    cells[VehicleRecord.MaxSteeringAngle] = checkNumber(maxSteeringAngle, STEERING_ANGLE, `${CALL}: maxSteeringAngle`);
    cells[VehicleRecord.LimitedSlip] = checkNumber(limitedSlip, FRACTION, `${CALL}: limitedSlip`);
    cells[VehicleRecord.Downforce] = checkNumber(downforce, COEFFICIENT, `${CALL}: downforce`);
    cells[VehicleRecord.Drag] = checkNumber(drag, COEFFICIENT, `${CALL}: drag`);
    if (tyre !== undefined) cells.set(tyreCells(tyre), VehicleRecord.Tyre);
    if (balance !== undefined) {
      const { maxLean = 0.7 } = checkOptions(balance, `${CALL}: balance`);
      cells[VehicleRecord.LeanSine] = sin(checkNumber(maxLean, LEAN, `${CALL}: balance.maxLean`));
    }
    this.arrangeWheels(options);
    if (tracks !== undefined) {
      const { turnRate = 1 } = checkOptions(tracks, `${CALL}: tracks`);
      this.layTracks(checkNumber(turnRate, TURN_RATE, `${CALL}: tracks.turnRate`));
    }
    this.options = fixedOptionsOf(options, this.wheels);
  }

  isActiveIn(world: World): boolean {
    return isActiveAs(BodyKind.Dynamic, this.chassis, world);
  }

  /** Brings the wheels' vectors and objects up to date with their records. */
  show(): void {
    for (let index = 0; index < this.wheels.length; index++) this.wheels[index].show(this.layout);
  }

  /** Works out which wheels steer and about what pivot, and which are paired by anti-roll bars. */
  private arrangeWheels(options: RaycastVehicleOptions): void {
    const { wheels, layout } = this;
    const hubs = wheels.map(({ position }) => position);
    const distances = hubs.map((hub) => hub.dot(layout.forward));
    const middle = (Math.min(...distances) + Math.max(...distances)) / 2;
    const steers = wheels.map(({ radius }, index) => {
      const isInFront = !options.tracks && distances[index] > middle + radius / 2;
      return checkBoolean(options.wheels[index].steers ?? isInFront, `${CALL}: wheels[${index}].steers`);
    });
    const fixed = hubs.filter((_, index) => !steers[index]);
    const places = layout.placesOf(hubs, fixed.length > 0 ? fixed : hubs);
    const opposites = layout.oppositesOf(hubs);
    wheels.forEach(({ cells }, index) => {
      cells.set(places[index], WheelRecord.Place);
      cells[WheelRecord.Steers] = Number(steers[index]);
      cells[WheelRecord.Opposite] = opposites[index];
      cells[WheelRecord.Shaft] = index;
      if (opposites[index] === index) cells[WheelRecord.AntiRoll] = 0;
    });
    const reaches = places.map(([ahead], index) => (steers[index] ? Math.abs(ahead) : 0));
    this.state.cells[VehicleRecord.Wheelbase] = Math.max(...reaches);
  }

  /** Puts the wheels of each side on one shaft. */
  private layTracks(turnRate: number): void {
    const hubs = this.wheels.map(({ position }) => position);
    const sides = this.layout.placesOf(hubs, hubs).map(([, aside]) => aside);
    const middle = (Math.max(...sides) + Math.min(...sides)) / 2;
    const halfGauge = Math.max(...sides) - middle;
    if (halfGauge < this.wheels[0].radius / 10) {
      throw new PhysicsError(
        `${CALL}: tracks need wheels on both sides, but these stand in one line. Add a second row.`,
      );
    }
    this.wheels.forEach(({ cells }, index) => (cells[WheelRecord.Shaft] = Number(sides[index] < middle)));
    this.state.cells[VehicleRecord.TrackSpeed] = turnRate * halfGauge;
  }
}
