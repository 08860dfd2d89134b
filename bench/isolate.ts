// Each measurement has a process of its own, so that none inherits another's heap or compiled code.
import { spawnSync } from 'node:child_process';
import { writeSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const TIME_LIMIT_MS = 300_000;

// JSON has no NaN or Infinity, and a failed scene gives both.
const spellNumbers = (_: string, value: unknown) =>
  typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
const reviveNumbers = (_: string, value: unknown) => (value === 'NaN' || value === 'Infinity' ? Number(value) : value);

/** Runs a script in trials/, and returns what it passed to `report`, or why it did not. */
export function isolate<Result>(script: string, ...args: string[]): Result | Error {
  const path = fileURLToPath(new URL(`trials/${script}.ts`, import.meta.url));
  const child = spawnSync(process.execPath, [...process.execArgv, path, ...args], {
    encoding: 'utf8',
    timeout: TIME_LIMIT_MS,
  });
  // The result is the last line, as an engine may print before it.
  if (child.status === 0) return JSON.parse(child.stdout.trim().split('\n').at(-1)!, reviveNumbers) as Result;
  return new Error(/^\w*Error.*/m.exec(child.stderr)?.[0] ?? 'it crashed or timed out');
}

/** Hands a result to `isolate` and ends the process, which some engines would keep alive with their workers. */
export function report<Result>(result: Result): never {
  writeSync(process.stdout.fd, `${JSON.stringify(result, spellNumbers)}\n`);
  process.exit(0);
}
