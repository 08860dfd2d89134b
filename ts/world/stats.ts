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
  /** Islands that wanted more than `maxSubsteps` in the last step. */
  readonly limitedIslands: number;
  /** The memory that its bodies, contacts and joints take, without hulls, meshes and heightfields. */
  readonly bytes: number;
  /** The time that the last step took, by stage. After 300 steps unread, it is that of one of the last 300. */
  readonly time: StepTimes;
}

const STAGE_COUNT = 5;
/** Reading the clock allocates. So once the times have gone unread for this many steps, only one in as many is timed. */
const ATTENTION = 300;

/** Times the stages of a step, which wasm numbers in the order of {@link StepTimes}. */
export class Stopwatch {
  /** When the step began, and when each stage ended. */
  private readonly moments = new Float64Array(1 + STAGE_COUNT);

  private stepsUnread = 0;
  private isRunning = false;

  start(): void {
    this.isRunning = this.stepsUnread < ATTENTION || this.stepsUnread === 2 * ATTENTION;
    this.stepsUnread = this.stepsUnread === 2 * ATTENTION ? ATTENTION : this.stepsUnread + 1;
    this.lap(-1);
  }

  lap(stage: number): void {
    if (this.isRunning) this.moments[stage + 1] = performance.now();
  }

  read(): number[] {
    this.stepsUnread = 0;
    return Array.from({ length: STAGE_COUNT }, (_, stage) => this.moments[stage + 1] - this.moments[stage]);
  }
}

export function readStats(record: readonly number[], stopwatch = new Stopwatch()): WorldStats {
  const [broadPhase, narrowPhase, solver, continuous, finish] = stopwatch.read();
  const total = broadPhase + narrowPhase + solver + continuous + finish;
  return {
    bodies: record[StatsRecord.Bodies],
    awakeBodies: record[StatsRecord.AwakeBodies],
    colliders: record[StatsRecord.Colliders],
    joints: record[StatsRecord.Joints],
    pairs: record[StatsRecord.Pairs],
    manifolds: record[StatsRecord.Manifolds],
    limitedIslands: record[StatsRecord.LimitedIslands],
    bytes: record[StatsRecord.Bytes],
    time: { total, broadPhase, narrowPhase, solver, continuous, finish },
  };
}
