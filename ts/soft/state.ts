import { Vector3 } from 'three';
import { SoftRecord } from '../wasm/generated/clatter.js';
import type { ActiveGrab } from './grab.js';
import type { Pin } from './pins.js';

/** All that can change about a cloth, a rope or a soft body, but for its body and its collider. */
export class SoftState {
  /** A `SoftRecord`. */
  readonly record = new Float64Array(SoftRecord.Length);
  /** Four numbers for each particle, as wasm has them. Positions are measured from its body's. */
  positions: Float32Array;
  readonly velocities: Float32Array;
  /** The positions before the last step, and how far that moved its body. They count only if it `HasMoved`. */
  previous: Float32Array;
  readonly travel = new Vector3();
  pins: readonly Pin[] = [];
  grabs: readonly ActiveGrab[] = [];
  /** The middle and the axis of each guard of its wearer. */
  guards = new Float64Array(0);
  /** In a saved state, where the grabs were aimed. */
  private targets: Vector3[] = [];

  constructor(count: number) {
    [this.positions, this.velocities, this.previous] = [0, 1, 2].map(() => new Float32Array(4 * count));
  }

  wake(): void {
    this.record[SoftRecord.StillTime] = this.record[SoftRecord.Surroundings] = 0;
  }

  save(from: SoftState): this {
    this.copy(from);
    if (this.targets.length + from.grabs.length > 0)
      this.targets = from.grabs.map(({ target }) => new Vector3().copy(target));
    return this;
  }

  restore(from: SoftState): void {
    this.copy(from);
    from.grabs.forEach(({ target }, index) => target.copy(from.targets[index]));
  }

  private copy(from: SoftState): void {
    this.record.set(from.record);
    this.positions.set(from.positions);
    this.velocities.set(from.velocities);
    this.previous.set(from.previous);
    this.travel.copy(from.travel);
    this.pins = from.pins;
    this.grabs = from.grabs;
    if (this.guards.length === from.guards.length) this.guards.set(from.guards);
    else this.guards = from.guards.slice();
  }
}
