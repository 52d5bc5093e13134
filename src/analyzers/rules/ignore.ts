import { type Change, type ChangedFile, diffLines } from '../../core/change.js';
import { blocks, type Finding, type Silenced } from '../../core/finding.js';
import { truncate } from '../../core/text.js';
import type { SyntaxParser } from '../../languages/parser.js';
import { redact } from '../../secrets/redact.js';
import { type Directive, findDirectives, KEYWORD } from './directives.js';
import { readFiles } from './passages.js';

const MAX_REASON = 200;

type Comment = Directive & { isNew: boolean };

function addsKeyword(file: ChangedFile): boolean {
  return diffLines(file).some((line) => line.kind === 'add' && line.text.includes(KEYWORD));
}

async function readComments(findings: readonly Finding[], change: Change, parser: SyntaxParser) {
  const paths = new Set(findings.map((finding) => finding.path));
  const files = change.files.filter((file) => file.status !== 'deleted' && (paths.has(file.path) || addsKeyword(file)));
  const comments = new Map<string, Comment[]>();
  for (const { path, added, passages } of await readFiles(files, change.after)) {
    const found: Directive[][] = [];
    for (const passage of passages) found.push(await findDirectives(passage, path, parser));
    comments.set(
      path,
      found.flat().map((directive) => ({ ...directive, isNew: added.has(directive.line) })),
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

/** Takes out the findings that an `ai-review-ignore` comment names. Without `trustNew`, a new one lifts no blocker. */
export async function applyIgnoreComments(
  findings: readonly Finding[],
  change: Change,
  { trustNew, parser }: { trustNew: boolean; parser: SyntaxParser },
): Promise<{ kept: Finding[]; silenced: Silenced[]; addsIgnoreComment: boolean }> {
  const comments = await readComments(findings, change, parser);
  const kept: Finding[] = [];
  const silenced: Silenced[] = [];
  for (const finding of findings) {
    const { path, line, rule, severity } = finding;
    const isTrusted = ({ isNew }: Comment) => trustNew || !isNew || !blocks(severity);
    const comment = comments.get(path)?.find((each) => covers(each, finding) && isTrusted(each));
    if (!comment) {
      kept.push(finding);
      continue;
    }
    const reason = truncate(await redact(comment.reason), MAX_REASON);
    silenced.push({ path, line, rule, reason, isNew: comment.isNew });
  }
  return { kept, silenced, addsIgnoreComment: [...comments.values()].flat().some((comment) => comment.isNew) };
}
