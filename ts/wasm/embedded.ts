// Reads back a module that scripts/lib/embed.js wrote as text.
import { BitReader, decompress } from './decompress.js';
import type { binary } from './generated/binary.js';
import { Weaver } from './operands.js';

export type EmbeddedModule = typeof binary;

/** @param base The module that this one was written as the differences from, if it was. */
export function embeddedBytes(embedded: EmbeddedModule, base?: EmbeddedModule): Uint8Array<ArrayBuffer> {
  const weaver = new Weaver({
    roles: Uint8Array.from(embedded.roles),
    transitions: decompress(embedded.transitions).bytes,
  });
  let known: Uint8Array | undefined;
  const unpack = ({ length, opcodes, operands }: EmbeddedModule): Uint8Array<ArrayBuffer> => {
    const unpacked = decompress(opcodes, known);
    known = unpacked.bytes;
    return weaver.weave(length, unpacked, new BitReader(operands));
  };
  if (base) unpack(base);
  return unpack(embedded);
}
