// The ids of rows, which rise, and which JSON holds exactly.

/** From here on, a number holds only every second integer. */
const EVEN_FROM = Number.MAX_SAFE_INTEGER + 1;
export const MAX_ID = 2 * EVEN_FROM;

export function idAfter(id: number, path: string): number {
  if (id < MAX_ID) return id + (id < EVEN_FROM ? 1 : 2);
  throw new RangeError(`${path}: the ids have run out, at ${MAX_ID}. Start the scene from lower ids.`);
}
