/** The checks that a fix passes before it is offered as a suggestion or written to a file. */
import { runAnalyzers } from '../../analyzers/registry.js';
import type { Change, ChangedFile, DiffLine } from '../../core/change.js';
import { blocks, type Finding } from '../../core/finding.js';
import { REDACTED, redact } from '../../secrets/redact.js';
import { applyPolicy, policyFor } from '../policy/policy.js';
import type { Run } from '../setup.js';
import { indentLike } from './indentation.js';
import { staysWellFormed } from './syntax.js';

/** A comment such as `// ... rest unchanged` stands for code that the fix would delete. */
const ELIDED_CODE = /^[ \t]*(?:\/\/|#|\/\*|--|<!--)[ \t]*(?:\.{3}|…)/m;
const UNSEEN = /(?![\n\t]|\u200d|\p{Variation_Selector})[\p{Cc}\p{Default_Ignorable_Code_Point}\u2028\u2029\ufffd]/gu;
/** The model is shown only a part of such a literal. */
const LONG_DATA = /\S{256}|[^\n]{1000}/;

/** New lines in place of line..endLine. */
export interface LineEdit {
  line: number;
  endLine: number;
  lines: string[];
}

/** Why a fix is not used, as the end of a sentence. */
export type Refusal = string;

export type FixGrounds = Pick<Run, 'settings' | 'parser' | 'knownSecrets'>;

/** The edits must not overlap. */
export function withEdits(lines: readonly string[], edits: readonly LineEdit[]): string[] {
  return edits
    .toSorted((a, b) => b.line - a.line)
    .reduce((rest, edit) => rest.toSpliced(edit.line - 1, edit.endLine - edit.line + 1, ...edit.lines), [...lines]);
}

/** Judges fixes to one file. Its `lines` have no endings. */
export class FixChecker {
  readonly #scans = new Map<string, Promise<Finding[]>>();
  #redacted?: Promise<string[]>;

  constructor(
    private readonly path: string,
    private readonly lines: readonly string[],
    private readonly grounds: FixGrounds,
  ) {}

  /** The fix as an edit that is indented as the file is. */
  async fit({ source, line, endLine, fix = '', committable }: Finding): Promise<LineEdit | Refusal> {
    const proposed = fix === '' ? [] : fix.split('\n');
    if (source === 'rule') return { line, endLine, lines: proposed };
    if (committable === false) return 'the fix is not for exactly the lines that the finding quotes';

    const quoted = this.lines.slice(line - 1, endLine);
    const quote = quoted.join('\n');
    this.#redacted ??= redact(this.lines.join('\n'), this.grounds.knownSecrets, this.path).then((all) =>
      all.split('\n'),
    );
    const seen = (await this.#redacted).slice(line - 1, endLine).join('\n');
    if (seen !== quote || fix.includes(REDACTED)) return 'the code holds a secret, which the model never saw';
    if (LONG_DATA.test(quote) || quote.includes('\r')) {
      return 'a line is too long to be replaced safely';
    }
    if (ELIDED_CODE.test(fix) && !ELIDED_CODE.test(quote)) return 'the fix leaves code out';
    if (fix.match(UNSEEN)?.some((character) => !quote.includes(character))) return 'the fix has unprintable characters';

    const lines = indentLike(proposed, { path: this.path, lines: this.lines, quoted });
    if (!lines) return 'the fix changes the indentation, which has a meaning in this file';
    if (lines.join('\n') === quote) return 'the fix changes nothing';
    // Models often include the line above or below, which would then be in the file twice.
    const repeats = (neighbour = '', edge: number) =>
      /\w/.test(neighbour) && lines.at(edge) === neighbour && quoted.at(edge) !== neighbour;
    if (repeats(this.lines[line - 2], 0) || repeats(this.lines[endLine], -1))
      return 'the fix repeats the line beside it';
    return { line, endLine, lines };
  }

  /** What goes wrong when `edits` join those that are `accepted` already. */
  async whyHarmful(edits: readonly LineEdit[], accepted: readonly LineEdit[] = []): Promise<Refusal | undefined> {
    const before = withEdits(this.lines, accepted).join('\n');
    const after = withEdits(this.lines, [...accepted, ...edits]).join('\n');
    if (!(await staysWellFormed(this.path, before, after, this.grounds.parser)))
      return 'the file would no longer parse';

    const blockersIn = async (text: string) => (await this.scan(text)).filter(({ severity }) => blocks(severity));
    const now = await blockersIn(after);
    const then = now.length > 0 ? await blockersIn(before) : [];
    const amount = (findings: Finding[], rule: string) => findings.filter((each) => each.rule === rule).length;
    const added = now.find(({ rule }) => amount(now, rule) > amount(then, rule));
    return added && `the fix would add a blocker (${added.rule})`;
  }

  /** What the rules find in the whole of this text. An ignore comment hides nothing, since a fix could bring its own. */
  scan(text = this.lines.join('\n')): Promise<Finding[]> {
    const scan = this.#scans.get(text) ?? scanAsNew(this.path, text, this.grounds);
    this.#scans.set(text, scan);
    return scan;
  }
}

async function scanAsNew(path: string, text: string, { settings, parser }: FixGrounds): Promise<Finding[]> {
  const lines = text.split('\n').map((each, index): DiffLine => ({ kind: 'add', text: each, newLine: index + 1 }));
  const hunks = [{ heading: '', lines }];
  const reviewed: ChangedFile[] = [{ path, status: 'added', kind: 'text', hunks, added: lines.length, removed: 0 }];
  const change: Change = {
    base: null,
    head: null,
    files: reviewed,
    trusted: { list: async () => [], read: async () => new Map() },
    linguistAttributes: async () => new Map(),
    close: async () => {},
  };
  const policy = policyFor(settings.config, { change, reviewed }, parser);
  const analyses = await runAnalyzers({ change, reviewed, settings, parser });
  const { kept, silenced } = await applyPolicy(analyses, policy);
  return [...kept, ...silenced.map(({ finding }) => finding)];
}
