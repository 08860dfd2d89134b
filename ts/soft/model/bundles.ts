// Packs constraints into the bundles of four that wasm solves at once, by greedy graph colouring.

const LANES = 4;
/** As many as a bit mask holds. A constraint that fits in none has a bundle to itself. */
const COLOURS = 32;

/** Constraints of one kind, each with the same number of particles and then the same number of values. */
export class Constraints {
  private readonly particles: number[] = [];
  private readonly values: number[] = [];
  private readonly arity: number;

  constructor(arity: number) {
    this.arity = arity;
  }

  add(particles: ArrayLike<number>, values: readonly number[]): void {
    for (let index = 0; index < this.arity; index++) this.particles.push(particles[index]);
    this.values.push(...values);
  }

  /**
   * A row of lanes for each particle and each value of each bundle. An unused lane names the spare particle that follows the
   * last. Of each constraint, only the first `moved` particles need be its own within a bundle.
   */
  pack(particleCount: number, moved = this.arity): Uint32Array {
    const { arity, particles, values } = this;
    const count = particles.length / arity;
    const [used, colours] = [new Int32Array(particleCount + 1), [] as number[][]];
    for (let index = 0; index < count; index++) {
      const own = particles.slice(index * arity, index * arity + moved).filter((it) => it < particleCount);
      const free = ~own.reduce((mask, particle) => mask | used[particle], 0);
      for (const particle of own) used[particle] |= free & -free;
      (colours[free ? 31 - Math.clz32(free & -free) : Math.max(colours.length, COLOURS)] ??= []).push(index);
    }
    const bundles = colours.flatMap((colour) =>
      Array.from({ length: Math.ceil(colour.length / LANES) }, (_, at) => colour.slice(at * LANES, (at + 1) * LANES)),
    );
    const width = count && values.length / count;
    const words = new Uint32Array(bundles.length * (arity + width) * LANES);
    const floats = new Float32Array(words.buffer);
    bundles.forEach((bundle, number) => {
      for (let lane = 0; lane < LANES; lane++) {
        const [index, start] = [bundle[lane] ?? bundle[0], number * (arity + width) * LANES + lane];
        for (let row = 0; row < arity; row++) {
          words[start + row * LANES] = lane < bundle.length ? particles[index * arity + row] : particleCount;
        }
        for (let row = 0; row < width; row++) floats[start + (arity + row) * LANES] = values[index * width + row];
      }
    });
    return words;
  }
}
