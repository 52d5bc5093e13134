// npm run bench:context -- CASES.jsonl [FOLDER]
// How often the prompt holds the code that decides a real regression, and what the prompt costs. A case is
// { repo, commit, places }; any one of its places counts. FOLDER may hold clones named OWNER+NAME.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { configSchema } from '../../src/config/schema.js';
import { openChange, previewChange } from '../../src/index.js';
import { likelyTokens } from '../../src/llm/budget.js';
import { folderOf } from '../repositories.js';

const caseSchema = z.object({
  repo: z.string(),
  commit: z.string(),
  places: z.array(z.object({ path: z.string(), line: z.int() })).default([]),
});
const [casesPath, clones] = process.argv.slice(2);
if (!casesPath) throw new Error('Give a file of cases, such as bench/index/deciding-code.jsonl.');
const cases = readFileSync(casesPath, 'utf8').trim().split('\n');
const env = { PATH: process.env.PATH };
const mode = process.env.MODE ?? 'context';
const config = {
  config: configSchema.parse({ review: { mode }, index: { policy: 'none' } }),
  paths: ['.ai-review.yml'],
};

/** The head's lines that a section shows. Where a number is left out, it counts on from the last. */
function numbersIn(section: string): Set<number> {
  const numbers = new Set<number>();
  let last = Number.NaN;
  for (const line of section.split('\n').slice(1)) {
    const [, number, sign] = /^(\d*)([ +-]|$)/.exec(line) ?? [];
    if (sign === '-') continue;
    last = sign === undefined ? Number.NaN : number ? Number(number) : last + 1;
    numbers.add(last);
  }
  return numbers;
}

const results: { tokens: number; excerptTokens: number; isShown?: boolean }[] = [];
for (const { repo, commit, places } of cases.map((line) => caseSchema.parse(JSON.parse(line)))) {
  const cwd = folderOf(clones ? join(clones, repo.replace('/', '+')) : `https://github.com/${repo}`);
  const change = await openChange({ cwd, env, base: `${commit}^`, head: commit });
  const prompt = await previewChange(change, { cwd, access: { env }, config }).finally(change.close);
  const sections = prompt.split(/^### /m).slice(1);
  const shows = ({ path, line }: (typeof places)[number]) =>
    sections.some((section) => section.startsWith(`${path} (`) && numbersIn(section).has(line));
  const excerpts = sections.filter((section) => !/^.* \((?:modified|added|deleted|renamed)/.test(section));
  const [tokens = 0, excerptTokens = 0] = [prompt, excerpts.join('')].map((text) =>
    likelyTokens(Buffer.byteLength(text)),
  );
  const isShown = places.length > 0 ? places.some(shows) : undefined;
  results.push({ tokens, excerptTokens, isShown });
  console.error(repo, commit.slice(0, 8), tokens, excerptTokens, isShown ?? '');
}

const needing = results.filter(({ isShown }) => isShown !== undefined);
const mean = (key: 'tokens' | 'excerptTokens') =>
  Math.round(results.reduce((sum, each) => sum + each[key], 0) / results.length);
console.log(
  `The deciding code is shown for ${needing.filter(({ isShown }) => isShown).length} of ${needing.length} changes.`,
);
console.log(
  `A prompt has ${mean('tokens')} tokens, ${mean('excerptTokens')} of them excerpts, on average over ${results.length}.`,
);
