import { readFiles } from '../../analyzers/rules/passages.js';
import type { Change, ChangedFile } from '../../core/change.js';
import { blocks, type Finding, type Silenced } from '../../core/finding.js';
import { truncate } from '../../core/text.js';
import type { SyntaxParser } from '../../languages/parser.js';
import { redact } from '../../secrets/redact.js';
import { findIgnoreComments, type IgnoreComment, KEYWORD } from './ignore-comments.js';

const MAX_REASON = 200;

type Comment = IgnoreComment & { isNew: boolean };

function addsKeyword(file: ChangedFile): boolean {
  return file.hunks.some(({ lines }) => lines.some(({ kind, text }) => kind === 'add' && text.includes(KEYWORD)));
}

async function readComments(findings: readonly Finding[], change: Change, parser: SyntaxParser) {
  const paths = new Set(findings.map((finding) => finding.path));
  const files = change.files.filter((file) => file.status !== 'deleted' && (paths.has(file.path) || addsKeyword(file)));
  const comments = new Map<string, Comment[]>();
  for (const { path, added, passages } of await readFiles(files, change.after)) {
    const found: IgnoreComment[][] = [];
    for (const passage of passages) found.push(await findIgnoreComments(passage, path, parser));
    comments.set(
      path,
      found.flat().map((comment) => ({ ...comment, isNew: added.has(comment.line) })),
    );
  }
  return comments;
}

/** `secret` names `secret/aws`, and both `eslint` and `no-undef` name `eslint/no-undef`. */
function covers(comment: Comment, finding: Finding): boolean {
  if (finding.side !== 'RIGHT' || finding.line < comment.firstLine || finding.line > comment.endLine) return false;
  const id = finding.rule.toLowerCase();
  return comment.rules.some(
    (name) => id === name || id.startsWith(`${name}/`) || (finding.source === 'sarif' && id.endsWith(`/${name}`)),
  );
}

/** Findings after the policy step. */
export interface Judged {
  kept: Finding[];
  silenced: { finding: Finding; use: Silenced }[];
  addsIgnoreComment: boolean;
}

/**
 * Takes out the findings that an `ai-review-ignore` comment names. An author who is not trusted lifts no blocker: an
 * old comment vouched for the old code, and a blocker is about what the author wrote.
 */
export async function applyIgnoreComments(
  findings: readonly Finding[],
  change: Change,
  { trustsAuthor, parser }: { trustsAuthor: boolean; parser: SyntaxParser },
): Promise<Judged> {
  const comments = await readComments(findings, change, parser);
  const judged: Judged = {
    kept: [],
    silenced: [],
    addsIgnoreComment: [...comments.values()].flat().some((comment) => comment.isNew),
  };
  for (const finding of findings) {
    const { path, line, rule, severity } = finding;
    const mayBeSilenced = trustsAuthor || !blocks(severity);
    const comment = mayBeSilenced && comments.get(path)?.find((each) => covers(each, finding));
    if (!comment) {
      judged.kept.push(finding);
      continue;
    }
    const reason = truncate(await redact(comment.reason), MAX_REASON);
    judged.silenced.push({ finding, use: { path, line, rule, reason, isNew: comment.isNew } });
  }
  return judged;
}
