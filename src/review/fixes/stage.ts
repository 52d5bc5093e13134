import type { Change } from '../../core/change.js';
import type { Judged } from '../policy/ignore.js';
import type { FixGrounds } from './check.js';

/** Makes the findings' fixes ready to show. The code for that loads only when there is one. */
export async function withCheckedFixes(judged: Judged, change: Change, grounds: FixGrounds): Promise<Judged> {
  if (judged.kept.every(({ fix }) => fix === undefined)) return judged;
  const { prepareFixes } = await import('./suggestions.js');
  return { ...judged, kept: await prepareFixes(judged.kept, change, grounds) };
}
