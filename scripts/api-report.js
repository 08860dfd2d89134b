// Compares the built package's public API with the reports in api/, so that no removal goes unnoticed. `--update` rewrites them.
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Extractor, ExtractorConfig, ExtractorLogLevel } from '@microsoft/api-extractor';
import { fail, root } from './lib/system.js';

const { values } = parseArgs({ options: { update: { type: 'boolean', default: false } } });
const packageJsonFullPath = join(root, 'package.json');
const reportFolder = join(root, 'api');

/** The documentation's build checks the comments, and a report's warnings would change with every edit. */
const SILENT = { default: { logLevel: ExtractorLogLevel.None, addToApiReportFile: false } };

/**
 * Says whether an entry point's report is, or has been made, up to date.
 * @param {string} name
 * @param {string} types The path of its declarations.
 */
function report(name, types) {
  const config = ExtractorConfig.prepare({
    packageJsonFullPath,
    configObjectFullPath: undefined,
    configObject: {
      projectFolder: root,
      mainEntryPointFilePath: join(root, types),
      newlineKind: 'lf',
      compiler: { tsconfigFilePath: join(root, 'tsconfig.json') },
      apiReport: {
        enabled: true,
        reportFileName: name,
        reportFolder,
        reportTempFolder: join(root, 'target/api'),
        includeForgottenExports: true,
      },
      messages: { extractorMessageReporting: SILENT, tsdocMessageReporting: SILENT },
    },
  });
  return Extractor.invoke(config, { localBuild: values.update }).succeeded;
}

/** @type {{ exports: Record<string, { types?: string }> }} */
const { exports } = JSON.parse(readFileSync(packageJsonFullPath, 'utf8'));
mkdirSync(reportFolder, { recursive: true });
const stale = Object.entries(exports).filter(
  ([path, { types }]) =>
    types?.endsWith('/index.d.ts') && !report(path.replace('.', 'clatter').replace('/', '-'), types),
);
if (stale.length > 0) {
  fail('the public API differs from its report. If that is meant, and breaks no released program, run `npm run api`.');
}
