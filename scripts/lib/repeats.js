// Splits bytes into literals and repeats of what has come before (Ziv and Lempel, 1977), by the cheapest path through them.

/** The shortest repeat at a new distance. */
const LEAST_LENGTH = 3;
/** A repeat as long as this is taken without a look at the other ways through it. */
const AMPLE_LENGTH = 64;
/** Earlier places are found by their first few bytes. The longer key reaches far back among common starts. */
const SEARCHES = [
  { keyLength: LEAST_LENGTH, depth: 12 },
  { keyLength: 6, depth: 16 },
  { keyLength: 14, depth: 24 },
];
const HASH_BITS = 20;

/**
 * A literal has a distance of 0 and a length of 1.
 * @typedef {{ distance: number, length: number }} Token
 */

/**
 * In bits.
 * @typedef {object} Prices
 * @property {(at: number) => number} literal
 * @property {(at: number, distance: number, isSame: boolean) => number} distance With the mark of a repeat.
 * @property {(length: number) => number} length
 */

/** @type {(bytes: Uint8Array, at: number, distance: number) => number} */
function lengthAt(bytes, at, distance) {
  let end = at;
  while (end < bytes.length && bytes[end] === bytes[end - distance]) end++;
  return end - at;
}

/**
 * For each place, the last one before it that may start with the same few bytes, or -1.
 * @param {Uint8Array} bytes
 * @param {number} keyLength
 */
function chain(bytes, keyLength) {
  const [latest, earlier] = [new Int32Array(1 << HASH_BITS).fill(-1), new Int32Array(bytes.length).fill(-1)];
  for (let at = 0; at + keyLength <= bytes.length; at++) {
    let hash = 0;
    for (let offset = 0; offset < keyLength; offset++) hash = Math.imul(hash + bytes[at + offset] + 1, 0x9e3779b1);
    earlier[at] = latest[hash >>> (32 - HASH_BITS)];
    latest[hash >>> (32 - HASH_BITS)] = at;
  }
  return earlier;
}

/**
 * Makes the function that finds the cheapest tokens for the bytes from `start` on, at some prices.
 * @param {Uint8Array} bytes
 * @param {number} start
 * @returns {(prices: Prices) => Token[]}
 */
export function parserOf(bytes, start) {
  const chains = SEARCHES.map(({ keyLength }) => chain(bytes, keyLength));
  return (prices) => {
    // For each place, the least cost of getting there, the token that does, and the last distance on that way.
    const costs = new Float64Array(bytes.length + 1).fill(Infinity);
    const [lengths, distances, lastDistances] = [0, 0, 0].map(() => new Int32Array(bytes.length + 1));
    const lengthPrices = Float64Array.from({ length: AMPLE_LENGTH }, (_, length) => prices.length(length));
    /** @type {(at: number, length: number, distance: number, cost: number) => void} */
    const offer = (at, length, distance, cost) => {
      const end = at + length;
      if (cost >= costs[end]) return;
      costs[end] = cost;
      lengths[end] = length;
      distances[end] = distance;
      lastDistances[end] = distance || lastDistances[at];
    };
    /** @type {(at: number, distance: number, least: number) => number} */
    const offerRepeats = (at, distance, least) => {
      if (bytes[at + least - 1] !== bytes[at + least - 1 - distance]) return 0;
      const most = lengthAt(bytes, at, distance);
      if (most < least) return 0;
      const cost = costs[at] + prices.distance(at, distance, distance === lastDistances[at]);
      if (most >= AMPLE_LENGTH) offer(at, most, distance, cost + prices.length(most));
      else for (let length = least; length <= most; length++) offer(at, length, distance, cost + lengthPrices[length]);
      return most;
    };
    costs[start] = 0;
    for (let at = start; at < bytes.length;) {
      offer(at, 1, 0, costs[at] + prices.literal(at));
      const same = lastDistances[at] > 0 ? offerRepeats(at, lastDistances[at], 1) : 0;
      let longest = Math.max(same, LEAST_LENGTH - 1);
      SEARCHES.forEach(({ depth }, search) => {
        for (let from = chains[search][at], left = depth; from >= 0 && left > 0; from = chains[search][from], left--) {
          longest = Math.max(longest, offerRepeats(at, at - from, longest + 1));
        }
      });
      at += longest >= AMPLE_LENGTH ? longest : 1;
    }
    const tokens = [];
    for (let at = bytes.length; at > start; at -= lengths[at])
      tokens.push({ distance: distances[at], length: lengths[at] });
    return tokens.reverse();
  };
}
