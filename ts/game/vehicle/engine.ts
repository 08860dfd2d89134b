import { PhysicsError } from '../../index.js';
import { checkBoolean, checkNumber, checkOptions, FRACTION, mustBe, type Range } from '../../internal.js';
import type { EngineOptions } from './options.js';

const LABEL = 'RaycastVehicle: engine';
const RPM: Range = { min: 0, max: 1e6 };
const TORQUE: Range = { min: 0, max: 1e9 };
const RATIO: Range = { min: 1e-3, max: 1e4 };
const SHIFT_TIME: Range = { min: 0, max: 10 };

function checkList<Item>(value: readonly Item[], least: number, wanted: string, label: string): readonly Item[] {
  if (Array.isArray(value) && value.length >= least) return value as readonly Item[];
  throw new PhysicsError(mustBe(label, wanted, value));
}

/** A torque curve and a gearbox, checked and copied. */
export class Engine {
  readonly rpms: readonly number[];
  readonly torques: readonly number[];
  /** The engine's turns for each of the wheels', from reverse, which is negative, through neutral to top gear. */
  readonly ratios: readonly number[];
  readonly isAutomatic: boolean;
  readonly shiftTime: number;
  /** What it holds back with at its limit, with the throttle closed, in N·m. */
  readonly brakingTorque: number;

  constructor(options: EngineOptions) {
    const { finalDrive = 1, automatic = true, shiftTime = 0.2, braking = 0.15 } = checkOptions(options, LABEL);
    const curve = checkList(
      options.torqueCurve,
      2,
      'an array of two or more [rpm, torque] pairs',
      `${LABEL}.torqueCurve`,
    );
    const label = (index: number) => `${LABEL}.torqueCurve[${index}]`;
    const points = Array.from(curve, (point, index) => checkList(point, 2, 'an [rpm, torque] pair', label(index)));
    const rpms = (this.rpms = points.map(([rpm], index) => checkNumber(rpm, RPM, `${label(index)}[0]`)));
    this.torques = points.map(([, torque], index) => checkNumber(torque, TORQUE, `${label(index)}[1]`));
    const disordered = rpms.findIndex((rpm, index) => rpm <= rpms[index - 1]);
    if (disordered >= 0) {
      throw new PhysicsError(mustBe(`${label(disordered)}[0]`, 'more than the rpm before it', rpms[disordered]));
    }

    const listed = checkList(options.gears, 1, 'an array of one or more ratios', `${LABEL}.gears`);
    const gears = Array.from(listed, (ratio, index) => checkNumber(ratio, RATIO, `${LABEL}.gears[${index}]`));
    const lower = gears.findIndex((ratio, index) => ratio >= gears[index - 1]);
    if (lower >= 0)
      throw new PhysicsError(mustBe(`${LABEL}.gears[${lower}]`, 'less than the ratio before it', gears[lower]));
    // Tables of ratios give reverse with either sign.
    const { reverse = gears[0] } = options;
    const backward = checkNumber(typeof reverse === 'number' ? Math.abs(reverse) : reverse, RATIO, `${LABEL}.reverse`);
    checkNumber(finalDrive, RATIO, `${LABEL}.finalDrive`);
    this.ratios = [-backward, 0, ...gears].map((ratio) => ratio * finalDrive);
    this.isAutomatic = checkBoolean(automatic, `${LABEL}.automatic`);
    this.shiftTime = checkNumber(shiftTime, SHIFT_TIME, `${LABEL}.shiftTime`);
    this.brakingTorque = checkNumber(braking, FRACTION, `${LABEL}.braking`) * Math.max(...this.torques);
  }

  get topGear(): number {
    return this.ratios.length - 2;
  }

  /** Turns each of some rpm into the torque there, in place, as numbers that are passed to a call may be boxed. */
  lookUp(values: Float64Array): void {
    const { rpms, torques } = this;
    for (let index = 0; index < values.length; index++) {
      let next = 1;
      while (next < rpms.length - 1 && rpms[next] < values[index]) next++;
      const share = (values[index] - rpms[next - 1]) / (rpms[next] - rpms[next - 1]);
      values[index] = torques[next - 1] + Math.min(Math.max(share, 0), 1) * (torques[next] - torques[next - 1]);
    }
  }
}
