import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';

export const commentSchema = z.object({
  pr: z.string(),
  text: z.string(),
  label: z.boolean(),
  category: z.string().optional(),
});

export const pairSchema = z.object({
  pr: z.string(),
  a: z.object({ text: z.string() }),
  b: z.object({ text: z.string() }),
  same: z.boolean(),
  ambiguous: z.boolean().optional(),
});

export function readRows<Row>(folder: string, name: string, schema: z.ZodType<Row>): Row[] {
  const lines = readFileSync(join(folder, `${name}.jsonl`), 'utf8').split('\n');
  return lines.filter((line) => line.trim()).map((line) => schema.parse(JSON.parse(line)));
}

/** About a third of the pull requests, the same in every file. Tune on the others only. */
export function isHeldOut(pullRequest: string): boolean {
  return createHash('sha256').update(pullRequest).digest().readUInt32BE() % 3 === 0;
}
