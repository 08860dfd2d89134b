// Runs cargo with the project's toolchain: `node scripts/cargo.js test --workspace`.
import { run } from './lib/system.js';
import { ensureRust } from './lib/toolchain.js';

run('cargo', process.argv.slice(2), { env: ensureRust(), stdio: 'inherit' });
