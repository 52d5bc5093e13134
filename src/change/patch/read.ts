import { posix } from 'node:path';
import type { ChangedFile } from '../../core/change.js';
import { UserError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { decodeText } from '../../core/text.js';
import { hasSourceName } from '../../languages/path-kind.js';
import { identifyByPaths } from '../compare.js';
import { kindOfMode } from '../git/diff.js';
import { isText, unreadableAs } from '../hidden-text.js';
import { HunkReader, noContent } from '../hunks.js';
import { OVER_LIMIT, UNREADABLE } from '../unread.js';
import { type Section, SectionScanner } from './sections.js';
import { squash } from './series.js';

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: these match terminal colours
const COLOURED_HEADER = /(^|\n)\x1b\[[\d;]*m(diff|---) /;
const COLOUR = /\x1b\[[\d;]*m/g;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: these match terminal colours

/** Reads a unified diff as git or `diff -u` prints it, or as someone saved it. `name` is for messages. */
export function readPatch(bytes: Uint8Array, name: string): ChangedFile[] {
  const isCut = bytes.length > LIMITS.changeBytes;
  const text = normalise(decodeText(bytes.subarray(0, LIMITS.changeBytes)), isCut);
  const reader = new HunkReader();
  const sections = new SectionScanner(text, name, isCut).sections();
  const steps = Array.from(sections, (section) => ({ file: toFile(section, reader), ids: section.ids }));
  if (steps.length === 0 && text.trim() !== '') {
    throw new UserError(`${name} is not a unified diff. Make one with git diff, git format-patch or diff -u.`);
  }

  const [likely, other] = isNewestFirst(text) ? [steps.toReversed(), steps] : [steps, steps.toReversed()];
  const files = squash(likely) ?? squash(other);
  if (!files) {
    const problem = `${name} changes a file more than once, in patches that do not follow one another`;
    throw new UserError(`${problem}. Make one diff of the whole change with git diff BASE...HEAD.`);
  }
  if (isCut)
    files.push({ path: name, status: 'modified', kind: 'text', ...noContent(), unread: OVER_LIMIT.changeBytes });
  return files;
}

function normalise(saved: string, isCut: boolean): string {
  const plain = COLOURED_HEADER.test(saved) ? saved.replace(COLOUR, '') : saved;
  const text = plain.replaceAll(plain.includes('\n') ? '\r\n' : '\r', '\n');
  return isCut ? text.slice(0, text.lastIndexOf('\n') + 1) : text;
}

/** `git log` prints the newest commit first, unless its dates show that it was told otherwise. */
function isNewestFirst(text: string): boolean {
  if (!/^commit [0-9a-f]{7}/.test(text) || !text.includes('\ncommit ')) return false;
  const dates = Array.from(text.matchAll(/\nDate: (.{10,50})/g), ([, date = '']) => Date.parse(date));
  return !((dates[0] ?? 0) < (dates.at(-1) ?? 0));
}

function toFile(section: Section, reader: HunkReader): ChangedFile {
  const { path, renamedFrom = path, isNew, isDeleted } = section;
  const identity = identifyByPaths(isNew ? undefined : renamedFrom, isDeleted ? undefined : path);
  if (section.isAbsent) {
    return { ...identity, kind: 'text', ...noContent(), unread: UNREADABLE.notInDiff };
  }
  const body = section.hunks.join('');
  if (!section.isBinary && isText(path, body)) {
    return { ...identity, kind: kindOfMode(section.mode), ...reader.read(Buffer.from(body)) };
  }
  const binary: ChangedFile = { ...identity, kind: 'binary', ...noContent() };
  if (isDeleted) return binary;
  if (!section.isBinary) return { ...identity, ...unreadableAs(path) };
  // One NUL is enough for git to leave out a script, and a script needs no extension.
  return hasSourceName(path) || !posix.basename(path).includes('.')
    ? { ...binary, unread: UNREADABLE.binaryInDiff }
    : binary;
}
