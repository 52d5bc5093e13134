import { readFiles } from '../../analyzers/rules/passages.js';
import type { Change, ChangedFile } from '../../core/change.js';
import type { Finding } from '../../core/finding.js';
import { terminalSafe, withoutSignals } from '../../core/plain-text.js';
import { redactor, secretValues } from '../../secrets/redact.js';
import { FixChecker, type FixGrounds } from './check.js';

const MAX_FIX_LENGTH = 4000;
/** Each check reads the whole file, and a pull request has room for few comments. */
const MAX_SUGGESTIONS = 100;

/** Takes away a rule's fix that would show a secret and, if the config asks, marks those that are safe to commit. */
export async function prepareFixes(findings: readonly Finding[], change: Change, grounds: FixGrounds) {
  const shown = await withoutSecretFixes(findings, change, grounds.knownSecrets);
  return grounds.settings.config.suggestions ? markCommittable(shown, change, grounds) : shown;
}

/** A model writes its fix from redacted code, but a rule makes its own from the line as it is. */
async function withoutSecretFixes(findings: readonly Finding[], change: Change, knownSecrets: readonly string[]) {
  if (!findings.some(({ source, fix }) => source === 'rule' && fix)) return [...findings];
  const redact = redactor([...knownSecrets, ...(await secretValues(change.files))]);
  const safe: Finding[] = [];
  for (const finding of findings) {
    const { fix, ...rest } = finding;
    safe.push(finding.source === 'rule' && fix && (await redact(fix, finding.path)) !== fix ? rest : finding);
  }
  return safe;
}

async function markCommittable(findings: readonly Finding[], change: Change, grounds: FixGrounds): Promise<Finding[]> {
  const candidates = findings
    .filter(({ fix, side }) => fix !== undefined && side === 'RIGHT')
    .slice(0, MAX_SUGGESTIONS);
  const files = change.files.filter((file) => candidates.some(({ path }) => path === file.path));
  const marked = new Map<Finding, Finding>();
  for (const [index, { path, passages }] of (await readFiles(files, change.after)).entries()) {
    const text = passages.find(({ isWholeFile }) => isWholeFile)?.text;
    if (text === undefined) continue;
    const lines = text.split('\n');
    const checker = new FixChecker(path, lines, grounds);
    for (const finding of candidates.filter((each) => each.path === path && isInOneHunk(each, files[index]))) {
      const edit = await checker.fit(finding);
      if (typeof edit === 'string') continue;
      const fix = edit.lines.join('\n');
      // The host writes a suggestion in UTF-8, and a file with this character is in some other encoding.
      const breaksEncoding =
        text.includes('\ufffd') && /\P{ASCII}/u.test(fix + lines.slice(edit.line - 1, edit.endLine).join(''));
      if (breaksEncoding || !canBePostedVerbatim(fix) || (await checker.whyHarmful([edit]))) continue;
      marked.set(finding, { ...finding, fix, committable: true });
    }
  }
  return findings.map((finding) => marked.get(finding) ?? finding);
}

/** A suggestion is committed byte for byte, so it cannot be made inert: it has to be so already. */
function canBePostedVerbatim(fix: string): boolean {
  return fix.length <= MAX_FIX_LENGTH && !fix.includes('```') && withoutSignals(terminalSafe(fix)) === fix;
}

function isInOneHunk({ line, endLine }: Finding, file?: ChangedFile): boolean {
  const hunks = file?.hunks ?? [];
  return hunks.some(({ lines }) => [line, endLine].every((end) => lines.some(({ newLine }) => newLine === end)));
}
