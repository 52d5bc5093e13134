import type { Report, ReportedFinding } from '../../core/report.js';
import { digest } from '../../core/text.js';
import { renderSummary } from '../../render/summary.js';
import type { State } from '../../review/state.js';
import { fitState, fits } from '../state/fit.js';
import { MAX_TEXT_LENGTH, type Payload, withMarker } from '../state/markers.js';
import { storeText } from '../state/texts.js';
import { type PublishInput, publishedReport, viewOf } from './input.js';
import { codeOf } from './threads.js';

/** More texts than this would not fit in the marker anyway. */
const MAX_STORED_TEXTS = 200;

/** Without an id, the summary is still to be created. */
export interface SummaryWrite {
  id?: number;
  body: string;
}

interface Elsewhere {
  /** The findings that have a thread. */
  inline: ReadonlySet<string>;
  /** The findings whose thread could not be posted. */
  unposted: string[];
  followsReview: boolean;
}

/** Undefined when the summary says it all already. */
export function planSummary(
  input: PublishInput,
  { inline, unposted, followsReview }: Elsewhere,
): SummaryWrite | undefined {
  const { own, pullRequest, instance } = input;
  const report = publishedReport(input);
  const view = viewOf(input, inline);
  const findings = input.state.findings.map((record) =>
    inline.has(record.id) ? { ...record, body: undefined } : record,
  );
  const state = fitState({ ...input.state, findings, head: pullRequest.headSha, revision: input.state.revision + 1 });
  const shown = substanceOf(report, { ...input.state, head: state.head }, unposted);
  if (shown === own.state.shown && !followsReview && own.summaries.length === 1) return undefined;

  const stored = { ...state, shown, total: view.total, unposted: unposted.length > 0 ? unposted : undefined };
  const withTexts = (listed: readonly ReportedFinding[], text: string, showsFixes = false): Payload<'summary'> => {
    const entries = listed.map((finding) => {
      const kept = storeText(finding, codeOf(finding, input.files), text);
      return [finding.id, showsFixes ? { ...kept, fix: finding.fix } : kept];
    });
    return { ...stored, texts: entries.length > 0 ? Object.fromEntries(entries) : undefined };
  };
  // Rules and imported tools give their texts again on every run, and a model does not.
  let listed = report.findings
    .filter(({ id, source }) => source === 'model' && !inline.has(id))
    .slice(0, MAX_STORED_TEXTS);
  // They are chosen as if every fix were shown, since what is shown depends on the room that they leave.
  while (listed.length > 0 && !fits(withTexts(listed, '', true)))
    listed = listed.slice(0, Math.floor(listed.length / 2));
  const room = MAX_TEXT_LENGTH - withMarker('summary', instance, '', withTexts(listed, '', true)).length;
  const text = renderSummary(report, view, room);
  const body = withMarker('summary', instance, text, withTexts(listed, text));
  const fitting = body.length <= MAX_TEXT_LENGTH ? body : withMarker('summary', instance, text, withTexts(listed, ''));
  return { id: own.summaries[0]?.id, body: fitting };
}

/**
 * A digest of what is worth a write. The head is no part of it, so an amend writes nothing, except where coverage is
 * incomplete: an override holds for the head that the summary names.
 */
function substanceOf(report: Report, state: State, unposted: string[]): string {
  const { decision, coverage, gaps, withheld, override, silenced, muted, checks, files } = report;
  const findings = report.findings.map(({ id, status, severity, path, line }) => [id, status, severity, path, line]);
  const records = state.findings.map((record) => [
    record.id,
    record.anchor,
    record.scope,
    record.resolvedBeforeRelapse,
  ]);
  return digest([
    [decision, coverage, gaps, withheld, override, silenced, muted, checks, files, findings],
    [records.sort(), state.verdicts, state.spent, Object.keys(state.commands).sort()],
    coverage === 'complete' ? null : state.head,
    ...unposted,
  ]);
}
