// Saves and restores what JavaScript holds of a world's joints, in the same two halves as for bodies.
import { Quaternion, Vector3 } from 'three';
import type { Breakage } from '../joints/breakages.js';
import { jointState, type Joint } from '../joints/joint.js';
import type { JointTable, Link } from '../joints/table.js';

/** A joint's settings: a shallow copy of each object among them. Copying those back in place keeps their views live. */
export interface JointMemento {
  readonly link: Link;
  readonly copies: ReadonlyMap<object, object>;
}

function isData(value: unknown): value is object {
  if (typeof value !== 'object' || !value) return false;
  return (
    value.constructor === Object || Array.isArray(value) || value instanceof Vector3 || value instanceof Quaternion
  );
}

function remember(link: Link): JointMemento {
  const copies = new Map<object, object>([[link.state, { ...link.state }]]);
  // The loop also visits the copies that it adds.
  for (const copy of copies.values()) {
    for (const value of Object.values(copy)) {
      if (value !== link && isData(value) && !Object.isFrozen(value)) copies.set(value, { ...value });
    }
  }
  return { link, copies };
}

function linkOf(joint: Joint): Link {
  return jointState(joint, 'World').link as Link;
}

/** A world's joints at one moment, in their order. */
export class SavedJoints {
  private joints: readonly Joint[] = [];
  private breakages: readonly Breakage[] = [];
  private readonly mementos: JointMemento[] = [];

  save(table: JointTable): void {
    const { mementos } = this;
    this.breakages = table.breakages.items;
    const joints = (this.joints = table.roster.items);
    for (let index = 0; index < joints.length; index++) {
      const link = linkOf(joints[index]);
      mementos[index] = link.memento ??= remember(link);
    }
    if (mementos.length > joints.length) mementos.length = joints.length;
  }

  /** Removes the joints that have been added since. */
  evict(table: JointTable): void {
    if (table.roster.items === this.joints) return;
    const kept = new Set(this.mementos.map(({ link }) => link));
    for (const link of table.roster.items.map(linkOf)) if (!kept.has(link)) table.remove(link);
  }

  revive(table: JointTable): void {
    const { mementos } = this;
    for (let index = 0; index < mementos.length; index++) {
      const memento = mementos[index];
      if (memento.link.memento === memento) continue;
      for (const [data, copy] of memento.copies) Object.assign(data, copy);
      memento.link.memento = memento;
    }
    if (table.roster.reset(this.joints)) table.revive(mementos.map(({ link }) => link));
    table.breakages.reset(this.breakages);
  }
}
