// Runs the benchmark. Its peers are installed here, on first use, as nothing else needs them.
import { join } from 'node:path';
import { ensurePackages } from './lib/packages.js';
import { root, run } from './lib/system.js';

const bench = join(root, 'bench');
ensurePackages(bench);
run(process.execPath, ['--import', 'tsx', 'run.ts', ...process.argv.slice(2)], { cwd: bench, stdio: 'inherit' });
