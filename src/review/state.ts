import type * as z from 'zod';
import { blocks } from '../core/finding.js';
import type { assessmentSchema, recordSchema, spendingSchema, stateSchema } from './state-schema.js';

// Only a run that reads a stored state loads the schemas.
export type FindingRecord = z.output<typeof recordSchema>;
export type Assessment = z.output<typeof assessmentSchema>;
export type Spending = z.output<typeof spendingSchema>;
export type State = z.output<typeof stateSchema>;

export function emptyState(): State {
  return { revision: 0, findings: [], verdicts: [], spent: { tokens: 0, dollars: 0 }, commands: {} };
}

export function isBlocking(record: Pick<FindingRecord, 'status' | 'severity'>): boolean {
  return record.status === 'open' && blocks(record.severity);
}
