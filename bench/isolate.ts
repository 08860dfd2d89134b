// Each measurement has a process of its own, so that none inherits another's heap or compiled code.
import { execFile } from 'node:child_process';
import { writeSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const TIME_LIMIT_MS = 300_000;

// JSON has no NaN or Infinity, and a failed scene gives both.
const spellNumbers = (_: string, value: unknown) =>
  typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
const reviveNumbers = (_: string, value: unknown) => (value === 'NaN' || value === 'Infinity' ? Number(value) : value);

/** Runs a script in trials/, and returns what it passed to `report`. Throws its error if it fails. */
export function isolate<Result>(script: string, ...args: (string | number)[]): Promise<Result> {
  const path = fileURLToPath(new URL(`trials/${script}.ts`, import.meta.url));
  const command = [...process.execArgv, '--expose-gc', path, ...args.map(String)];
  return new Promise((resolve, reject) => {
    execFile(process.execPath, command, { timeout: TIME_LIMIT_MS }, (error, stdout, stderr) => {
      if (error) reject(new Error(/^\w*Error.*/m.exec(stderr)?.[0] ?? 'it crashed or timed out'));
      // The result is the last line, as an engine may print before it.
      else resolve(JSON.parse(stdout.trim().split('\n').at(-1)!, reviveNumbers) as Result);
    });
  });
}

/** Hands a result to `isolate` and ends the process, which some engines would keep alive with their workers. */
export function report<Result>(result: Result): never {
  writeSync(process.stdout.fd, `${JSON.stringify(result, spellNumbers)}\n`);
  process.exit(0);
}
