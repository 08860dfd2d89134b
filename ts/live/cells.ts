/** Numbers that live vectors read and write, and whose owner wants to hear of edits. */
export interface Cells {
  read(index: number): number;
  write(index: number, value: number): void;
  /** Called once the field that begins at `start` holds a new value. */
  edited(start: number): void;
}

/** Writes one number of the field that begins at `start`. Writing an equal value is not an edit. */
export function editCell(cells: Cells, start: number, component: number, value: number): void {
  if (cells.read(start + component) === value) return;
  cells.write(start + component, value);
  cells.edited(start);
}

/** Cells in a plain array that is laid out as a record of the border, ready to be posted. */
export abstract class WatchedRecord implements Cells {
  readonly values: number[];

  constructor(values: number[]) {
    this.values = values;
  }

  read(index: number): number {
    return this.values[index];
  }

  write(index: number, value: number): void {
    this.values[index] = value;
  }

  /** Changes a field that is a single number. */
  edit(index: number, value: number): void {
    editCell(this, index, 0, value);
  }

  abstract edited(start: number): void;
}
