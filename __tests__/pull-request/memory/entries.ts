import type { MemoryEntry } from '../../../src/pull-request/memory/entry.js';

export const entry = (pullRequest: number, fields: Partial<MemoryEntry> = {}): MemoryEntry => ({
  key: `key-${pullRequest}`,
  pullRequest,
  kind: 'dismissed',
  rule: 'empty-catch',
  source: 'rule',
  note: '',
  by: 'alice',
  ...fields,
});
