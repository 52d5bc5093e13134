import { groupBy, unique } from './collections.js';
import { type Finding, familyOf, isSecret } from './finding.js';

/** The model's check. Every other check is a rule's id, or the name of a tool whose results were imported. */
export const MODEL_CHECK = 'model review';

/** Why a check that should have run on a file did not finish. */
export interface Gap {
  /**
   * `unreadable`: the file's text could not be had. `limit`: a size or time limit was reached.
   * `not-allowed`: this run may not use the model. `failed`: the model or an imported tool gave no result.
   */
  cause: 'unreadable' | 'limit' | 'token-cap' | 'dollar-cap' | 'not-allowed' | 'failed';
  /** A few words, shown beside the file. */
  reason: string;
  /** A whole sentence or two with the way out. Plain text. */
  advice: string;
}

/**
 * What one check did with one file. `cached` means that an earlier run made it on the same patch, `off` that the
 * base branch's settings exempt the file, and `not-applicable` that the check cannot read such a file.
 */
export type Row = { path: string; check: string } & (
  | { result: 'ran' | 'cached' | 'off' | 'not-applicable' }
  | { result: 'missed'; gap: Gap }
);

/** What every analyzer yields. */
export interface Analysis {
  findings: Finding[];
  rows: Row[];
  /** Anything else that the reader should know. Plain text. */
  notes: string[];
  /** What the same checks find in the code that the change removes. It shows which findings were only moved. */
  removed?: Finding[];
}

/** The check that reports such a finding. */
export function checkOf(finding: Pick<Finding, 'rule' | 'source'>): string {
  if (finding.source === 'model') return MODEL_CHECK;
  return finding.source === 'sarif' || isSecret(finding) ? familyOf(finding.rule) : finding.rule;
}

const PRECEDENCE = ['missed', 'ran', 'cached', 'off', 'not-applicable'] as const;

/** The record of what a run looked at. Nothing may be called clean or fixed without a row that says so. */
export class Ledger {
  readonly #byPath: Map<string, Row[]>;
  /** By path, and then by check. */
  readonly #results = new Map<string, Map<string, Row['result']>>();

  constructor(readonly rows: readonly Row[]) {
    this.#byPath = groupBy(rows, ({ path }) => path);
    for (const { path, check, result } of rows) {
      const results = this.#results.get(path) ?? new Map<string, Row['result']>();
      const other = results.get(check);
      if (!other || PRECEDENCE.indexOf(result) < PRECEDENCE.indexOf(other)) results.set(check, result);
      this.#results.set(path, results);
    }
  }

  /** Where two rows disagree, as for a file that was read in parts, the miss counts. */
  resultOf(path: string, check: string): Row['result'] | undefined {
    return this.#results.get(path)?.get(check);
  }

  /** Whether the check has seen the file as it is now, in this run or an earlier one. */
  covers(path: string, check: string): boolean {
    const result = this.resultOf(path, check);
    return result === 'ran' || result === 'cached';
  }

  /** The rules and tools that cover a file. */
  checksOn(path: string): string[] {
    const checks = [...(this.#results.get(path)?.keys() ?? [])];
    return checks.filter((check) => check !== MODEL_CHECK && this.covers(path, check));
  }

  /** The rules and tools that cover at least one file. */
  checks(): string[] {
    return unique([...this.#byPath.keys()].flatMap((path) => this.checksOn(path)));
  }

  /** The gaps of one file, or of all. */
  gaps(path?: string): Gap[] {
    const rows = path === undefined ? this.rows : (this.#byPath.get(path) ?? []);
    return rows.filter((row) => row.result === 'missed').map((row) => row.gap);
  }
}
