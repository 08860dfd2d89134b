import type { Quaternion, Vector3 } from 'three';
import { toUnitLength } from '../input/check.js';
import { MAX_COMPONENT, MAX_COORDINATE, MAX_SPEED } from '../input/limits.js';
import type { Cells } from '../live/cells.js';
import type { Field } from '../live/vectors.js';
import { BodyRow, Edit } from '../wasm/generated/clatter.js';
import { blankRecord, heap } from '../wasm/runtime.js';

export const POSITION: Field = { label: 'Body.position', start: BodyRow.Position, limit: MAX_COORDINATE };
export const QUATERNION: Field = { label: 'Body.quaternion', start: BodyRow.Quaternion, limit: MAX_COMPONENT };
export const VELOCITY: Field = { label: 'Body.velocity', start: BodyRow.Velocity, limit: MAX_SPEED };
export const ANGULAR_VELOCITY: Field = {
  label: 'Body.angularVelocity',
  start: BodyRow.AngularVelocity,
  limit: MAX_SPEED,
};

/** Where a world keeps its rows in wasm memory. Both addresses move as the world grows. */
export interface RowTable {
  rows: number;
  /** A count, then that many edits. It has room for all. */
  editQueue: number;
}

const BLANK = /* @__PURE__ */ blankRecord(BodyRow.Length);

/** A body's pose, velocities and pending force: in wasm memory while it is in a world, and in an array otherwise. */
export class Row implements Cells {
  /** Stale while the body is in a world. */
  readonly values = BLANK.slice();
  /** Whether it is asleep, while it is in no world. */
  sleeping = false;
  /** Whether its object or instance shows its pose, while it is in no world. */
  drawn = false;
  private table: RowTable | undefined = undefined;
  private slot = 0;

  read(index: number): number {
    const { table } = this;
    return table ? heap()[table.rows + this.slot * BodyRow.Length + index] : this.values[index];
  }

  write(index: number, value: number): void {
    const { table } = this;
    if (table) heap()[table.rows + this.slot * BodyRow.Length + index] = value;
    else this.values[index] = value;
  }

  edited(start: BodyRow): void {
    this.mark(start < BodyRow.Velocity ? Edit.Pose : start < BodyRow.Force ? Edit.Velocity : Edit.Push);
  }

  /** Queues the row, for the world to take up at its next call. */
  mark(edit: Edit): void {
    if (!this.table) {
      this.sleeping = false;
      this.drawn &&= edit !== Edit.Pose;
      return;
    }
    const earlier = this.read(BodyRow.Edits);
    this.write(BodyRow.Edits, earlier | edit);
    if ((earlier & edit) !== 0) return;
    const view = heap();
    const { editQueue } = this.table;
    view[editQueue + ++view[editQueue]] = this.slot * Edit.Span + edit;
  }

  getVector(start: BodyRow, target: Vector3): Vector3 {
    return target.set(this.read(start), this.read(start + 1), this.read(start + 2));
  }

  /** The orientation at unit length, whatever was written. */
  getRotation(target: Quaternion): Quaternion {
    const start = BodyRow.Quaternion;
    return toUnitLength(target.set(this.read(start), this.read(start + 1), this.read(start + 2), this.read(start + 3)));
  }

  /** Zeroes the velocities and the pending force, or only the force, without that counting as an edit. */
  clear(from: BodyRow.Velocity | BodyRow.Force): void {
    for (let index: number = from; index < Number(BodyRow.Edits); index++) this.write(index, 0);
  }

  /** Switches to a row of `table`, which has been filled from `values`. */
  moveInto(table: RowTable, slot: number): void {
    this.table = table;
    this.slot = slot;
  }

  moveOut(sleeping: boolean): void {
    for (let index = 0; index < Number(BodyRow.Edits); index++) this.values[index] = this.read(index);
    this.table = undefined;
    this.sleeping = sleeping;
    this.drawn = false;
  }
}
