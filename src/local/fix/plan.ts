import type { ReportedFinding } from '../../core/report.js';
import { FixChecker, type FixGrounds, type LineEdit, type Refusal } from '../../review/fixes/check.js';
import { FileBytes } from './file-bytes.js';
import { locateQuote, type Quote, quoteFinder } from './locate.js';

export const NO_FIX = 'it comes with no fix';

/** An open finding, and the digests of the code that it is about. */
export interface QuotedFinding {
  finding: ReportedFinding;
  quote: Quote;
}

interface FilePlan {
  /** The file with the fixes that passed. */
  bytes: Buffer;
  /** By id, the findings whose fix is left out. */
  refusals: Map<string, Refusal>;
}

interface FileToFix {
  path: string;
  bytes: Buffer;
  /** Its text when it was reviewed, if that is at hand. */
  reviewed?: string;
}

/** Decides which fixes one file gets. Of two that overlap, the earlier target wins. */
export async function planFile(
  file: FileToFix,
  targets: readonly QuotedFinding[],
  grounds: FixGrounds,
): Promise<FilePlan> {
  const source = new FileBytes(file.bytes);
  const checker = new FixChecker(file.path, source.lines, grounds);
  const now = quoteFinder(source.lines);
  const reviewed = file.reviewed === undefined ? undefined : quoteFinder(file.reviewed.split(/\r?\n/));
  const refusals = new Map<string, Refusal>();
  const accepted = new Map<string, LineEdit>();
  const pending = new Map<string, LineEdit>();

  async function editFor({ finding, quote }: QuotedFinding): Promise<LineEdit | Refusal> {
    const line = locateQuote(quote, now, reviewed);
    if (typeof line === 'string') return line;
    const endLine = line + quote.endLine - quote.line;
    if (source.lines[line - 1]?.includes('\r'))
      return 'git does not end a line at a bare carriage return, as this file does';
    // A rule makes its fix anew, from the code around the line as it is now.
    const current =
      finding.source === 'rule'
        ? (await checker.scan()).find((each) => each.rule === finding.rule && each.line === line)
        : { ...finding, line, endLine };
    if (current?.fix === undefined) return NO_FIX;
    const edit = await checker.fit(current);
    if (typeof edit === 'string') return edit;
    if (!source.canEncode(edit)) return 'the file is not in UTF-8, and the fix changes text outside ASCII';
    const rival = [...accepted, ...pending].find(([, other]) => other.line <= endLine && line <= other.endLine);
    return rival ? `it overlaps the fix for ${rival[0]}` : edit;
  }

  async function settlePending(): Promise<void> {
    if (pending.size === 0) return;
    const harm = await checker.whyHarmful([...pending.values()], [...accepted.values()]);
    for (const [id, edit] of pending) {
      if (harm) refusals.set(id, harm);
      else accepted.set(id, edit);
    }
    pending.clear();
  }

  for (const [index, target] of targets.entries()) {
    const edit = await editFor(target);
    if (typeof edit === 'string') refusals.set(target.finding.id, edit);
    else pending.set(target.finding.id, edit);
    // Each check reads the whole file. Rules' fixes can be many and seldom fail, so a run of them shares one.
    const isInRun = target.finding.source === 'rule' && targets[index + 1]?.finding.source === 'rule';
    if (!isInRun) await settlePending();
  }
  return { bytes: source.edited([...accepted.values()]), refusals };
}
