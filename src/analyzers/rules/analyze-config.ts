import { readProposed } from '../../config/load.js';
import { type Change, type ChangedFile, diffLines, pathBefore, pathsOnBothSides } from '../../core/change.js';
import type { Analysis, Row } from '../../core/ledger.js';
import { codeSpan } from '../../core/plain-text.js';
import { redact } from '../../secrets/redact.js';
import type { AnalyzerInput } from '../input.js';
import { invalidConfig } from './invalid-config.js';
import { findingOf } from './rule.js';

/** The config is checked even where it is skipped, since a broken one stops every later review. */
export async function analyzeConfig({ change, settings, isOff }: AnalyzerInput): Promise<Analysis> {
  const check = invalidConfig.id;
  const watched = new Set(settings.paths);
  const edited = change.files.filter((file) => pathsOnBothSides(file).some((path) => watched.has(path)));
  const rows = edited.map(({ path }): Row => ({ path, check, result: isOff(check, path) ? 'off' : 'ran' }));
  if (settings.repairing) {
    const gap = { cause: 'unreadable', reason: 'invalid on the base', advice: settings.repairing.why } as const;
    rows.push({ path: settings.repairing.path, check: 'settings', result: 'missed', gap });
  }
  const after = change.after ?? { read: (paths: readonly string[]) => rebuiltTexts(paths, change) };
  const read = (paths: readonly string[]) => readProposed(paths, change.trusted, { files: change.files, after });
  const fault = edited.length > 0 ? await settings.faultWith?.(read) : undefined;
  const file = change.files.find(({ path }) => path === fault?.file) ?? edited[0];
  if (!fault || !file) return { findings: [], rows, notes: [] };

  const side = file.status === 'deleted' ? 'LEFT' : 'RIGHT';
  const distance = (line: number) => Math.abs(line - fault.line);
  const shown = diffLines(file).flatMap((line) => (side === 'LEFT' ? line.oldLine : line.newLine) ?? []);
  const [line = 1] = shown.sort((a, b) => distance(a) - distance(b));
  const detail =
    file.path === fault.file ? `Line ${fault.line}, column ${fault.column}: ${fault.reason}` : fault.message;
  const finding = findingOf(invalidConfig, file.path, line, `${codeSpan(await redact(detail))}.`);
  return { findings: [{ ...finding, side }], rows, notes: [] };
}

/** A diff file has no head, so its hunks are laid over the trusted copy, if that is the file on either side of them. */
async function rebuiltTexts(paths: readonly string[], { files, trusted }: Change): Promise<Map<string, string>> {
  const present = files.filter(({ path, status }) => paths.includes(path) && status !== 'deleted');
  const copies = await trusted.read(present.map(pathBefore));
  return new Map(
    present.map((file) => [file.path, rebuilt(file, file.status === 'added' ? '' : copies.get(pathBefore(file)))]),
  );
}

/** Empty, and so without a fault, where the text cannot be known. */
function rebuilt(file: ChangedFile, copy?: string): string {
  if (copy === undefined) return '';
  const existing = copy.split(/\r?\n/);
  const lines = diffLines(file);
  const agrees = (side: 'oldLine' | 'newLine') =>
    lines.every((line) => line[side] === undefined || existing[line[side] - 1] === line.text);
  if (!agrees('oldLine')) return agrees('newLine') ? copy : '';
  const removed = new Set(lines.filter((line) => line.kind === 'del').map((line) => line.oldLine));
  const result = existing.filter((_, index) => !removed.has(index + 1));
  for (const { kind, newLine = 1, text } of lines) if (kind === 'add') result.splice(newLine - 1, 0, text);
  return result.join('\n');
}
