import type { Object3D } from 'three';

/** The most objects that one step polls, so that a level at rest costs the same whatever its size. */
const VISITS_PER_STEP = 128;

/** Polls objects for edits, a few in each step, in turn. */
export class Poller {
  private readonly objects: Object3D[] = [];
  private readonly members = new Set<Object3D>();
  private readonly visit: (object: Object3D) => boolean;
  private hasDropped = false;
  private nextStep = 0;

  /** `visit` returns false to drop an object. */
  constructor(visit: (object: Object3D) => boolean) {
    this.visit = visit;
  }

  add(object: Object3D): void {
    if (this.members.has(object)) return;
    this.members.add(object);
    this.objects.push(object);
  }

  /** Whether a rewind may have brought back the bodies of objects that were dropped. */
  mayLackSome(stepCount: number): boolean {
    return this.hasDropped && stepCount !== this.nextStep;
  }

  /** Whose turn it is follows from the step's number, so that a replay takes the same turns. */
  poll(stepCount: number): void {
    const { objects } = this;
    const { length } = objects;
    const start = length > VISITS_PER_STEP ? (stepCount % length) * VISITS_PER_STEP : 0;
    this.nextStep = stepCount + 1;
    // Backward, as the last object fills each gap.
    for (let turn = Math.min(length, VISITS_PER_STEP) - 1; turn >= 0; turn--) {
      const index = (start + turn) % length;
      if (index < objects.length && !this.visit(objects[index])) this.drop(index);
    }
  }

  private drop(index: number): void {
    const { objects } = this;
    this.members.delete(objects[index]);
    objects[index] = objects[objects.length - 1];
    objects.pop();
    this.hasDropped = true;
  }
}
