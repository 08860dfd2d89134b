import type { Object3D } from 'three';

/** Notices when an object moves within an ancestor, which is far cheaper than working out where it is. */
export class Watch {
  /** Whether the object was under the ancestor when last looked at. */
  isAttached = true;
  private readonly object: Object3D;
  private readonly seen: number[] = [];
  private cursor = 0;
  private changed = false;

  constructor(object: Object3D) {
    this.object = object;
  }

  /** Whether anything between `ancestor`, or the world for null, and the object has changed since the last call. */
  hasMovedIn(ancestor: Object3D | null): boolean {
    this.cursor = 0;
    this.changed = false;
    let at: Object3D | null = this.object;
    for (; at && at !== ancestor; at = at.parent) this.compare(at);
    this.isAttached = at === ancestor;
    this.note(ancestor && this.isAttached ? ancestor.id : -1, 0, 0, 0);
    return this.changed;
  }

  private compare({ id, matrixAutoUpdate, matrix, position, quaternion, scale }: Object3D): void {
    if (matrixAutoUpdate) {
      this.note(position.x, position.y, position.z, id);
      this.note(quaternion.x, quaternion.y, quaternion.z, quaternion.w);
      this.note(scale.x, scale.y, scale.z, 0);
      return;
    }
    const { elements } = matrix;
    for (let at = 0; at < 16; at += 4) this.note(elements[at], elements[at + 1], elements[at + 2], id);
  }

  private note(a: number, b: number, c: number, d: number): void {
    const { seen, cursor } = this;
    this.cursor += 4;
    if (seen[cursor] === a && seen[cursor + 1] === b && seen[cursor + 2] === c && seen[cursor + 3] === d) return;
    seen[cursor] = a;
    seen[cursor + 1] = b;
    seen[cursor + 2] = c;
    seen[cursor + 3] = d;
    this.changed = true;
  }
}
