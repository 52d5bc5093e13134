import { stat } from 'node:fs/promises';
import { dirname, posix, resolve } from 'node:path';
import * as z from 'zod';
import { openLocalChange } from '../../change/local.js';
import { readSettings } from '../../config/parse.js';
import { type ChangedFile, diffLines, lineNumberOn } from '../../core/change.js';
import { UserError } from '../../core/errors.js';
import type { Environment } from '../../core/fetch.js';
import { readNamedFile } from '../../core/files.js';
import { decodeText } from '../../core/text.js';
import type { CaseSet, EvalCase, ExpectedLines } from './case.js';

const text = z.string().min(1);

const expectedFinding = z
  .strictObject({
    path: text,
    line: z.int().positive(),
    endLine: z.int().positive().optional(),
    side: z.enum(['RIGHT', 'LEFT']).default('RIGHT'),
  })
  .refine(({ line, endLine = line }) => endLine >= line, 'ends before it starts; correct endLine');

const casesSchema = z
  .array(
    z.strictObject({
      name: text.optional(),
      repository: text.default('.'),
      base: text,
      head: text,
      expected: z.array(expectedFinding),
    }),
  )
  .min(1);

/** Reads a YAML or JSON list of labelled changes. Their repositories are folders, relative to the file. */
export async function readLabelledCases(
  name: string,
  { cwd, env }: { cwd: string; env: Environment },
): Promise<CaseSet> {
  const { bytes } = await readNamedFile(cwd, name, 'cases file');
  const cases: EvalCase[] = [];
  for (const [index, listed] of readSettings(decodeText(bytes), name, casesSchema).settings.entries()) {
    const { base, head, expected } = listed;
    const repository = resolve(cwd, dirname(name), listed.repository);
    const evalCase = {
      name: listed.name ?? `${base}..${head}`,
      bugs: expected.map(({ path, side, line, endLine = line }) => [
        { path: posix.normalize(path), side, line, endLine },
      ]),
      open: () => openLocalChange({ cwd: repository, env, base, head }),
    };
    await check(evalCase, repository).catch((error) => {
      throw error instanceof UserError ? new UserError(`${name}, case ${index + 1}: ${error.message}`) : error;
    });
    cases.push(evalCase);
  }
  return { cases, source: name, close: async () => {} };
}

/** Before anything is spent: a mistyped label would otherwise count as every model's miss. */
async function check({ open, bugs }: EvalCase, repository: string): Promise<void> {
  if (!(await stat(repository).catch(() => undefined))?.isDirectory()) {
    throw new UserError('Its repository is not a folder. Clone it, and give the path from this file.');
  }
  const change = await open();
  await change.close();
  if (change.files.length === 0) throw new UserError('The change is empty. Are base and head the wrong way round?');
  const stray = bugs.flat().find((span) => !isInDiff(span, change.files));
  if (stray) {
    throw new UserError(
      `${stray.path}:${stray.line} is not in the diff, so no finding can land on it. Correct the label.`,
    );
  }
}

function isInDiff({ path, side, line, endLine }: ExpectedLines, files: ChangedFile[]): boolean {
  const lines = files.filter((file) => file.path === path).flatMap(diffLines);
  return lines
    .map((diffLine) => lineNumberOn(side, diffLine) ?? 0)
    .some((number) => number >= line && number <= endLine);
}
