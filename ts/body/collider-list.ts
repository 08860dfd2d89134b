// A body's colliders. Saved states keep the list, so it is replaced, never changed.
import type { Collider } from '../colliders/collider.js';

/** Most bodies have one collider, which is kept without an array. */
export type Colliders = Collider | readonly Collider[] | EditedList;

/** A shorter list is copied at each edit. */
const LEAST_UNCOPIED = 32;

/** A long list, as one edit to another. It becomes an array only when it is read, so an edit takes constant time. */
class EditedList {
  /** The list before the edit, or this one as an array. */
  base: Colliders;
  /** What the edit added or removed, until `base` is this list. */
  toggled: Collider | undefined;
  /** How many edits lie between this list and an array. */
  depth: number;
  /** Its colliders in order, until the next edit takes the set over. */
  members: Set<Collider> | undefined;

  constructor(base: Colliders, toggled: Collider) {
    const members = membersOf(base);
    toggle(members, toggled);
    this.depth = base instanceof EditedList ? base.depth + 1 : 1;
    if (base instanceof EditedList) base.members = undefined;
    this.base = base;
    this.toggled = toggled;
    this.members = members;
    // This lets go of the earlier edits, and of the colliders that they removed.
    if (this.depth > members.size) this.toArray();
  }

  toArray(): readonly Collider[] {
    if (this.toggled) [this.base, this.toggled, this.depth] = [[...membersOf(this)], undefined, 0];
    return this.base as readonly Collider[];
  }
}

function toggle(members: Set<Collider>, collider: Collider): void {
  if (!members.delete(collider)) members.add(collider);
}

function membersOf(list: Colliders): Set<Collider> {
  if (list instanceof EditedList && list.members) return list.members;
  const edits: Collider[] = [];
  let base = list;
  for (; base instanceof EditedList; base = base.base) if (base.toggled) edits.push(base.toggled);
  const members = new Set(listOf(base));
  for (const collider of edits.reverse()) toggle(members, collider);
  return members;
}

export function listOf(colliders: Colliders): readonly Collider[] {
  if (colliders instanceof EditedList) return colliders.toArray();
  return Array.isArray(colliders) ? (colliders as readonly Collider[]) : [colliders as Collider];
}

export function includes(colliders: Colliders, collider: Collider): boolean {
  if (colliders instanceof EditedList) return (colliders.members ??= membersOf(colliders)).has(collider);
  return listOf(colliders).includes(collider);
}

/** The list without a collider that it has, or with one that it lacks at the end. */
export function toggled(colliders: Colliders, collider: Collider): Colliders {
  if (colliders instanceof EditedList || listOf(colliders).length >= LEAST_UNCOPIED)
    return new EditedList(colliders, collider);
  const others = listOf(colliders).filter((other) => other !== collider);
  return includes(colliders, collider) ? others : [...others, collider];
}

/** The list for a user to read, and the form in which the body then keeps it. */
export function lend(colliders: Colliders): Colliders {
  const array = Object.freeze(listOf(colliders));
  return colliders instanceof EditedList ? colliders : array;
}
