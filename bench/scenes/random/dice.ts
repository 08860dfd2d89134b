import { random, type Rotation } from '../math.js';

/** Seeded random choices. */
export class Dice {
  /** A number in [0, 1). */
  readonly next: () => number;

  constructor(seed: number) {
    this.next = random(Math.imul(seed, 2654435761));
    // The first numbers of neighbouring seeds are alike.
    for (let count = 0; count < 8; count++) this.next();
  }

  between(low: number, high: number): number {
    return low + (high - low) * this.next();
  }

  /** Log-uniform, so that each order of magnitude is as likely as the next. */
  scale(low: number, high: number): number {
    return low * (high / low) ** this.next();
  }

  pick<T>(list: readonly T[]): T {
    return list[Math.floor(this.next() * list.length)];
  }

  rotation(): Rotation {
    const [x, y, z, w] = [0, 1, 2, 3].map(() => this.next() - 0.5);
    const size = Math.hypot(x, y, z, w);
    return [x / size, y / size, z / size, w / size];
  }
}
