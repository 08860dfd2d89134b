// Hosts round Math.sin and its kin differently. These use only arithmetic and square roots, which are exact.

/** Enough for the series below to converge to the last bit or two. */
const TERMS = 12;

export function sin(angle: number): number {
  const x = angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));
  let sum = 1;
  for (let n = 2 * TERMS + 2; n > 0; n -= 2) sum = 1 - (sum * x * x) / (n * (n + 1));
  return x * sum;
}

export function cos(angle: number): number {
  const half = sin(angle / 2);
  return 1 - 2 * half * half;
}

/** The angle of a point whose x is not negative. */
export function atan2(y: number, x: number): number {
  if (y === 0) return 0;
  const half = y / (x + Math.sqrt(x * x + y * y));
  const quarter = half / (1 + Math.sqrt(1 + half * half));
  const eighth = quarter / (1 + Math.sqrt(1 + quarter * quarter));
  let sum = 0;
  for (let n = 2 * TERMS - 1; n > 0; n -= 2) sum = 1 / n - sum * eighth * eighth;
  return 8 * eighth * sum;
}
