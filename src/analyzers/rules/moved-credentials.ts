import { type ChangedFile, diffLines } from '../../core/change.js';
import type { Finding } from '../../core/finding.js';
import { REDACTED, redactFile } from '../../secrets/redact.js';
import { findMoves, removals, unformatted } from './moved.js';
import { scanSecrets } from './secret.js';

/** For each new line of a file, the part that redaction hides. */
async function hiddenText(file: ChangedFile): Promise<Map<number | undefined, string>> {
  const masked = diffLines(await redactFile(file));
  return new Map(
    diffLines(file).map(({ newLine, text }, index) => {
      const shown = masked[index]?.text.split(REDACTED) ?? [];
      const hidden = shown.length > 1 ? text.slice(shown[0]?.length, text.length - (shown.at(-1)?.length ?? 0)) : '';
      return [newLine, hidden];
    }),
  );
}

async function withValues(findings: readonly Finding[], files: readonly ChangedFile[]) {
  const paths = new Set(findings.map((finding) => finding.path));
  const hidden = new Map<string, Map<number | undefined, string>>();
  for (const file of files) if (paths.has(file.path)) hidden.set(file.path, await hiddenText(file));
  return findings
    .map((finding) => {
      const { path, line, endLine } = finding;
      const pieces = Array.from({ length: endLine - line + 1 }, (_, at) => hidden.get(path)?.get(line + at) ?? '');
      return { finding, path, value: unformatted(pieces.join('')) };
    })
    .filter(({ value }) => value !== '');
}

/** The secret findings whose value the change also removes somewhere. */
export async function findMovedSecrets(findings: readonly Finding[], files: readonly ChangedFile[]) {
  const removed = findings.length > 0 ? removals(files) : [];
  const departures = await withValues(await scanSecrets(removed), removed);
  const arrivals = departures.length > 0 ? await withValues(findings, files) : [];
  const moves = findMoves(arrivals, departures, ({ value }) => value);
  return new Set([...moves].map(({ finding }) => finding));
}
