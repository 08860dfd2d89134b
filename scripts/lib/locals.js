// Finds the types of each function's locals in a WebAssembly module.

const [TYPE_SECTION, FUNCTION_SECTION, CODE_SECTION] = [1, 3, 10];
const HEADER_LENGTH = 8;

/** i32, v128 and f32, which are the commonest. Any other type counts as the next after those. */
const COMMON_TYPES = [0x7f, 0x7b, 0x7d];

/**
 * The type of each parameter and local, by the place at which their function's code starts.
 * @param {Uint8Array} binary
 */
export function localTypesOf(binary) {
  let at = HEADER_LENGTH;
  const number = () => {
    let value = 0;
    for (let scale = 1, byte = 128; byte >= 128; scale *= 128) value += ((byte = binary[at++]) & 127) * scale;
    return value;
  };
  /** @type {<Item>(read: () => Item) => Item[]} */
  const list = (read) => Array.from({ length: number() }, read);
  const type = () => [...COMMON_TYPES, binary[at]].indexOf(binary[at++]);

  /** @type {Map<number, number[]>} */
  const functions = new Map();
  let [signatures, signatureOf] = [/** @type {number[][]} */ ([]), /** @type {number[]} */ ([])];
  while (at < binary.length) {
    const section = binary[at++];
    const end = number() + at;
    // A signature is a marker, its parameters and its results.
    if (section === TYPE_SECTION) signatures = list(() => (at++, [list(type), list(type)][0]));
    if (section === FUNCTION_SECTION) signatureOf = list(number);
    for (let index = 0, count = section === CODE_SECTION ? number() : 0; index < count; index++) {
      const next = number() + at;
      const locals = list(() => Array(number()).fill(type())).flat();
      functions.set(at, [...signatures[signatureOf[index]], ...locals]);
      at = next;
    }
    at = end;
  }
  return functions;
}
