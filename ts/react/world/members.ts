// The members of one world, and which of them are polled in each frame.

/** What a component keeps in a world. */
export interface RootMember {
  /** Whether others may need it, as a joint needs a body. It is then polled before them. */
  readonly isBody: boolean;
  /** Whether it has stopped changing, and so may wait for its turn to be polled. */
  readonly isSteady: boolean;
  /** Catches up with what changes without a render of its component, such as a model that has loaded. */
  poll(): void;
  /** Puts back what a restore has taken out of the world. */
  reassert(): void;
}

/** Reading a body's objects misses the processor's caches, so a frame polls only so many of the steady ones. */
const POLLS_PER_FRAME = 256;

export class Members {
  private readonly bodies = new Set<RootMember>();
  private readonly unsteady = new Set<RootMember>();
  private readonly others = new Set<RootMember>();
  /** It is dropped while it is not in use, as it keeps alive all that has been deleted from the set since it last moved. */
  private turns: Iterator<RootMember, undefined> | undefined;

  *[Symbol.iterator](): Generator<RootMember> {
    yield* this.bodies;
    yield* this.others;
  }

  add(member: RootMember): void {
    (member.isBody ? this.bodies : this.others).add(member);
  }

  delete(member: RootMember): void {
    for (const members of [this.bodies, this.unsteady, this.others]) members.delete(member);
  }

  /** Takes note of whether a member is steady. */
  review(member: RootMember): void {
    if (member.isSteady) this.unsteady.delete(member);
    else if (this.bodies.has(member)) this.unsteady.add(member);
  }

  /** Polls the steady bodies in turn, or else all of them, and then all that are no bodies. */
  poll(isThorough: boolean): void {
    if (isThorough || this.bodies.size <= POLLS_PER_FRAME) {
      this.turns = undefined;
      for (const member of this.bodies) member.poll();
    } else {
      this.pollUnsteady();
      for (let count = 0; count < POLLS_PER_FRAME; count++) {
        const { value: member } = (this.turns ??= this.bodies.values()).next();
        if (!member) this.turns = undefined;
        else if (member.isSteady) member.poll();
      }
    }
    for (const member of this.others) member.poll();
  }

  pollUnsteady(): void {
    for (const member of this.unsteady) member.poll();
  }
}
