// Tables with a row for each scene and a column for each engine.
import { isolate } from '../isolate.js';
import type { SceneResult } from '../play.js';
import { printHead, printRow, rounded } from '../table.js';

export type Trial = (engine: string, scene: string) => Promise<SceneResult>;

export interface SceneTable {
  title: string;
  scenes: string[];
  columns: string[];
  /** Of a column, in characters. */
  width?: number;
  /** A scene's results, and the remark that ends its row. */
  row(scene: string): Promise<[results: SceneResult[], remark: string]>;
}

/** An engine that crashes has a wrong result, and the table goes on. */
export const asFault = ({ message }: Error): SceneResult => ({ value: NaN, fault: message.split('\n')[0] });

export const inNode: Trial = (engine, scene) => isolate<SceneResult>('scene', engine, scene).catch(asFault);

function cellOf({ value, worst, first, fault }: SceneResult): string {
  const spikes = worst === undefined || first === undefined ? '' : ` (${rounded(worst)}) [${rounded(first)}]`;
  return `${rounded(value)}${fault ? '*' : ''}${spikes}`;
}

/** Prints the rows as they come, and then each wrong result's reason. */
export async function printScenes({ title, scenes, columns, width, row }: SceneTable): Promise<void> {
  const notes: string[] = [];
  printHead(title, 'scene', columns, width);
  for (const scene of scenes) {
    const [results, remark] = await row(scene);
    printRow(scene, results.map(cellOf), remark, width);
    results.forEach(({ fault }, index) => fault && notes.push(`* ${scene}, ${columns[index]}: ${fault}`));
  }
  for (const note of notes) console.log(note);
}
