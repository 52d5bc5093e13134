// For packs: which of a program's arguments a shell will read.
import type { Node } from 'web-tree-sitter';
import { asCall } from './calls.js';
import { isNamed } from './known-names.js';
import { is, operandsOf, wrappedBy } from './nodes.js';
import type { SourceFile } from './source-file.js';
import { isValue, outline, partsOf } from './strings.js';
import { CONSTANT, type Part } from './syntax.js';

const SHELL = /(^|[\s/\\])((ba|z|da|k|a)?sh|su|cmd|powershell|pwsh)(\.exe)?$|^_PATH_BSHELL$/;
const RUNS_NEXT = /(^|\s)(-[eilux]{0,3}c|\/[cC]|-Command)$/;

/** The items of a list that is written here, or that a variable starts as. */
export function itemsOf(argument: Node, file: SourceFile): Node[] | undefined {
  const bindings = is(argument, 'identifier') ? file.bindingsOf(argument) : undefined;
  const written = bindings ? bindings[0]?.values[0] : argument;
  const isWrapped = written && is(written, 'wrapper');
  const list = isWrapped ? wrappedBy(written) : written;
  const isWhole = isWrapped || (bindings?.every(({ kind }) => kind === 'assign') ?? true);
  const call = asCall(list);
  if (isWhole && call && isNamed('listing', call.nameNode)) return call.args;
  if (!isWhole || !is(list, 'list')) return undefined;
  return operandsOf(list).map((item) => (is(item, 'wrapper') && wrappedBy(item)) || item);
}

/** The program and its arguments, whether they are given as a list or one by one. */
export function wordsOf(args: readonly Node[], file: SourceFile): Node[] {
  return args.flatMap((argument) => itemsOf(argument, file) ?? [argument]);
}

/** Whether a word ends as the pattern says, as written or once its constants and macros are followed. */
function spells(pattern: RegExp, word: Node | undefined, file: SourceFile): boolean {
  return word !== undefined && [word.text, outline(partsOf(word, file), '§')].some((text) => pattern.test(text.trim()));
}

/** The script in `sh -c SCRIPT`. */
export function scriptAmong(words: readonly Node[], file: SourceFile): Node[] {
  const flag = words.findIndex((word, at) => spells(SHELL, words[at - 1], file) && spells(RUNS_NEXT, word, file));
  return flag > 0 ? words.slice(flag + 1, flag + 2) : [];
}

/** Whether all that varies unescaped in a command is the path of its program, which is mostly one that was looked up. */
export function onlyProgramVaries(command: Node | undefined, file: SourceFile): boolean {
  const isEscaped = (part: Part) => isValue(part) && /escape|quote/i.test(asCall(part.origin)?.name ?? '');
  const parts = command ? partsOf(command, file).map((part) => (isEscaped(part) ? CONSTANT : part)) : [];
  return /^\s*\S+\s[^§]*$/.test(outline(parts, '§').slice(0, 2000));
}
