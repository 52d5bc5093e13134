import { groupBy } from '../core/collections.js';
import { isSecret } from '../core/finding.js';
import { terminalSafe } from '../core/plain-text.js';
import type { Report } from '../core/report.js';
import { truncate } from '../core/text.js';
import { dismissCommand } from './finding.js';

/** The runner cuts a message at 4,096 characters, and the command at its end must survive. */
const MAX_TEXT_LENGTH = 3500;

/** The open findings, as plain text for a check run or the step's log. */
export function annotationsOf(report: Pick<Report, 'findings'>) {
  return report.findings
    .filter((finding) => finding.status === 'open')
    .map((finding) => {
      const { path, line, endLine, blocking, severity } = finding;
      const text = [finding.title, finding.body, finding.failure && `Failure: ${finding.failure}`]
        .filter(Boolean)
        .join('\n\n');
      const lead = isSecret(finding) ? 'If it is no secret' : 'If this is wrong';
      const wayOut = blocking
        ? `\n\n${lead}, somebody with write access can comment: ${dismissCommand(finding.id)}`
        : '';
      return {
        path,
        // Removed code has no line at the head.
        ...(finding.side === 'RIGHT' ? { line, endLine } : { line: 1, endLine: 1 }),
        level: blocking ? ('failure' as const) : severity === 'minor' ? ('warning' as const) : ('notice' as const),
        title: terminalSafe(`${severity}: ${finding.rule} [${finding.id}]`),
        message: `${truncate(terminalSafe(text), MAX_TEXT_LENGTH)}${wayOut}`,
      };
    });
}

type Level = ReturnType<typeof annotationsOf>[number]['level'];

/** As many of each level as there is room for: in the report's order, but one of each rule and file before any repeat. */
export function chooseAnnotations({ findings }: Report, room: Record<Level, number>) {
  const open = findings.filter(({ status }) => status === 'open');
  const places = groupBy(open, ({ rule, path, source, id }) => (source === 'model' ? id : `${rule} ${path}`));
  const turns = new Map(
    [...places.values()].flatMap((group) => group.map((finding, turn) => [finding, turn] as const)),
  );
  const ordered = open.toSorted((a, b) => (turns.get(a) ?? 0) - (turns.get(b) ?? 0));
  const byLevel = groupBy(annotationsOf({ findings: ordered }), ({ level }) => level);
  const shown = [...byLevel].flatMap(([level, all]) => all.slice(0, Math.max(0, room[level])));
  return { shown, left: open.length - shown.length };
}
