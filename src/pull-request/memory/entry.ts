import * as z from 'zod';

export const memoryEntry = z.object({
  /** Names the event, so that recording it twice changes nothing. */
  key: z.string(),
  pullRequest: z.int(),
  kind: z.enum(['dismissed', 'accepted', 'learned']),
  rule: z.string().optional(),
  source: z.enum(['rule', 'model', 'sarif']).optional(),
  note: z.string(),
  by: z.string(),
});

export type MemoryEntry = z.output<typeof memoryEntry>;
