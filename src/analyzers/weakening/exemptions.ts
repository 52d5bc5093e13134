import { posix } from 'node:path';
import type { Change, ChangedFile } from '../../core/change.js';
import { globMatcher } from '../../core/globs.js';
import { isFixture, isTestOrExample, looksDerived } from '../../core/path-kind.js';
import { changedOn, type Edit, isComment, onAdded, onRemoved, parentsOf, type Weakening } from './edit.js';
import { holdsSettings } from './settings.js';
import { CODE } from './tests.js';

/** Lines that exempt a whole file. One that names the rules which it turns off is a narrower choice, and no match. */
const EXEMPTIONS: readonly { pattern: RegExp; undoneBy?: RegExp; tool: string }[] = [
  {
    tool: 'type checker',
    pattern:
      /^(?:\/\/|\/\*+) *@(?:ts-nocheck|noflow)\b|^# *(?:type: *ignore *$|mypy: *ignore-errors|pyre-ignore-all-errors *$|typed: ignore)/,
  },
  { tool: 'type checker', pattern: /^#nullable disable *$/, undoneBy: /#nullable (?:enable|restore)/ },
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
  /^\/\/ *@ts-check\b|^# *(?:typed: (?:true|strict|strong)|pyright: *strict)|declare\(strict_types ?= ?1\)|^#!\[(?:deny|forbid)\((?:warnings|clippy::all)/;

/** A comment or an attribute that takes its own file out of a check. */
export function findExemptingLines(file: ChangedFile, change: Change): Weakening[] {
  const added = changedOn('RIGHT', file);
  const removed = changedOn('LEFT', file);
  const found = EXEMPTIONS.flatMap(({ pattern, undoneBy, tool }) => {
    const line = added.find(({ text }) => pattern.test(text));
    if (!line || added.some(({ index, text }) => index > line.index && undoneBy?.test(text))) return [];
    // A file that is split or moved takes its exemption along.
    const sources = file.status === 'added' ? change.files.flatMap((each) => changedOn('LEFT', each)) : removed;
    return sources.some(({ text }) => pattern.test(text))
      ? []
      : [onAdded(`The whole file is exempted from the ${tool}`, line)];
  });
  const optIn = file.status === 'deleted' ? undefined : removed.find(({ text }) => OPT_IN.test(text));
  const isKept = () =>
    added.some(({ text }) => OPT_IN.test(text)) ||
    isSetForAll(change) ||
    posix.extname(file.oldPath ?? file.path) !== posix.extname(file.path);
  return optIn && !isKept() ? [...found, onRemoved('The file is no longer checked strictly', optIn)] : found;
}

function isSetForAll({ files }: Change): boolean {
  const others = files.filter(({ path }) => !CODE.test(path));
  return others.some((file) => changedOn('RIGHT', file).some(({ text }) => /checkJs|strict|warnings|lints/.test(text)));
}

const EXCLUDING_KEY =
  /(?:exclu[ds]|ignore(?:s|Patterns|Files|[_-]paths)\b|IgnorePatterns|globalIgnores|\bomit\b|skip-(?:files|dirs))/i;
const CHECKER =
  /[tj]sconfig|lint|biome|ruff|flake8|mypy|pyright|rubocop|phpstan|psalm|phpcs|golangci|detekt|coverage|jest|vitest/i;
const GENERATED = /generated|\bgen\b|_pb2|\.pb\.|\.d\.ts$|migrations?\/|schema\.rb$|\.config\.\w+$|(?:^|\/)\./i;

/** An entry in a tool's list of exclusions that takes out code which it checked before. */
export async function findExcludedFiles(edit: Edit, { before: tree, files }: Change): Promise<Weakening[]> {
  const { file, before, after } = edit;
  if (file.status === 'added') return [];
  const entriesIn = (text: string) =>
    text
      .replace(/ #.*/, '')
      .match(/[\w*.][\w*./-]*/g)
      ?.filter((word) => /[/.]/.test(word)) ?? [];
  const stemOf = (entry: string) => entry.replace(/^[*./]+|[*/]+$/g, '');
  // An exclusion may come from another settings file.
  const moved = files.filter(({ path }) => holdsSettings(path)).flatMap((each) => changedOn('LEFT', each));
  const known = new Set(
    [...before, ...moved.map(({ text }) => text)].flatMap((text = '') => entriesIn(text)).map(stemOf),
  );
  const entries = edit.added.flatMap((line) => {
    const [parent = '', ...others] = parentsOf(after, line.index);
    const place = [file.path, line.text, parent, ...others].join('\n');
    const isExclusion =
      file.path.endsWith('ignore') ||
      EXCLUDING_KEY.test(/[:=(]/.test(line.text) ? line.text.replace(/[:=(].*/, '') : parent);
    // RuboCop and golangci-lint can also exempt a file from one rule only.
    const isForOneRule = /^\w+\/\w+:|^\s*rules:/m.test(place);
    if (isComment(line.text) || /["'\s]!|^!/.test(line.text) || !isExclusion || isForOneRule || !CHECKER.test(place))
      return [];
    return entriesIn(line.text)
      .filter((entry) => !known.has(stemOf(entry)))
      .map((entry) => ({ ...line, entry }));
  });
  if (entries.length === 0) return [];

  const folder = posix.dirname(file.path);
  const paths =
    tree &&
    (await tree.list()).map(({ path }) => posix.relative(folder, path)).filter((path) => !path.startsWith('../'));
  const isOwnCode = (path: string) =>
    CODE.test(path) && !looksDerived(path) && !isFixture(path) && !GENERATED.test(path);
  const excluded = entries.find(({ entry }) => {
    const named = entry.replace(/^\.?\//, '');
    const matches = paths ? paths.filter(globMatcher([named])) : [named];
    // Leaving out tests or examples as a kind is a project's layout, and no exemption.
    return matches.some((path) => isOwnCode(path) && (path === named || !isTestOrExample(path)));
  });
  return excluded ? [onAdded('Code is newly excluded from a check', excluded)] : [];
}
