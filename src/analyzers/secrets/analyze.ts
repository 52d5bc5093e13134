import { type ChangedFile, diffLines, removals } from '../../core/change.js';
import type { Finding } from '../../core/finding.js';
import type { Analysis } from '../../core/ledger.js';
import { fingerprintOf } from '../../core/text.js';
import { REDACTED, redactFile } from '../../secrets/redact.js';
import type { AnalyzerInput } from '../input.js';
import { scanSecrets, secret } from '../rules/secret.js';

/** Looks for credentials in every text file, skipped ones included. */
export async function analyzeSecrets({ change, isOff }: AnalyzerInput): Promise<Analysis> {
  const texts = change.files.filter((file) => file.kind === 'text');
  const additions = texts.filter((file) => file.added > 0);
  const found = await scanSecrets(additions);
  const undone = found.length > 0 ? removals(texts) : [];
  const removed = await withFingerprints(await scanSecrets(undone), undone);
  return {
    findings: removed.length > 0 ? await withFingerprints(found, additions) : found,
    removed,
    rows: texts.map(({ path }) => ({ path, check: secret.id, result: isOff(secret.id, path) ? 'off' : 'ran' })),
    notes: [],
  };
}

/** A secret is identified by its value, whatever name it is given. */
async function withFingerprints(findings: readonly Finding[], files: readonly ChangedFile[]): Promise<Finding[]> {
  const paths = new Set(findings.map((finding) => finding.path));
  const hidden = new Map<string, Map<number | undefined, string>>();
  for (const file of files) if (paths.has(file.path)) hidden.set(file.path, await hiddenText(file));
  return findings.map((finding) => {
    const { path, line, endLine } = finding;
    const value = Array.from({ length: endLine - line + 1 }, (_, at) => hidden.get(path)?.get(line + at) ?? '').join(
      '',
    );
    return value === '' ? finding : { ...finding, traits: { fingerprint: fingerprintOf(value) } };
  });
}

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
