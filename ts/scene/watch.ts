import type { Matrix4, Object3D } from 'three';
import type { BodyInstance } from '../index.js';
import { isPinned } from '../internal.js';
import { matrixOf } from './transform.js';

/** Three rows of a matrix, or a position, a quaternion and a scale, and then whose they are. */
const RECORD_LENGTH = 13;

/** Numbers go by way of this, as they would be boxed if they were arguments. */
const _record = new Float64Array(RECORD_LENGTH);

function recordMatrix({ elements }: Matrix4): void {
  for (let at = 0; at < 12; at++) _record[at] = elements[at + ((at / 3) | 0)];
}

function recordParts({ position, quaternion, scale }: Object3D): void {
  _record[0] = position.x;
  _record[1] = position.y;
  _record[2] = position.z;
  _record[3] = quaternion.x;
  _record[4] = quaternion.y;
  _record[5] = quaternion.z;
  _record[6] = quaternion.w;
  _record[7] = scale.x;
  _record[8] = scale.y;
  _record[9] = scale.z;
  _record[10] = _record[11] = 0;
}

/** Notices when an object or an instance moves within an ancestor, which is far cheaper than working out where it is. */
export class Watch {
  /** Whether the object was under the ancestor when last looked at. */
  isAttached = true;
  private readonly object: Object3D;
  private readonly instance: BodyInstance | undefined;
  private readonly seen: number[] = [];
  private seenFrom: Object3D | null | undefined;
  private cursor = 0;
  private changed = false;

  constructor(object: Object3D, instance?: BodyInstance) {
    this.object = object;
    this.instance = instance;
  }

  /** Whether anything between `ancestor`, or the world for null, and the object has changed since the last call. */
  hasMovedIn(ancestor: Object3D | null): boolean {
    const end = this.cursor;
    this.cursor = 0;
    this.changed = false;
    if (this.instance) {
      recordMatrix(matrixOf(this.instance));
      this.compare(this.object.id);
    }
    let at: Object3D | null = this.object;
    for (; at && at !== ancestor; at = at.parent) {
      if (isPinned(at)) recordMatrix(at.matrixWorld);
      else if (at.matrixAutoUpdate) recordParts(at);
      else recordMatrix(at.matrix);
      this.compare(at.id);
    }
    const isElsewhere = at !== this.seenFrom || this.cursor !== end;
    this.isAttached = at === ancestor;
    this.seenFrom = at;
    return this.changed || isElsewhere;
  }

  private compare(id: number): void {
    const { seen, cursor } = this;
    _record[RECORD_LENGTH - 1] = id;
    for (let at = 0; at < RECORD_LENGTH; at++) {
      if (cursor + at < seen.length && seen[cursor + at] === _record[at]) continue;
      seen[cursor + at] = _record[at];
      this.changed = true;
    }
    this.cursor += RECORD_LENGTH;
  }
}
