// How the benchmark prints.

/** Three significant digits, or a dash for no result. */
export const rounded = (value: number): string => (Number.isNaN(value) ? '-' : String(Number(value.toPrecision(3))));

export function printRow(label: string | number, cells: (string | number)[], remark = '', width = 17): void {
  const columns = cells.map((cell) => (typeof cell === 'number' ? rounded(cell) : cell).padStart(width));
  console.log(`${label.toLocaleString('en').padEnd(12)}${columns.join('')}   ${remark}`.trimEnd());
}

export function printHead(title: string, label: string, columns: string[], width?: number): void {
  console.log(`\n${title}`);
  printRow(label, columns, '', width);
}
