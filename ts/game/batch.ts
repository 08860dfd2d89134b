import type { World } from '../index.js';
import type { Extension, Simulation } from '../internal.js';

/** A character or a vehicle, as its batch sees it. */
export interface Member {
  /** The batch that is to move it in the next step. */
  enlistedIn: object | undefined;
  isActiveIn(world: World): boolean;
}

/** Gathers the characters or the vehicles of a world, so that wasm can move them all at once. */
export abstract class Batch<Kind extends Member> implements Extension {
  abstract readonly order: number;
  protected readonly simulation: Simulation;
  /** The first `count` are to move in the next step. */
  protected readonly members: (Kind | undefined)[] = [];
  protected count = 0;

  constructor(simulation: Simulation) {
    this.simulation = simulation;
  }

  enlist(member: Kind): void {
    if (member.enlistedIn === this) return;
    member.enlistedIn = this;
    this.members[this.count++] = member;
  }

  beforeStep(): void {
    const { members, count } = this;
    this.count = 0;
    // Later plugins may have removed some.
    for (let index = 0; index < count; index++) {
      const member = members[index]!;
      members[index] = member.enlistedIn = undefined;
      if (member.isActiveIn(this.simulation.world)) members[this.count++] = member;
    }
    if (this.count > 0) this.lend();
  }

  afterStep(): void {
    const { members, count } = this;
    if (count === 0) return;
    this.takeBack();
    this.count = 0;
    for (let index = 0; index < count; index++) members[index] = undefined;
  }

  /** Gives wasm the members' records. */
  protected abstract lend(): void;

  /** Reads what the step has made of them. */
  protected abstract takeBack(): void;
}
