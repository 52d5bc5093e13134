import { posix } from 'node:path';
import type { Change, ChangedFile } from '../../../core/change.js';
import { unique } from '../../../core/collections.js';
import type { Finding } from '../../../core/finding.js';
import { LIMITS } from '../../../core/limits.js';
import { terminalSafe, withoutSignals } from '../../../core/plain-text.js';
import { grammarFor } from '../../../languages/languages.js';
import type { SyntaxParser } from '../../../languages/parser.js';
import { REDACTED, redactFile } from '../../../secrets/redact.js';

const MAX_FIX_LENGTH = 4000;
const PROSE_EXTENSIONS = ['.md', '.markdown', '.rst', '.txt'];
/** A comment such as `// ... rest unchanged` stands for code that committing the fix would delete. */
const ELIDED_CODE = /^[ \t]*(?:\/\/|#|\/\*)[ \t]*(?:\.{3}|…)/m;

/**
 * Marks the fixes that are safe to commit with one click. Validation has already ruled out, with `committable: false`,
 * a fix whose quote does not match its range.
 */
export async function markCommittable(
  findings: readonly Finding[],
  { change, parser }: { change: Change; parser: SyntaxParser },
): Promise<Finding[]> {
  const paths = unique(findings.filter(isCandidate).map(({ path }) => path));
  const texts = paths.length > 0 ? await change.after?.read(paths, LIMITS.addedBytesPerFile) : undefined;
  const marked: Finding[] = [];
  for (const finding of findings) {
    const file = isCandidate(finding) ? change.files.find(({ path }) => path === finding.path) : undefined;
    const committable = file && (await isCommittable(finding, file, texts?.get(file.path) ?? addedText(file), parser));
    marked.push(committable ? { ...finding, committable } : finding);
  }
  return marked;
}

function isCandidate({ fix, committable, side }: Finding): boolean {
  return Boolean(fix) && committable !== false && side === 'RIGHT';
}

/** A diff file has no head to read, but it holds a new file in full. */
function addedText(file: ChangedFile): string | undefined {
  return file.status === 'added' ? file.hunks[0]?.lines.map(({ text }) => text).join('\n') : undefined;
}

async function isCommittable(finding: Finding, file: ChangedFile, text: string | undefined, parser: SyntaxParser) {
  const { fix = '' } = finding;
  if (text === undefined || !canBePostedVerbatim(fix)) return false;
  const replaced = linesInOneHunk(await redactFile(file), finding);
  // The model never saw what was redacted, so its fix cannot have kept it.
  if (replaced === undefined || replaced.includes(REDACTED) || replaced === fix) return false;

  const lines = text.split(/\r?\n/);
  if (repeatsNeighbour(fix, replaced, lines[finding.line - 2], lines[finding.endLine])) return false;
  if (/\.(?:pyi?|ya?ml)$/.test(file.path) && indentOf(fix) !== indentOf(replaced)) return false;
  const patched = lines.toSpliced(finding.line - 1, finding.endLine - finding.line + 1, fix).join('\n');
  return parses(file.path, patched, text, parser);
}

/** A suggestion is committed byte for byte, so it cannot be made inert: it has to be so already. */
function canBePostedVerbatim(fix: string): boolean {
  if (fix.length > MAX_FIX_LENGTH || fix.includes(REDACTED) || fix.includes('```') || ELIDED_CODE.test(fix))
    return false;
  return withoutSignals(terminalSafe(fix)) === fix;
}

function linesInOneHunk(file: ChangedFile, { line, endLine }: Finding): string | undefined {
  return file.hunks
    .map((hunk) => hunk.lines.filter(({ newLine = 0 }) => newLine >= line && newLine <= endLine))
    .find((lines) => lines.length === endLine - line + 1)
    ?.map(({ text }) => text)
    .join('\n');
}

/** Models often include the line above or below in a fix, which would then be in the file twice. */
function repeatsNeighbour(fix: string, replaced: string, above = '', below = ''): boolean {
  const [fixed, original] = [fix.split('\n'), replaced.split('\n')];
  const repeats = (neighbour: string, edge: number) =>
    /\w/.test(neighbour) && fixed.at(edge) === neighbour && original.at(edge) !== neighbour;
  return repeats(above, 0) || repeats(below, -1);
}

/** Where indentation has a meaning, a fix that lost its own may still parse, as something else. */
function indentOf(code: string): string {
  return code.slice(0, code.length - code.trimStart().length);
}

/** Prose always parses. Code in a language without a parser here cannot be shown to, and gets no suggestion. */
async function parses(path: string, patched: string, original: string, parser: SyntaxParser): Promise<boolean> {
  const grammar = grammarFor(path);
  if (grammar) return (await parser.withTree(grammar, patched, (root) => !root.hasError)) ?? false;
  const extension = posix.extname(path).toLowerCase();
  if (extension === '.yml' || extension === '.yaml') {
    const { loadAll } = await import('js-yaml');
    return succeeds(() => loadAll(patched));
  }
  if (extension !== '.json' && extension !== '.jsonc') return PROSE_EXTENSIONS.includes(extension);
  // Comments and trailing commas are fine only in a file that has them already, such as a tsconfig.json.
  if (succeeds(() => JSON.parse(original))) return succeeds(() => JSON.parse(patched));
  const { parse } = await import('jsonc-parser');
  const errors: Parameters<typeof parse>[1] = [];
  return succeeds(() => parse(patched, errors, { allowTrailingComma: true })) && errors.length === 0;
}

function succeeds(attempt: () => unknown): boolean {
  try {
    attempt();
    return true;
  } catch {
    return false;
  }
}
