/** An ordered set that can be looped over, without allocating, while it changes. */
export class Roster<T> {
  private readonly members = new Set<T>();
  private snapshot: readonly T[] | undefined;

  /** The members as they are now. Later changes leave this array alone. */
  get items(): readonly T[] {
    return (this.snapshot ??= Object.freeze([...this.members]));
  }

  /** Unlike the length of {@link items}, this copies nothing after a change. */
  get size(): number {
    return this.members.size;
  }

  has(item: T): boolean {
    return this.members.has(item);
  }

  add(item: T): void {
    if (this.members.has(item)) return;
    this.members.add(item);
    this.snapshot = undefined;
  }

  /** Goes back to what {@link items} once was, and says whether that was a change. */
  reset(items: readonly T[]): boolean {
    if (this.snapshot === items) return false;
    this.members.clear();
    for (const item of items) this.members.add(item);
    this.snapshot = items;
    return true;
  }

  delete(item: T): boolean {
    if (!this.members.delete(item)) return false;
    this.snapshot = undefined;
    return true;
  }
}
