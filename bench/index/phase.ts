import { openLocalChange } from '../../src/change/local.js';
import { openRevision } from '../../src/change/revision.js';
import { configSchema } from '../../src/config/schema.js';
import type { Tool } from '../../src/core/context.js';
import { SyntaxParser } from '../../src/languages/parser.js';
import { refreshIndex } from '../../src/repo/refresh.js';
import { openContext } from '../../src/review/context.js';
import { env } from '../breakage/workspace.js';

/** Rare and very common words, and long files. */
const CALLS: Record<string, object[]> = {
  read_file: [{ path: 'webpack/lib/Compilation.js' }, { path: 'django/django/db/models/query.py', start: 2000 }],
  search_symbols: ['arrRemove', 'QuerySet.filter', 'get', 'e', 'parse options'].map((query) => ({ query })),
  find_callers: ['arrRemove', 'self', 'i', 'return', 'DEFAULT_AUTO_FIELD', 'order.paid'].map((symbol) => ({ symbol })),
  semantic_search: [
    'retry a failed request with a delay',
    'where the csrf token is validated',
    'the function returns a value',
  ].map((query) => ({ query, k: 10 })),
};

class CountingParser extends SyntaxParser {
  parsed = 0;

  override withTree: SyntaxParser['withTree'] = (...args) => {
    this.parsed++;
    return super.withTree(...args);
  };
}

const [name, cwd = '', cacheDir = ''] = process.argv.slice(2);
const config = configSchema.parse({ review: { mode: name === 'deep' ? 'deep' : 'context' } });
const parser = new CountingParser();
const [started, cpuBefore] = [performance.now(), process.cpuUsage()];
let tools: Tool[] = [];

if (name === 'index') {
  const { tree, commit, close } = await openRevision({ cwd, env, revision: 'HEAD' });
  await refreshIndex({ tree, commit, config, parser, cacheDir });
  await close();
} else {
  const change = await openLocalChange({ cwd, env, base: 'HEAD~1', head: 'HEAD' });
  const codeContext = await (
    await openContext({ change, reviewed: change.files, config, parser, cacheDir })
  ).forModel();
  if (codeContext.breakage.length === 0) throw new Error('The changed signature was not noticed');
  await codeContext.excerptsFor(change.files.map(({ path }) => path));
  tools = codeContext.tools;
  await change.close();
}

const { user, system } = process.cpuUsage(cpuBefore);
const [seconds, cpu] = [(performance.now() - started) / 1e3, (user + system) / 1e6].map((value) => value.toFixed(2));
const peak = Math.round(process.resourceUsage().maxRSS / 1024);
console.log(`${seconds} s, ${cpu} s of CPU, ${peak} MB, ${parser.parsed} parses`);

for (const tool of tools) {
  const times = [];
  for (const input of CALLS[tool.name] ?? []) {
    const start = performance.now();
    const { text, isError } = await tool.run(input);
    if (isError) throw new Error(text);
    times.push(Math.round(performance.now() - start));
  }
  console.log(`  ${tool.name}: ${times.join(', ')} ms`);
}
