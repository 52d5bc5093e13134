import { type ChangedFile, diffLines } from '../../core/change.js';
import type { SyntaxParser } from '../../syntax/parser.js';
import { type CodeSymbol, outlineOf, symbolsAround } from '../index/outline.js';
import { pathBefore, type View } from '../view.js';
import { highestFirst } from './lead.js';

/** Something that other files can refer to by name. */
export interface Subject {
  path: string;
  name: string;
  /** The class, type or object that it is a member of. */
  owner?: string;
}

const SAYS_NOTHING = /^\s*(?:$|\/\/|\/?\*|#)/;
const CONSTRUCTOR = /^(constructor|__init__|__call__)$/;

/** The symbol by which other files reach a line: a top-level one or a member, never what a function holds. */
export function subjectAt(
  path: string,
  outline: readonly CodeSymbol[],
  line: number,
): (Subject & { line: number }) | undefined {
  const around = symbolsAround(outline, line);
  const firstFunction = around.findIndex(({ kind }) => kind === 'function' || kind === 'method');
  const reachable = firstFunction === -1 ? around : around.slice(0, firstFunction + 1);
  const symbol = reachable.findLast(({ name }) => !CONSTRUCTOR.test(name) && name !== 'exports');
  return (
    symbol && {
      path,
      name: symbol.name,
      owner: symbol.parent === 'exports' ? undefined : symbol.parent,
      line: symbol.line,
    }
  );
}

/** The existing symbols that a change edits or removes. Those whose declaration it touches come first. */
export async function changedSubjects(view: View, file: ChangedFile, parser: SyntaxParser): Promise<Subject[]> {
  if (file.status === 'added') return [];
  const before = await outlineOf(file.path, (await view.before.revision.text(pathBefore(file))) ?? '', parser);
  const after = await view.repository.outline(file.path);
  const existing = new Set(before.map(({ name }) => name));
  const scored = new Map<string, Subject & { score: number }>();
  for (const { kind, text, oldLine, newLine } of diffLines(file)) {
    const line = oldLine ?? newLine ?? 0;
    if (kind === 'context' || SAYS_NOTHING.test(text)) continue;
    const subject = subjectAt(file.path, kind === 'del' ? before : after, line);
    if (!subject || !existing.has(subject.name)) continue;
    const key = `${subject.owner}.${subject.name}`;
    const weight = subject.line === line ? 10 : /\b(return|raise|throw|yield)\b/.test(text) ? 4 : 1;
    scored.set(key, { ...subject, score: Math.max(weight, scored.get(key)?.score ?? 0) + 0.01 });
  }
  return highestFirst([...scored.values()]);
}
