import * as z from 'zod';
import { digest, truncate, withoutLayout } from '../../core/text.js';
import type { FindingText } from '../../review/history.js';
import { withoutSource } from '../../review/track/without-source.js';

const MAX_STORED_LENGTH = 6000;

export const storedTextSchema = z.object({
  body: z.string(),
  failure: z.string().optional(),
  fix: z.string().optional(),
  committable: z.boolean().optional(),
});
type StoredText = z.output<typeof storedTextSchema>;

/** Stands for a piece of quoted code: where the comment shows it, its length and its digest. */
const REFERENCE = /\0(\d+) (\d+) (\w+)\0/g;

/**
 * A finding's text as the marker of the comment that reads `shown` may hold it. A marker holds no code but a fix that
 * the comment shows, so quoted code becomes a reference to the visible text. `code` is the finding's own lines.
 */
export function storeText(text: FindingText, code: readonly string[], shown: string): StoredText {
  const refer = (piece: string) => {
    const at = shown.indexOf(piece);
    return at < 0 ? undefined : `\0${at} ${piece.length} ${digest(piece, 4)}\0`;
  };
  const store = (prose: string) => withoutSource(truncate(prose, MAX_STORED_LENGTH), code, refer);
  const { body, failure, fix, committable } = text;
  const showsFix = fix !== undefined && withoutLayout(shown).includes(`${withoutLayout(fix)}\`\`\``);
  return {
    body: store(body),
    failure: failure && store(failure),
    ...((showsFix || fix === '') && { fix, committable }),
  };
}

export function restoreText({ body, failure, ...fix }: StoredText, shown: string): FindingText {
  const restore = (prose: string) =>
    prose.replace(REFERENCE, (_, at: string, length: string, expected: string) => {
      const piece = shown.slice(Number(at), Number(at) + Number(length));
      return digest(piece, 4) === expected ? piece : '…';
    });
  return { body: restore(body), failure: failure && restore(failure), ...fix };
}

const RELEASED_EXPLANATION = /<!-- ai-review:explanation -->(.*?)<!-- ai-review:end -->/s;
const RELEASED_FIX = /(?:^|\n\n)(?:\*\*Proposed fix:\*\*\n\n(`{3,})|(`{3,})suggestion)\n(.*?)\n?(?:\1\2)$/s;

/** Version 1.0.0 kept a finding's text only as the Markdown of its comment. */
export function readReleasedText(comment: string): FindingText | undefined {
  const explanation = RELEASED_EXPLANATION.exec(comment)?.[1]?.replaceAll('\r\n', '\n').trim();
  if (explanation === undefined) return undefined;
  const fix = RELEASED_FIX.exec(explanation);
  const [body = '', failure] = explanation.slice(0, fix?.index).split(/(?:^|\n\n)\*\*Failure:\*\* /);
  return { body, failure, fix: fix?.[3], committable: fix?.[2] ? true : undefined };
}
