import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { configSchema } from '../../src/config/schema.js';
import type { IsShown } from '../../src/core/context.js';
import { openChange, previewChange } from '../../src/index.js';
import { folderOf } from '../repositories.js';

/** A change that shipped a regression. Any one of its places decides the bug. */
const caseSchema = z.object({
  repo: z.string(),
  commit: z.string(),
  places: z.array(z.object({ path: z.string(), line: z.int() })).default([]),
});
export type Case = z.infer<typeof caseSchema>;

export function readCases(path: string): Case[] {
  const lines = readFileSync(path, 'utf8').trim().split('\n');
  return lines.map((line) => caseSchema.parse(JSON.parse(line)));
}

/** What `work` gives for each case. One whose clone lacks a file is left out, with a line that says so. */
export async function mapCases<Result>(cases: readonly Case[], work: (each: Case) => Promise<Result>) {
  const results: Result[] = [];
  for (const each of cases) {
    try {
      results.push(await work(each));
    } catch (error) {
      if (!(error instanceof Error && /^The git object \w+ is missing/.test(error.message))) throw error;
      console.log(`Left out ${each.repo} ${each.commit.slice(0, 8)}, whose clone lacks a file.`);
    }
  }
  return results;
}

/** A case's change, which the caller must close, and its prompt. `clones` holds repositories named OWNER+NAME. */
export async function openCase({ repo, commit }: Case, mode: string, clones?: string) {
  const env = { PATH: process.env.PATH };
  const config = configSchema.parse({ review: { mode }, index: { policy: 'none' } });
  const cwd = folderOf(clones ? join(clones, repo.replace('/', '+')) : `https://github.com/${repo}`);
  const change = await openChange({ cwd, env, base: `${commit}^`, head: commit });
  try {
    const settings = { config, paths: ['.ai-review.yml'] };
    const prompt = await previewChange(change, { cwd, access: { env }, config: settings });
    return { change, config, prompt, ...readPrompt(prompt) };
  } catch (error) {
    await change.close();
    throw error;
  }
}

/** A prompt's sections of code, and which lines they show. */
export function readPrompt(prompt: string) {
  const sections = prompt.split(/^### /m).slice(1);
  const shown = sections.map((section) => ({ section, numbers: numbersIn(section) }));
  const isShown: IsShown = (path, line) =>
    shown.some(({ section, numbers }) => numbers.has(line) && section.startsWith(`${path} (`));
  return { sections, isShown };
}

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
