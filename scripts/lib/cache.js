// Skips a slow stage of the build while its inputs are unchanged.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';

/**
 * The contents of a file, which `write` is called to make unless it was last made from the same inputs.
 * @param {string} path
 * @param {(string | Uint8Array)[]} inputs
 * @param {() => unknown} write
 */
export async function cachedFile(path, inputs, write) {
  const stamp = `${path}.sha256`;
  const digest = inputs.reduce((hash, input) => hash.update(input), createHash('sha256')).digest('hex');
  if (!existsSync(path) || !existsSync(stamp) || readFileSync(stamp, 'utf8') !== digest) {
    rmSync(stamp, { force: true });
    await write();
    writeFileSync(stamp, digest);
  }
  return readFileSync(path);
}
