import type { Vector3Like } from 'three';
import { Handle } from '../engine/handle.js';
import { checkChoice, checkNumber, checkVector, writeVector } from '../input/check.js';
import { ISLAND_SUBSTEPS, MAX_GRAVITY, NOT_NEGATIVE, STEPS_PER_FRAME, SUBSTEPS, TIMESTEP } from '../input/limits.js';
import type { Names } from '../input/names.js';
import type { Field } from '../live/vectors.js';
import { SolverKind, WorldRecord } from '../wasm/generated/clatter.js';
import { blankRecord, heap } from '../wasm/runtime.js';
import type { Simulation } from './simulation.js';

/**
 * The way in which contacts and joints are solved. Both simulate every shape and every joint.
 *
 * - `'soft-step'` carries forces over from step to step, so it bears heavy loads and tall stacks best.
 * - `'xpbd'` is substepped extended position-based dynamics, which finds every force afresh in each substep.
 */
export type Solver = 'soft-step' | 'xpbd';

/** What `new World` takes. */
export interface WorldOptions {
  /** In m/s². It is copied. @default (0, -9.81, 0) */
  gravity?: Vector3Like;
  /** The length of a step, in seconds. @default 1 / 60 */
  timestep?: number;
  /**
   * The parts that a step is solved in, from 1 to 256. More are stiffer and slower. Bodies under a load that is heavy
   * for their size get more by themselves, up to `maxSubsteps`.
   * @default 4
   */
  substeps?: number;
  /**
   * The most substeps that an island takes, up to 4096. It is never less than `substeps`, and equal to that it turns
   * extra ones off.
   * @default 64
   */
  maxSubsteps?: number;
  /** A fixed speed below which nothing bounces, in m/s. By default, each contact works out its own. */
  restitutionThreshold?: number;
  /** The most steps that one call to `step` or `update` runs. Time beyond them is dropped. @default 8 */
  maxStepsPerFrame?: number;
  /** The way in which contacts and joints are solved. @default 'soft-step' */
  solver?: Solver;
  /** A body is still while it is slower than this, in m/s. @default 0.05 */
  sleepSpeed?: number;
  /** A body is still while it turns slower than this, in rad/s. @default 0.035 */
  sleepSpin?: number;
  /** How long bodies are still before they sleep, in seconds. @default 0.5 */
  timeToSleep?: number;
}

export const WORLD_OPTIONS: Names<WorldOptions> = {
  gravity: 1,
  timestep: 1,
  substeps: 1,
  maxSubsteps: 1,
  restitutionThreshold: 1,
  maxStepsPerFrame: 1,
  solver: 1,
  sleepSpeed: 1,
  sleepSpin: 1,
  timeToSleep: 1,
};

export const GRAVITY: Field = { label: 'World.gravity', start: WorldRecord.Gravity, limit: MAX_GRAVITY };

/** A negative speed stands for none. */
export function checkThreshold(speed: number | undefined, label: string): number {
  return speed === undefined ? -1 : checkNumber(speed, NOT_NEGATIVE, label);
}

/** The handle of a world's settings and its clock. */
export class Settings extends Handle<Simulation> {
  /** How many steps the running call has yet to finish. */
  stepsLeft = 0;
  /** Starts out as no number, so that the host keeps the fraction boxed and hands it out without allocating. */
  private boxedTimestep: number | undefined = undefined;

  constructor(options: WorldOptions) {
    const { gravity = { x: 0, y: -9.81, z: 0 }, timestep = 1 / 60, substeps = 4, solver = 'soft-step' } = options;
    const { sleepSpeed = 0.05, sleepSpin = 0.035, timeToSleep = 0.5, maxSubsteps = 64, restitutionThreshold } = options;
    const values = blankRecord(WorldRecord.Length);
    const { maxStepsPerFrame = 8 } = options;
    values[WorldRecord.MaxStepsPerFrame] = checkNumber(maxStepsPerFrame, STEPS_PER_FRAME, 'World: maxStepsPerFrame');
    writeVector(values, WorldRecord.Gravity, checkVector(gravity, MAX_GRAVITY, 'World: gravity'));
    values[WorldRecord.Timestep] = checkNumber(timestep, TIMESTEP, 'World: timestep');
    values[WorldRecord.Substeps] = checkNumber(substeps, SUBSTEPS, 'World: substeps');
    values[WorldRecord.MaxSubsteps] = checkNumber(maxSubsteps, ISLAND_SUBSTEPS, 'World: maxSubsteps');
    values[WorldRecord.BounceSpeed] = checkThreshold(restitutionThreshold, 'World: restitutionThreshold');
    values[WorldRecord.SleepSpeed] = checkNumber(sleepSpeed, NOT_NEGATIVE, 'World: sleepSpeed');
    values[WorldRecord.SleepSpin] = checkNumber(sleepSpin, NOT_NEGATIVE, 'World: sleepSpin');
    values[WorldRecord.TimeToSleep] = checkNumber(timeToSleep, NOT_NEGATIVE, 'World: timeToSleep');
    checkChoice(solver, ['soft-step', 'xpbd'], 'World: solver');
    values[WorldRecord.Solver] = solver === 'xpbd' ? SolverKind.Xpbd : SolverKind.SoftStep;
    super(values);
  }

  // The clock is read and written in every frame. Code that sees one class of handle is inlined, and boxes no fractions.

  override read(index: number): number {
    return this.table ? heap()[this.table.address + index] : this.detached[index];
  }

  override write(index: number, value: number): void {
    if (this.table) heap()[this.table.address + index] = value;
    else this.detached[index] = value;
  }

  edited(): void {
    this.table?.raw.applySettings();
  }

  get solver(): Solver {
    return this.read(WorldRecord.Solver) === Number(SolverKind.Xpbd) ? 'xpbd' : 'soft-step';
  }

  get timestep(): number {
    const timestep = this.read(WorldRecord.Timestep);
    if (this.boxedTimestep !== timestep) this.boxedTimestep = timestep;
    return this.boxedTimestep;
  }
}
