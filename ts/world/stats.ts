import { StatsRecord } from '../wasm/generated/clatter.js';

/** The milliseconds that the simulation took in the last step, without plugins and behaviours. */
export interface StepTimes {
  /** All of the stages together. */
  readonly total: number;
  /** Finding the pairs of colliders that are near each other. */
  readonly broadPhase: number;
  /** Finding where those pairs touch. */
  readonly narrowPhase: number;
  /** Solving contacts and moving bodies. */
  readonly solver: number;
  /** Keeping fast bodies from passing through things. */
  readonly continuous: number;
  /** Updating bounds, and putting bodies to sleep. */
  readonly finish: number;
}

/** How much a world holds, and what its last step cost. */
export interface WorldStats {
  /** Bodies of every type. */
  readonly bodies: number;
  /** Bodies that are being simulated. */
  readonly awakeBodies: number;
  /** Colliders, counted once for each body that carries them. */
  readonly colliders: number;
  /** Joints of every kind. */
  readonly joints: number;
  /** Pairs of colliders that are near each other. */
  readonly pairs: number;
  /** Patches of contact. */
  readonly manifolds: number;
  /** The memory that its bodies, contacts and joints take, without hulls, meshes and heightfields. */
  readonly bytes: number;
  /** The time that the last step took, by stage. */
  readonly time: StepTimes;
}

const STAGE_COUNT = 5;

/** Times the stages of a step, which wasm numbers in the order of {@link StepTimes}. */
export class Stopwatch {
  /** When the step began, and when each stage ended. */
  private readonly moments = new Float64Array(1 + STAGE_COUNT);

  start(): void {
    this.moments[0] = performance.now();
  }

  lap(stage: number): void {
    this.moments[stage + 1] = performance.now();
  }

  get durations(): number[] {
    return Array.from({ length: STAGE_COUNT }, (_, stage) => this.moments[stage + 1] - this.moments[stage]);
  }
}

export function readStats(record: readonly number[], stopwatch = new Stopwatch()): WorldStats {
  const [broadPhase, narrowPhase, solver, continuous, finish] = stopwatch.durations;
  const total = broadPhase + narrowPhase + solver + continuous + finish;
  return {
    bodies: record[StatsRecord.Bodies],
    awakeBodies: record[StatsRecord.AwakeBodies],
    colliders: record[StatsRecord.Colliders],
    joints: record[StatsRecord.Joints],
    pairs: record[StatsRecord.Pairs],
    manifolds: record[StatsRecord.Manifolds],
    bytes: record[StatsRecord.Bytes],
    time: { total, broadPhase, narrowPhase, solver, continuous, finish },
  };
}
