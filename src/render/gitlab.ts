import type { Severity } from '../core/finding.js';
import { terminalSafe } from '../core/plain-text.js';
import type { Report } from '../core/report.js';
import { digest, oneLine } from '../core/text.js';

/** The open findings as a GitLab Code Quality report. */
export function codeQualityReport({ findings, files, gaps }: Report) {
  const issues = findings
    .filter(({ status }) => status === 'open')
    .map(({ id, rule, severity, title, failure, body, path, line, endLine, side }) => {
      // GitLab knows only the files after the change, and shows nothing of an entry but its description.
      const lines = side === 'RIGHT' ? { begin: line, end: endLine } : { begin: 1 };
      return entry(id, rule, severity, [title, failure, body], { path, lines });
    });
  // An empty list must not read as "clean" when part of the change went unchecked.
  const path = (files.find(({ uncovered }) => uncovered) ?? files[0])?.path ?? '.';
  const unchecked = gaps.map((gap) =>
    entry(gap, 'ai-review/coverage', 'info', ['This change was not fully reviewed', gap], {
      path,
      lines: { begin: 1 },
    }),
  );
  return [...issues, ...unchecked];
}

function entry(key: string, check: string, severity: Severity, sentences: (string | undefined)[], location: object) {
  const parts = sentences.flatMap((text) => (text ? oneLine(terminalSafe(text)) : []));
  const description = parts.map((text, index) =>
    index < parts.length - 1 && !/[.!?:]$/.test(text) ? `${text}.` : text,
  );
  return {
    type: 'issue',
    description: description.join(' '),
    check_name: check,
    fingerprint: digest([check, key], 32),
    severity,
    location,
  };
}
