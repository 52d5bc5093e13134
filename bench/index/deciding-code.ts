// npm run bench:context -- CASES.jsonl [FOLDER]
// How often the prompt holds the code that decides a real regression, and what the prompt costs. A case is
// { repo, commit, places }; any one of its places counts. FOLDER may hold clones named OWNER+NAME.
import { likelyTokens } from '../../src/llm/budget.js';
import { mapCases, openCase, readCases } from './cases.js';

const [casesPath, clones] = process.argv.slice(2);
if (!casesPath) throw new Error('Give a file of cases, such as bench/index/deciding-code.jsonl.');

const results = await mapCases(readCases(casesPath), async (each) => {
  const { repo, commit, places } = each;
  const { change, prompt, sections, isShown: shows } = await openCase(each, process.env.MODE ?? 'context', clones);
  await change.close();
  const excerpts = sections.filter((section) => !/^.* \((?:modified|added|deleted|renamed)/.test(section));
  const [tokens = 0, excerptTokens = 0] = [prompt, excerpts.join('')].map((text) =>
    likelyTokens(Buffer.byteLength(text)),
  );
  const isShown = places.length > 0 ? places.some(({ path, line }) => shows(path, line)) : undefined;
  console.error(repo, commit.slice(0, 8), tokens, excerptTokens, isShown ?? '');
  return { tokens, excerptTokens, isShown };
});

const needing = results.filter(({ isShown }) => isShown !== undefined);
const mean = (key: 'tokens' | 'excerptTokens') =>
  Math.round(results.reduce((sum, each) => sum + each[key], 0) / results.length);
console.log(
  `The deciding code is shown for ${needing.filter(({ isShown }) => isShown).length} of ${needing.length} changes.`,
);
console.log(
  `A prompt has ${mean('tokens')} tokens, ${mean('excerptTokens')} of them excerpts, on average over ${results.length}.`,
);
