/**
 * How sure it is that a value is a live credential.
 * - `certain`: in any file.
 * - `likely`: unless the file is a test, an example or documentation, where made-up values look just the same.
 * - `suspected`: the same, but the place says less about the value, so the finding does not block.
 * - `possible`: worth keeping from a model, not worth a finding.
 */
export type Confidence = 'certain' | 'likely' | 'suspected' | 'possible';

/** Offsets into a text; `end` is exclusive. */
export interface TextRange {
  start: number;
  end: number;
}

export interface Match extends TextRange {
  /** The rule id without `secret/`. */
  kind: string;
  /** What a reader calls it, such as "GitHub token". */
  name: string;
  confidence: Confidence;
  /** The parts that are secret, where the match also spans line breaks and quotes. */
  parts?: TextRange[];
}

export function partsOf(match: Match): TextRange[] {
  return match.parts ?? [match];
}

export function spanOf(match: RegExpExecArray): TextRange {
  return { start: match.index, end: match.index + match[0].length };
}

/** The place of a named group, for a pattern with the `d` flag. */
export function groupSpan(match: RegExpExecArray, group: string): TextRange | undefined {
  const range = match.indices?.groups?.[group];
  return range && { start: range[0], end: range[1] };
}
