// Plays random trials on dist/ as it stands. The benchmark's packages hold the loader for TypeScript.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ensurePackages } from './lib/packages.js';
import { root } from './lib/system.js';

const bench = join(root, 'bench');
ensurePackages(bench);
const command = ['--import', 'tsx', 'laws/run.ts', ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, command, { cwd: bench, stdio: 'inherit' }).status ?? 1;
