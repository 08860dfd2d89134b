// Writes the manual and the API reference as one site. It fails on a public name without TSDoc, or a broken link.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Application, ConsoleLogger, LogLevel, ReflectionKind } from 'typedoc';
import { fail, root } from './lib/system.js';

/** Warnings that no comment would put right. */
const HARMLESS = [
  // A type that is inferred from a schema reaches each field's comment twice, which TypeDoc takes for two comments.
  /has multiple declarations with a comment/,
  // Such a type also names its schema, which is no part of the API.
  /\b[A-Z_]{3,}, defined in .* but not included in the documentation/,
  // The fields of a type without a name are explained by the comment of what has that type.
  /\.__type\..* does not have any documentation/,
  // A setter shares its getter's comment.
  /\(SetSignature\).* does not have any documentation/,
];

class Logger extends ConsoleLogger {
  /**
   * @override
   * @param {string} message
   * @param {Exclude<LogLevel, LogLevel.None>} level
   */
  log(message, level) {
    if (!HARMLESS.some((pattern) => pattern.test(message))) super.log(message, level);
  }
}

/** @type {{ exports: Record<string, { default?: string }> }} */
const { exports } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const folders = Object.keys(exports).filter((path) => exports[path].default?.endsWith('/index.js'));

process.chdir(root);
const app = await Application.bootstrap({
  entryPoints: folders.map((folder) => `ts/${folder}/index.ts`),
  projectDocuments: ['docs/*.md'],
  out: 'docs/dist',
  tsconfig: 'tsconfig.json',
  skipErrorChecking: true,
  excludeInternal: true,
  excludeExternals: true,
  disableSources: true,
  sortEntryPoints: false,
  validation: { notDocumented: true },
});
app.logger = new Logger();
app.logger.level = LogLevel.Warn;

const project = (await app.convert()) ?? fail('TypeDoc could not read the sources.');
for (const module of project.getChildrenByKind(ReflectionKind.Module)) {
  module.name = module.name === 'index' ? 'clatter' : `clatter/${module.name}`;
}
app.validate(project);
await app.generateOutputs(project);
if (app.logger.hasErrors() || app.logger.hasWarnings()) fail('the documentation has the faults that are listed above.');
console.log('Open docs/dist/index.html');
