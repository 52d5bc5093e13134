import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as z from 'zod';
import { MODES } from '../../core/context.js';
import { messageOf, UserError } from '../../core/errors.js';
import { SEVERITIES } from '../../core/finding.js';
import { decodeText, parseJson } from '../../core/text.js';

/** Findings are stored rather than scores, so that correcting a label costs no new review. */
const resultSchema = z.object({
  key: z.string(),
  findings: z.array(
    z.object({
      path: z.string(),
      side: z.enum(['RIGHT', 'LEFT']),
      line: z.number(),
      endLine: z.number(),
      rule: z.string(),
      severity: z.enum(SEVERITIES),
      title: z.string(),
    }),
  ),
  modeUsed: z.enum(MODES),
  inputTokens: z.number(),
  outputTokens: z.number(),
  seconds: z.number(),
});

/** One complete review of one change by one contender. */
export type Result = z.output<typeof resultSchema>;

export interface ResultStore {
  get(key: string): Result | undefined;
  add(result: Result): Promise<void>;
}

/** A file with a result on each line, added to as reviews finish. `fresh` ignores what it already holds. */
export async function openResults(path: string, { fresh }: { fresh: boolean }): Promise<ResultStore> {
  const text = await readOrCreate(path).catch((error) => {
    throw new UserError(`Could not keep results in ${path} (${messageOf(error)}). Name another file with --results.`);
  });
  if (text.trim() !== '' && !text.trimStart().startsWith('{"key"')) {
    throw new UserError(`${path} holds something other than results. Name another file with --results.`);
  }
  const results = new Map(
    fresh
      ? []
      : text
          .split('\n')
          .flatMap(readLine)
          .map((result) => [result.key, result]),
  );
  // A run that was killed may have left half a line.
  let separator = text === '' || text.endsWith('\n') ? '' : '\n';
  return {
    get: (key) => results.get(key),
    async add(result) {
      results.set(result.key, result);
      await appendFile(path, `${separator}${JSON.stringify(result)}\n`);
      separator = '';
    },
  };
}

async function readOrCreate(path: string): Promise<string> {
  await mkdir(dirname(path), { recursive: true });
  return decodeText(await readFile(path, { flag: 'a+' }));
}

function readLine(line: string): Result[] {
  const result = resultSchema.safeParse(parseJson(line)).data;
  return result ? [result] : [];
}
