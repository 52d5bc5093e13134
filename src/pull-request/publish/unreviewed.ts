import type { Usage } from '../../core/report.js';
import type { CodeHost } from '../../hosts/host.js';
import { emptyState } from '../../review/state.js';
import type { PullRequestSnapshot } from '../snapshot.js';
import { visibleText, withMarker } from '../state/markers.js';
import { addSpending } from '../state/own-posts.js';
import { writeSummary } from './apply.js';
import { spendingOf } from './input.js';

const PLACEHOLDER =
  '### ⏳ Not reviewed yet\n\nA newer commit arrived during the review. Its own run will post the result here.';

/** A run that a push has overtaken publishes no result, but what it spent still counts against the caps. */
export async function recordSpending(
  host: CodeHost,
  { pullRequest, own }: Pick<PullRequestSnapshot, 'pullRequest' | 'own'>,
  instance: string,
  usage: Usage,
): Promise<void> {
  const spending = spendingOf(usage);
  if (spending.tokens === 0) return;
  const { post, payload = emptyState() } = own.stored ?? {};
  const counted = { spent: addSpending(own.state.spent, spending), total: addSpending(own.total, spending) };
  const text = post ? visibleText(post.body) : PLACEHOLDER;
  const body = withMarker('summary', instance, text, { ...payload, ...counted, shown: undefined });
  await writeSummary(host, pullRequest.number, { id: (post ?? own.summaries[0])?.id, body });
}
