// An install from a git URL, which clones the sources and builds them.
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { root } from '../../scripts/lib/system.js';
import { entryPointsProgram, NPM_INSTALL, readmeExample, runInNode, shell, useProject } from './support.js';

const project = useProject();

/** A repository of the checkout as it stands, so that changes which are not yet committed count too. */
async function commitCheckout(): Promise<string> {
  const repository = join(project, 'clatter.git');
  const git = `git --git-dir="${repository}" --work-tree=. -c user.name=test -c user.email=test@example.invalid`;
  await shell(`git init --quiet --bare "${repository}"`, project);
  await shell(`${git} add --all && ${git} commit --quiet --no-gpg-sign --no-verify --message=Snapshot`, root);
  return `git+${pathToFileURL(repository)}`;
}

test('an install from a git URL builds and runs', { timeout: 1_200_000 }, async () => {
  // The checkout's own build has compiled the dependencies, and has optimised this very module.
  const CARGO_TARGET_DIR = resolve(root, process.env.CARGO_TARGET_DIR ?? 'target');
  await shell(`${NPM_INSTALL} three "${await commitCheckout()}"`, project, { CARGO_TARGET_DIR });
  expect(await runInNode(project, readmeExample + entryPointsProgram)).toBe('0.50');
});
