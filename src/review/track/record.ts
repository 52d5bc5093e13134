import { wordingOf } from '../../analyzers/model/same-problem.js';
import { blocks, type Finding, isSecret, SECRET_IN_HISTORY } from '../../core/finding.js';
import { digest, truncate } from '../../core/text.js';
import type { FindingRecord } from '../state.js';
import { type ChangeMap, type CodeMap, codeDigest, type Span } from './code-map.js';
import { withoutSource } from './without-source.js';

const MAX_TITLE_LENGTH = 160;
const MAX_BODY_LENGTH = 600;
const MAX_EVIDENCE = 10;

/** A finding of this run, and the record that it would have if it were new (without an id yet). */
export interface Occurrence {
  finding: Finding;
  record: FindingRecord;
}

/** `evidence` holds the files that findings cite. */
export function occurrenceOf(finding: Finding, change: ChangeMap, evidence: ReadonlyMap<string, string>): Occurrence {
  const { rule, source, severity, path, line, endLine, side } = finding;
  const isInHistory = rule === SECRET_IN_HISTORY;
  const map = isInHistory ? undefined : change.at(path);
  const code = map?.textAt(finding) ?? [];
  const record: FindingRecord = {
    id: '',
    status: 'open',
    rule,
    source,
    severity,
    path,
    line,
    endLine,
    side,
    title: truncate(source === 'rule' ? finding.title : withoutSource(finding.title, code), MAX_TITLE_LENGTH),
    anchor: map?.anchorAt(finding) ?? (isInHistory ? codeDigest(`${path}:${line}`) : ''),
    scope: '',
    openedIn: change.digest,
    fingerprint: identityOf(finding),
  };
  if (source === 'model') {
    const text = [finding.body, finding.failure].filter(Boolean).join('\n\n');
    record.reportedIn = change.digest;
    record.verbatim = map?.verbatimAt(finding);
    record.layout = map?.layoutAt(finding);
    record.onContext = !map?.isChanged(finding) || undefined;
    record.wording = wordingOf(finding);
    record.body = truncate(withoutSource(text, code), MAX_BODY_LENGTH);
    record.evidence = finding.evidence?.slice(0, MAX_EVIDENCE).flatMap((place) => {
      const cited = evidence.get(place.path)?.split('\n')[place.line - 1];
      return cited === undefined ? [] : [{ path: place.path, line: place.line, anchor: codeDigest(cited) }];
    });
  }
  return { finding, record: map ? placedAt(record, map, finding) : record };
}

/** The same code is another risk once a request feeds it. A short digest of a password could be guessed. */
function identityOf(finding: Finding): string | undefined {
  const { fingerprint, isExposed } = finding.traits ?? {};
  if (isSecret(finding)) return undefined;
  return fingerprint && isExposed ? digest([fingerprint, 'exposed'], fingerprint.length) : fingerprint;
}

/** The record, brought up to date with where its code stands. */
export function placedAt(record: FindingRecord, map: CodeMap, span: Span): FindingRecord {
  const { path, oldPath } = map.file;
  const placed = { ...record, path, origin: oldPath, line: span.line, endLine: span.endLine, scope: map.scopeAt(span) };
  // A rule reads every file in every run, so its findings are seldom searched for.
  if (record.source === 'rule') return placed;
  const addedLines = record.status === 'open' && blocks(record.severity) ? map.sketchAround(placed) : undefined;
  return { ...placed, twins: map.find(placed).length, addedLines };
}
