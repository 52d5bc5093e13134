import { openLocalChange } from '../../src/change/local.js';
import { selectFiles } from '../../src/change/select/select.js';
import { SyntaxParser } from '../../src/languages/parser.js';
import { openContext } from '../../src/review/context.js';
import { makeConfig } from '../support/builders.js';
import { changeBetween } from '../support/change.js';
import { cleanEnv, createRepository, type Files, temporaryFolder } from '../support/repository.js';

export const parser = new SyntaxParser();

/** A real repository with two commits, and the change between them. */
export async function commitChange(base: Files, edits: Files) {
  const repository = createRepository(base);
  repository.commit(edits);
  const change = await openLocalChange({ cwd: repository.dir, env: cleanEnv, base: 'HEAD~1', head: 'HEAD' });
  return { repository, change };
}

export async function contextOf(change, { mode = 'context', settings = {}, ...options } = {}) {
  const config = makeConfig({ review: { mode }, ...settings });
  const { reviewed } = await selectFiles(change, config, { trustNewHeaders: true });
  const files = reviewed.map(({ file }) => file);
  const cacheDir = temporaryFolder();
  const context = await openContext({ change, reviewed: files, config, parser, cacheDir, ...options });
  const codeContext = await context.forModel(options.embed);
  return {
    ...codeContext,
    rows: context.breakage.rows,
    notes: context.notes,
    context,
    excerpts: () => codeContext.excerptsFor(files.map(({ path }) => path)),
  };
}

export async function contextBetween(base: Files, edits: Files, options = {}) {
  return contextOf(await changeBetween(base, edits), options);
}

/** Each finding as `severity rule path:line → broken places`. */
export async function breakage(base: Files, edits: Files) {
  const found = (await contextBetween(base, edits)).breakage;
  return found.map(({ severity, rule, path, line, evidence = [] }) => {
    const places = evidence.map((place) => `${place.path}:${place.line}`);
    return `${severity} ${rule} ${path}:${line} → ${places.sort().join(' ')}`;
  });
}

/** A tree that notes each batch of paths that is read from it. */
export function recording(tree) {
  const reads: string[][] = [];
  const read = (paths, maxBytes) => {
    reads.push([...paths]);
    return tree.read(paths, maxBytes);
  };
  return { reads, tree: { list: () => tree.list(), read } };
}

/** A parser that notes each text that it is given. */
export function countingParser() {
  const texts: string[] = [];
  const withTree = (grammar, text, use) => {
    texts.push(text);
    return parser.withTree(grammar, text, use);
  };
  return { texts, parser: { withTree } };
}

/** Calls deep mode's tools by name. An error result starts with `error: `. */
export function callerOf({ tools }) {
  return async (name: string, input: unknown, room?: number) => {
    const { text, isError } = await tools.find((tool) => tool.name === name).run(input, room);
    return isError ? `error: ${text}` : text;
  };
}

export async function toolsOver(files: Files, options = {}) {
  return callerOf(await contextBetween(files, { 'touched.txt': 'A change.\n' }, { mode: 'deep', ...options }));
}

export const repeated = (amount: number, line: (index: number) => string) =>
  Array.from({ length: amount }, (_, index) => `${line(index)}\n`).join('');

export const manyFiles = (amount: number, file: (index: number) => [string, string]) =>
  Object.fromEntries(Array.from({ length: amount }, (_, index) => file(index)));
