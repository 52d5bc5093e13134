import { expect, test } from '@jest/globals';
import { temporaryFolder } from '../support/repository.js';
import { callerOf, contextBetween, manyFiles } from './changes.js';

const FILES = {
  'billing.py': 'def charge(card):\n    return card.debit()\n',
  'login.ts': 'export const verify = (user) => user.session;\n',
  'rates.csv': 'card,2\n',
};
/** One dimension a topic, so that words can be near in meaning without sharing a letter. */
const TOPICS = [/charge|money/, /verify|authentication/];

function embedder(failsAt = Infinity) {
  const calls: string[][] = [];
  const embed = async (texts) => {
    if (calls.push([...texts]) >= failsAt) throw new Error('the service is down');
    return texts.map((text) => TOPICS.map((topic) => (topic.test(text) ? 1 : -0.1)));
  };
  return { embed, paths: () => calls.flat().map((text) => text.split('\n')[0]) };
}

async function open(files, embed, { cacheDir = temporaryFolder(), embeddingModel = 'small', budget = {} } = {}) {
  const settings = { index: { embeddingModel: embeddingModel || undefined }, budget };
  const codeContext = await contextBetween(files, {}, { mode: 'deep', settings, embed, cacheDir });
  const { description } = codeContext.tools.find(({ name }) => name === 'semantic_search');
  const search = (query) => callerOf(codeContext)('semantic_search', { query, k: 1 });
  return { notes: codeContext.notes, description, search };
}

test('with a model, search goes by meaning and says so', async () => {
  const { description, search } = await open(FILES, embedder().embed);
  expect(description).toContain('by embeddings');
  expect(await search('taking money')).toMatch(/^billing\.py:1-2\n/);
  expect(await search('authentication')).toMatch(/^login\.ts:1-1\n/);
});

test('without one, nothing is embedded, and the tool says that it goes by keywords', async () => {
  const { embed, paths } = embedder();
  const { description, search } = await open(FILES, embed, { embeddingModel: '' });
  expect(description).toContain('by keywords');
  expect(await search('money')).toBe('Nothing matches.');
  expect(paths()).toEqual([]);
});

test('vectors are stored, and made again only for changed files or another model', async () => {
  const cacheDir = temporaryFolder();
  const embedded = async (files, embeddingModel) => {
    const { embed, paths } = embedder();
    await open(files, embed, { cacheDir, embeddingModel });
    return paths();
  };
  const edited = { ...FILES, 'login.ts': 'export const verify = () => true;\n' };
  expect(await embedded(FILES, 'small')).toEqual(['billing.py', 'login.ts']);
  expect(await embedded(edited, 'small')).toEqual(['login.ts']);
  expect(await embedded(edited, 'large')).toEqual(['billing.py', 'login.ts']);
});

test('after a failure search goes by keywords, and the next run pays only for the rest', async () => {
  const cacheDir = temporaryFolder();
  const files = manyFiles(130, (index) => [`m${index}.py`, `def charge${index}(): pass\n`]);
  const failed = await open(files, embedder(2).embed, { cacheDir });
  expect(failed.notes).toEqual(['semantic_search ranks by keywords: embedding failed: the service is down']);
  expect(failed.description).toContain('by keywords');
  const { embed, paths } = embedder();
  expect((await open(files, embed, { cacheDir })).notes).toEqual([]);
  expect(paths()).toHaveLength(2);
});

test('a query that cannot be embedded is answered by keywords', async () => {
  const { search } = await open(FILES, embedder(2).embed);
  expect(await search('debit')).toMatch(/^Embedding the query failed.*\n\nbilling\.py:1-2/);
});

test('a review does not spend its budget on embedding a whole repository', async () => {
  const { embed, paths } = embedder();
  const files = { ...FILES, 'guide.md': 'A line of the guide.\n'.repeat(2000) };
  const { notes } = await open(files, embed, { budget: { maxTokensPerPr: 20_000 } });
  expect(notes).toEqual([expect.stringContaining('run ai-review index')]);
  expect(paths()).toEqual([]);
});
