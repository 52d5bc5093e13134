import { posix } from 'node:path';
import { type Change, type ChangedFile, diffLines, type Tree } from '../../core/change.js';
import { globMatcher } from '../../core/globs.js';
import { anyOf } from '../../languages/matches.js';
import { isFixture, isPackCode, isTestOrExample, looksDerived } from '../../languages/path-kind.js';
import { isCopied } from './copies.js';
import {
  type ChangedLine,
  changedOn,
  type Edit,
  isComment,
  isSetUpAnew,
  keyOf,
  type Lines,
  onAdded,
  onRemoved,
  parentsOf,
  type Weakening,
} from './edit.js';
import { holdsSettings, startsCoverage } from './settings.js';

/** Lines that exempt a whole file. One that names the rules which it turns off is a narrower choice, and no match. */
const EXEMPTIONS: readonly { pattern: RegExp; undoneBy?: RegExp; startedBy?: RegExp; tool: string }[] = [
  {
    tool: 'type checker',
    pattern:
      /^(?:\/\/|\/\*+) *@(?:ts-nocheck|noflow)\b|^# *(?:type: *ignore *$|mypy: *ignore-errors|pyre-ignore-all-errors *$|typed: ignore)/,
    startedBy: /"checkJs": true|^\[(?:tool\.)?mypy\]/,
  },
  {
    tool: 'type checker',
    pattern: /^#nullable disable *$/,
    undoneBy: /#nullable (?:enable|restore)/,
    startedBy: /<Nullable>enable/,
  },
  {
    tool: 'linter',
    pattern:
      /^\/\* *(?:es|ox|ts)lint[-:]disable *(?:--.*)?\*\/|^# *rubocop: *disable all\b|^#pragma warning disable *$|^\/\/ *(?:NOLINTBEGIN|phpcs:disable|CHECKSTYLE:OFF) *$/,
    undoneBy: /lint[-:]enable|rubocop: *enable|warning restore|NOLINTEND|phpcs:enable|CHECKSTYLE:ON/,
  },
  {
    tool: 'linter',
    pattern:
      /^# *(?:(?:flake8|ruff): *noqa *(?:#.*)?$|pylint: *(?:skip-file|disable=all))|^\/\/ *(?:biome-ignore-all lint:|deno-lint-ignore-file *$|nolint:all\b)|^(?:<\?php +)?(?:\/\/|\/\*+) *(?:phpcs:ignoreFile|@codingStandardsIgnoreFile)|^@(?:file:Suppress|SuppressWarnings)\("(?:all|ALL|ktlint|detekt:all|PMD)"\)|^#!\[allow\((?:.*, *)?(?:warnings|clippy::all)\b|^#pragma (?:GCC|clang) system_header/,
  },
];
/** Lines that opt a file in. */
const OPT_IN =
  /^\/\/ *@ts-check\b|^# *(?:typed: (?:true|strict|strong)|pyright: *strict)|declare\(strict_types ?= ?1\)|^#!\[(?:cfg_attr\(.*, )?(?:deny|forbid)\((?:warnings|clippy::all|$)/;

const ANY_EXEMPTION = anyOf(
  EXEMPTIONS.map(({ pattern }) => pattern),
  '',
);
/** Few files gain an exemption or lose an opt-in, and one look at each line shows it. */
const showsAnyMark = (file: ChangedFile) =>
  diffLines(file).some(({ kind, text }) =>
    kind === 'add' ? ANY_EXEMPTION.test(text) : kind === 'del' && OPT_IN.test(text),
  );

const GENERATED = /generated|\bgen\b|_pb2|\.pb\.|\.(?:d\.ts|pyi)$|migrations?\/|schema\.rb$/i;
const TELLS_ORIGIN =
  /generated|vendored|\b(?:fork(?:ed)?|copied|taken|adapted) (?:from |of |https?:)|\b(?:source|upstream|origin(?:al)?): *https?:/i;
/** More new files than this, all with an exemption, are a body of code that is brought in. */
const MAX_WRITTEN_EXEMPT = 10;

/** Comments and attributes that take their own file out of a check. */
export async function findExemptingLines(files: readonly ChangedFile[], change: Change) {
  const has = (lines: readonly ChangedLine[], pattern: RegExp) => lines.some(({ text }) => pattern.test(text));
  const removedAnywhere = change.files.flatMap((file) => changedOn('LEFT', file));
  const departed = EXEMPTIONS.filter(({ pattern }) => has(removedAnywhere, pattern));
  const isSetForAll =
    has(removedAnywhere, OPT_IN) &&
    change.files.some(
      (file) => holdsSettings(file.path) && has(changedOn('RIGHT', file), /checkJs|strict|warnings|lints/),
    );

  // A check that the change turns on has never seen the files that it leaves out.
  const addedSettings = change.files.flatMap((file) => (holdsSettings(file.path) ? changedOn('RIGHT', file) : []));
  const inForce = EXEMPTIONS.filter(
    ({ startedBy }) => !startedBy || !has(addedSettings, startedBy) || has(removedAnywhere, startedBy),
  );

  const code = files.filter((file) => isPackCode(file.path) && file.status !== 'deleted' && showsAnyMark(file));
  const isExempt = (file: ChangedFile) => EXEMPTIONS.some(({ pattern }) => has(changedOn('RIGHT', file), pattern));
  const isImport = code.filter((file) => file.status === 'added' && isExempt(file)).length > MAX_WRITTEN_EXEMPT;

  const weakeningsIn = async (file: ChangedFile) => {
    // A new file escapes a check only if it was written here. Other code arrives as its generator or its owner made it.
    const [added, removed] = [changedOn('RIGHT', file), changedOn('LEFT', file)];
    const isForeign = GENERATED.test(file.path) || has(added.slice(0, 5), TELLS_ORIGIN);
    const mark = added.find(({ text }) => ANY_EXEMPTION.test(text))?.text ?? '';
    if (file.status === 'added' && (isImport || isForeign || (await isCopied(file, mark, change.before)))) return [];
    const found = inForce.flatMap((exemption) => {
      const { pattern, undoneBy, tool } = exemption;
      const line = added.find(({ text }) => pattern.test(text));
      if (!line || added.some(({ index, text }) => index > line.index && undoneBy?.test(text))) return [];
      // A file that is split or moved takes its exemption along.
      const isOld =
        file.status === 'added' ? departed.includes(exemption) : removed.some(({ text }) => pattern.test(text.trim()));
      return isOld ? [] : [onAdded(`The whole file is exempted from the ${tool}`, line)];
    });
    const optIn = removed.find(({ text }) => OPT_IN.test(text) && !text.endsWith('('));
    // Git takes a port to another language, or a new file with the same header, for a rename.
    if (!optIn || file.status === 'renamed' || isSetForAll || has(added, OPT_IN)) return found;
    return [...found, onRemoved('The file is no longer checked strictly', optIn)];
  };
  const found = new Map<ChangedFile, Weakening[]>();
  for (const file of code) found.set(file, await weakeningsIn(file));
  return found;
}

const EXCLUDING_KEY =
  /(?:exclu[ds]|ignore(?:s|Patterns|Files|[_-]paths)\b|IgnorePatterns|globalIgnores|\bomit\b|skip-(?:files|dirs))/i;
const CHECKER =
  /[tj]sconfig|lint|biome|ruff|flake8|mypy|pyright|rubocop|phpstan|psalm|phpcs|golangci|detekt|coverage|jest|vitest/i;
const VERSION = /\d\.\d/;
const TOOL_FILE = /\.config\.\w+$|(?:^|\/)(?:\.|setup\.py$)/;

const entriesIn = (text = '') =>
  text
    .replace(/ #.*/, '')
    .match(/[\w*.](?:[\w*./-]|\{[\w.,-]+\})*/g)
    ?.filter((word) => /[/.]/.test(word)) ?? [];
const stemOf = (entry: string) => entry.replace(/^[*./]+|[*/]+$/g, '');
const globOf = (entry: string) => entry.replace(/^\.?\//, '');
const isOwnCode = (path: string) =>
  isPackCode(path) && !looksDerived(path) && !isFixture(path) && !GENERATED.test(path) && !TOOL_FILE.test(path);

/** Entries in a tool's list of exclusions that take out code which it checked before. */
export async function findExcludedFiles(edits: readonly Edit[], tree?: Tree): Promise<Map<ChangedFile, Weakening[]>> {
  // An exclusion may come from another settings file, and what one of them leaves out another may take in.
  const moving = edits.flatMap(({ removed, added, after }) => [
    ...removed,
    ...added.filter((line) => /^\W*include\W*$/.test(keyOf(line, after))),
  ]);
  const moved = new Set(moving.flatMap(({ text }) => entriesIn(text)).map(stemOf));
  // A settings file that changes its folder names the same code by other paths.
  const isMoved = (stem: string, { status }: ChangedFile) =>
    moved.has(stem) || (status === 'renamed' && [...moved].some((old) => posix.basename(old) === posix.basename(stem)));
  const found = new Map<ChangedFile, Weakening[]>();
  let code: string[] | undefined;
  for (const edit of edits.filter((each) => each.file.status !== 'added' && !isSetUpAnew(each))) {
    const entries = newExclusionsIn(edit).filter(({ entry }) => !isMoved(stemOf(entry), edit.file));
    if (entries.length === 0) continue;
    code ??= (await tree?.list())?.map(({ path }) => path).filter(isOwnCode);
    const folder = edit.file.path.replace(/[^/]*$/, '');
    // A wide entry can make way for narrow ones.
    const wasExcluded = globMatcher(
      edit.removed.flatMap((line) => (excludes(edit.file, line, edit.before) ? entriesIn(line.text).map(globOf) : [])),
    );
    const paths = code
      ?.flatMap((path) => (path.startsWith(folder) ? path.slice(folder.length) : []))
      .filter((path) => !wasExcluded(path));
    const excluded = entries.find(({ entry, picksTests }) => {
      const named = globOf(entry);
      const matches = paths ? paths.filter(globMatcher([named])) : [named].filter(isOwnCode);
      // Leaving out tests or examples as a kind is a project's layout, and no exemption.
      return matches.some((path) => path === named || !(picksTests || isTestOrExample(path)));
    });
    if (excluded) found.set(edit.file, [onAdded('Code is newly excluded from a check', excluded)]);
  }
  return found;
}

const excludes = ({ path }: ChangedFile, line: ChangedLine, lines: Lines) =>
  path.endsWith('ignore') || /= \["ALL"\]/.test(line.text) || EXCLUDING_KEY.test(keyOf(line, lines));

function newExclusionsIn(edit: Edit) {
  const { file, before, after, added } = edit;
  const known = new Set(before.flatMap((text) => entriesIn(text)).map(stemOf));
  return added.flatMap((line) => {
    const entries = entriesIn(line.text).filter((entry) => !known.has(stemOf(entry)));
    if (entries.length === 0 || isComment(line.text) || /["'\s]!|^!/.test(line.text)) return [];
    const place = [file.path, line.text, ...parentsOf(after, line.index)].join('\n');
    const checker = CHECKER.exec(place)?.[0].toLowerCase();
    const isExclusion = checker && excludes(file, line, after);
    // A tool that the change installs checked nothing before, and neither did coverage without a threshold.
    const namesTool = (text = '') => text.toLowerCase().includes(checker ?? '');
    const isNewTool = () =>
      (added.some(({ text }) => namesTool(text) && VERSION.test(text)) && !before.some(namesTool)) ||
      (/coverage/i.test(place) && startsCoverage(edit));
    const picksTests = /jest|vitest/.test(checker ?? '') && !/coverage/i.test(place);
    // RuboCop and golangci-lint can also exempt a file from one rule only.
    const isForOneRule = /^\w+\/\w+:|^\s*rules:/m.test(place);
    return isExclusion && !isForOneRule && !isNewTool() ? entries.map((entry) => ({ ...line, entry, picksTests })) : [];
  });
}
