import type { Cells } from '../engine/handle.js';

/** A stretch of a record that one live view shows, with the views that lie within it. */
export class Scope implements Cells {
  /** It is made on first use. */
  view: unknown = undefined;
  private cells: Cells;
  private start: number;
  private children: Map<number, Scope> | undefined = undefined;

  constructor(cells: Cells, start = 0) {
    this.cells = cells;
    this.start = start;
  }

  read(index: number): number {
    return this.cells.read(this.start + index);
  }

  write(index: number, value: number): void {
    this.cells.write(this.start + index, value);
  }

  edited(start: number): void {
    this.cells.edited(this.start + start);
  }

  copy(start: number, length: number): number[] {
    const values: number[] = [];
    for (let index = 0; index < length; index++) values.push(this.read(start + index));
    return values;
  }

  child(at: number): Scope {
    let child = (this.children ??= new Map<number, Scope>()).get(at);
    if (!child) this.children.set(at, (child = new Scope(this, at)));
    return child;
  }

  /** Before a setting is replaced, leaves its view with a copy, as a plain object would keep its values. */
  detachChild(at: number, length: number): void {
    const child = this.children?.get(at);
    if (!child) return;
    const values = this.copy(at, length);
    child.cells = { read: (index) => values[index], write: (index, value) => (values[index] = value), edited() {} };
    child.start = 0;
    this.children?.delete(at);
  }
}
