// Writes the manual and the API reference to a folder of the site: `node scripts/site/manual.js folder`.
// It fails on a public name without TSDoc, a broken link, or a page that the README does not list.
import { readFileSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import {
  Application,
  ConsoleLogger,
  LogLevel,
  PageEvent,
  ReflectionGroup,
  ReflectionKind,
  RendererEvent,
} from 'typedoc';
import { fail, root } from '../lib/system.js';
import { readContents } from './contents.js';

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

/** Stands for the way up to the gallery, as TypeDoc gives every page's header the same links. */
const SITE = 'site:';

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

/** @type {{ exports: Record<string, { types?: string }> }} */
const { exports } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const folders = Object.keys(exports).filter((path) => exports[path].types?.endsWith('/index.d.ts'));

const out = resolve(process.argv[2] ?? fail('name the folder to write the manual to.'));
const contents = readContents(readFileSync(join(root, 'README.md'), 'utf8'));

process.chdir(root);
const app = await Application.bootstrap({
  entryPoints: folders.map((folder) => `ts/${folder}/index.ts`),
  projectDocuments: ['docs/*.md'],
  out,
  tsconfig: 'tsconfig.json',
  skipErrorChecking: true,
  excludeInternal: true,
  excludeExternals: true,
  disableSources: true,
  headings: { readme: false, document: false },
  sortEntryPoints: false,
  // TypeDoc links to entries that this page leaves out, such as those of clatter/react.
  includeHierarchySummary: false,
  customCss: 'scripts/site/manual.css',
  navigation: { includeGroups: true },
  navigationLinks: {
    Examples: `${SITE}/`,
    Manual: `${SITE}/docs/index.html`,
    API: `${SITE}/docs/modules/clatter.html`,
  },
  validation: { notDocumented: true },
});
app.logger = new Logger();
app.logger.level = LogLevel.Warn;

const project = (await app.convert()) ?? fail('TypeDoc could not read the sources.');
const modules = project.getChildrenByKind(ReflectionKind.Module);
for (const module of modules) {
  module.name = module.name === 'index' ? 'clatter' : `clatter/${module.name}`;
}

const documents = new Map(project.documents?.map((document) => [document.name, document]));
const titles = new Map(contents.flatMap(({ pages }) => pages.map(({ name, title }) => [name, title])));
for (const name of documents.keys()) {
  if (!titles.has(name)) app.logger.warn(`The README's tables do not list docs/${name}.md.`);
}
project.groups = [
  ...contents.map(({ title, pages }) => ({ title, children: pages.flatMap(({ name }) => documents.get(name) ?? []) })),
  { title: 'API reference', children: modules },
].map(({ title, children }) => Object.assign(new ReflectionGroup(title, project), { children }));

// By now each page has its address, which keeps the name of its file.
app.renderer.on(RendererEvent.BEGIN, () => {
  for (const [name, document] of documents) document.name = titles.get(name) ?? name;
});
app.renderer.on(PageEvent.END, (page) => {
  const up = posix.relative(posix.dirname(`/docs/${page.url}`), '/');
  page.contents = page.contents?.replaceAll(`href="${SITE}`, `href="${up}`);
});

app.validate(project);
await app.generateOutputs(project);
if (app.logger.hasErrors() || app.logger.hasWarnings()) fail('the documentation has the faults that are listed above.');
