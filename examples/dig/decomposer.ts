import type { BufferGeometry } from 'three';
import type { Answer, Question } from './worker.js';

/** Runs `decompose` in a worker, so that the page keeps moving while a large model is divided. */
export class Decomposer {
  private worker?: Worker;
  /** Settles the run that is under way, if there is one. */
  private abandon?: () => void;

  /** Gives undefined if it is cancelled. The geometry must have an index, and `tolerance` is in metres. */
  run({ attributes, index }: BufferGeometry, tolerance: number): Promise<Answer | undefined> {
    this.cancel();
    const worker = (this.worker ??= new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }));
    return new Promise((resolve, reject) => {
      this.abandon = () => resolve(undefined);
      worker.onmessage = ({ data }: MessageEvent<Answer | string>) => {
        this.abandon = undefined;
        if (typeof data === 'string') reject(new Error(data));
        else resolve(data);
      };
      worker.onerror = () => {
        reject(new Error('The worker that finds hulls has stopped.'));
        this.cancel();
      };
      worker.postMessage({ positions: attributes.position.array, indices: index!.array, tolerance } satisfies Question);
    });
  }

  /** `decompose` is synchronous, so only ending its worker stops it. */
  cancel(): void {
    if (!this.abandon) return;
    this.worker?.terminate();
    this.abandon();
    this.worker = this.abandon = undefined;
  }
}
