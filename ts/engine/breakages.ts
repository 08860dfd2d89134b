import { weakRef, type Weak } from '../weak.js';
import { Roster } from './roster.js';

interface Breakable {
  readonly table: object | undefined;
  breakage: Breakage | undefined;
}

/** What broke a joint. */
export interface Breakage {
  /** Weak, or a world would keep every joint that ever broke in it. */
  readonly joint: Weak<Breakable>;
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

  add(joint: Breakable, load: readonly number[]): void {
    this.roster.add((joint.breakage = { joint: weakRef(joint), load }));
    if (this.breaksUntilSweep-- > 0) return;
    for (const breakage of this.items) if (!breakage.joint.deref()) this.roster.delete(breakage);
    this.breaksUntilSweep = this.items.length;
  }

  mend(joint: Breakable): void {
    if (joint.breakage) this.roster.delete(joint.breakage);
    joint.breakage = undefined;
  }

  /** Goes back to what {@link items} once was. */
  reset(items: readonly Breakage[]): void {
    const former = this.items;
    if (!this.roster.reset(items)) return;
    for (const breakage of former) {
      const joint = breakage.joint.deref();
      if (joint?.breakage === breakage) joint.breakage = undefined;
    }
    for (const breakage of items) {
      const joint = breakage.joint.deref();
      if (joint && !joint.table) joint.breakage = breakage;
    }
  }
}
