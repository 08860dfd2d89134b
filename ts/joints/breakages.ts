import { Roster } from '../world/roster.js';
import type { JointState } from './state.js';

/** What broke a joint. */
export interface Breakage {
  /** Weak, or a world would keep every joint that ever broke in it. */
  readonly joint: WeakRef<JointState>;
  /** The `LoadRecord` of that step. */
  readonly load: readonly number[];
}

/** The joints that broke in a world and have not been mended, so that a restore can say which are broken. */
export class Breakages {
  private readonly roster = new Roster<Breakage>();
  private breaksUntilSweep = 0;

  get items(): readonly Breakage[] {
    return this.roster.items;
  }

  add(state: JointState, load: readonly number[]): void {
    this.roster.add((state.breakage = { joint: new WeakRef(state), load }));
    if (this.breaksUntilSweep-- > 0) return;
    for (const breakage of this.items) if (!breakage.joint.deref()) this.roster.delete(breakage);
    this.breaksUntilSweep = this.items.length;
  }

  mend(state: JointState): void {
    if (state.breakage) this.roster.delete(state.breakage);
    state.breakage = undefined;
  }

  /** Goes back to what {@link items} once was. */
  reset(items: readonly Breakage[]): void {
    const former = this.items;
    if (!this.roster.reset(items)) return;
    for (const breakage of former) {
      const state = breakage.joint.deref();
      if (state?.breakage === breakage) state.breakage = undefined;
    }
    for (const breakage of items) {
      const state = breakage.joint.deref();
      if (state && !state.link) state.breakage = breakage;
    }
  }
}
