import type { World } from '../index.js';

/** The share of its past that a measure of roughness keeps at each move. */
const MEMORY = 0.9;

/** How unevenly an object seems to move, by one clock. */
class Roughness {
  value = 0;
  private speed = NaN;

  reset(): void {
    this.value = 0;
    this.speed = NaN;
  }

  note(speed: number): void {
    if (!Number.isNaN(this.speed)) this.value = MEMORY * this.value + Math.abs(speed - this.speed);
    this.speed = speed;
  }
}

/**
 * Decides how many steps a body should take over its object's latest move.
 *
 * Most objects are moved once a frame, and frames do not line up with steps. A body that made each move in one step
 * would lurch, and shake off its riders. So it should arrive at the moment for which the frame was posed: the end of
 * the frame's steps, plus the time left over. Other objects are moved once a step, and for them that would be the lurch.
 * The clock by which the object has moved more evenly tells which kind it is.
 */
export class Pace {
  /** The length of the move that is noted next. */
  travel = 0;
  private readonly bySteps = new Roughness();
  private readonly byFrames = new Roughness();
  private stepsLeft = 1;
  private lastMove = -Infinity;
  private lastGap = Infinity;
  private lastAlpha = 0;
  private alphaBefore = 0;
  private lastTravel = 0;

  noteMove({ stepCount, maxStepsPerFrame, interpolationAlpha: alpha }: World): void {
    const gap = stepCount > this.lastMove ? stepCount - this.lastMove : Infinity;
    // `fixedStep`, which leaves an alpha of 1, has no frames.
    if (alpha < 1 && Math.max(gap, this.lastGap) <= maxStepsPerFrame) {
      // Only now is it known how long the frame of the last move was.
      this.bySteps.note(this.lastTravel / gap);
      const frame = gap + this.lastAlpha - this.alphaBefore;
      this.byFrames.note(frame > 0 ? this.lastTravel / frame : 0);
      const usual = (gap + this.lastGap) / 2;
      const steps = Math.max(Math.round(usual + this.lastAlpha - alpha), 1);
      this.stepsLeft = this.byFrames.value < this.bySteps.value ? steps + alpha : usual;
    } else {
      this.bySteps.reset();
      this.byFrames.reset();
      this.stepsLeft = 1;
    }
    this.lastMove = stepCount;
    this.lastGap = gap;
    this.lastTravel = this.travel;
    this.alphaBefore = this.lastAlpha;
    this.lastAlpha = alpha;
  }

  /** The share of what is left of the move that this step should make. */
  takeShare(): number {
    return 1 / Math.max(this.stepsLeft--, 1);
  }
}
