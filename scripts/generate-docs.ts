// Writes the files that are derived from the source. With --check, writes nothing and fails if one is stale.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { renderRulesPage } from '../src/analyzers/rules/catalogue.js';
import { commandsWorkflow, DEFAULT_ACTION, reviewWorkflow, schemaLine } from '../src/apps/init/templates.js';
import { configurationPage } from './configuration-page.js';
import { editorSchema } from './json-schema.js';

const locate = (path: string) => new URL(`../${path}`, import.meta.url);
const read = (path: string) => (existsSync(locate(path)) ? readFileSync(locate(path), 'utf8') : '');

/** Examples that are otherwise written by hand still name the Action as `init` does. */
function withActionName(path: string): [string, string] {
  const text = read(path)
    .replace(/(?<=uses: )\S+\/ai-review@\S+/g, DEFAULT_ACTION)
    .replace(/^# yaml-language-server.*/, () => schemaLine(DEFAULT_ACTION));
  return [path, text];
}

const examples = readdirSync(locate('examples/workflows')).map((name) => `examples/workflows/${name}`);
const options = { action: DEFAULT_ACTION, logOnly: false };
const files = new Map([
  ...[...examples, '.ai-review.yml.example'].map(withActionName),
  ['examples/workflows/review.yml', reviewWorkflow(options)],
  ['examples/workflows/commands.yml', commandsWorkflow(options)],
  ['ai-review.schema.json', `${JSON.stringify(editorSchema(), null, 2)}\n`],
  ['docs/configuration.md', configurationPage()],
  ['docs/rules.md', renderRulesPage()],
]);

const stale = [...files].filter(([path, text]) => read(path) !== text);
if (!process.argv.includes('--check')) {
  for (const [path, text] of stale) writeFileSync(locate(path), text);
} else if (stale.length > 0) {
  console.error(`Out of date: ${stale.map(([path]) => path).join(', ')}. Run: npm run docs`);
  process.exitCode = 1;
}
