import type { ChangedFile, Tree } from '../../core/change.js';
import { isAutomation } from './ci.js';
import {
  type ChangedLine,
  type Edit,
  essenceOf,
  isComment,
  isSetUpAnew,
  keyOf,
  type Lines,
  onAdded,
  onRemoved,
  parentsOf,
  type Weakening,
} from './edit.js';

const SETTINGS_FILE =
  /(?:^|\/)(?:[tj]sconfig[\w.-]*\.json|(?:package|composer|deno|pyrightconfig|biome)\.jsonc?|[\w.-]*\.conf(?:ig)?\.(?:[cm]?[jt]s|json)|\.(?:eslint|nyc|c8|coverage|pylint|oxlint)rc[\w.]*|\.(?:eslintignore|flake8|simplecov|editorconfig|clang-tidy|rubocop\w*\.yml)|(?:pyproject|\.?ruff|Cargo|\.?tarpaulin)\.toml|(?:setup|gcovr)\.cfg|(?:tox|\.?mypy|pytest)\.ini|\.?(?:codecov|golangci|testcoverage|detekt)\.ya?ml|(?:phpstan|psalm|\.?phpcs|phpunit|infection)[\w.-]*|pom\.xml|[\w.-]+\.(?:gradle(?:\.kts)?|csproj|props|cmake|runsettings)|CMakeLists\.txt|meson\.build|(?:spec|test|rails)_helper\.rb)$/;

export const holdsSettings = (path: string): boolean => SETTINGS_FILE.test(path) || isAutomation(path);

/** A number that says how much a check demands. */
interface Threshold {
  title: string;
  /** It matches the setting's name and, as `value`, its number. */
  pattern: RegExp;
  /** What the file's path or the lines above the setting must show. */
  under?: RegExp;
  /** A higher number demands less. */
  isCeiling?: boolean;
}

const threshold = (name: RegExp) =>
  new RegExp(`(${name.source})["']?[\\s:=>("']{1,6}(?:BigDecimal\\(["']?)?(?<value>\\d*\\.?\\d+|max)`, 'gi');
/** What `max` meant before PHPStan 2. A project that upgrades writes the number to keep its level. */
const PHPSTAN_MAX = 9;
const COVERAGE = 'A coverage threshold is lowered';
const THRESHOLDS: readonly Threshold[] = [
  {
    title: COVERAGE,
    pattern: threshold(
      /fail[_-]under[\w-]*|min(?:imum)?[_-]?(?:coverage\w*|msi)|coverage[_-]?(?:threshold|min\w*)|minBound|p:Threshold|--(?:lines|branches|functions|statements)|--coverage\S* --min/,
    ),
  },
  {
    title: COVERAGE,
    pattern: threshold(
      /\b(?:lines?|branch(?:es)?|functions|statements|minimum|minValue|target|total|file|package|Threshold(?=>))/,
    ),
    under: /coverage|threshold|codecov|nyc|\bc8|jacoco|kover|<limit>|violationRules|\.csproj|\.props/i,
  },
  { title: 'A strictness level is lowered', pattern: threshold(/\blevel/), under: /phpstan/ },
  { title: 'A strictness level is lowered', pattern: threshold(/errorLevel/), under: /psalm/, isCeiling: true },
  { title: 'More warnings are allowed', pattern: threshold(/--max-warnings|maxIssues/), isCeiling: true },
];

const setTo = (names: RegExp, values: RegExp) =>
  new RegExp(`(?<![\\w-])(${names.source})["']?(?:\\.set)?[\\s:=>("']{1,6}(?:${values.source})\\b`, 'i');
const MAIN_SWITCH =
  /strict|(?:treat|all)?WarningsAsErrors|Nullable|failOn(?:Warning|Violation|Risky)|check-?coverage|werror/;
const STRICTNESS =
  /strict(?:NullChecks|FunctionTypes|BindCallApply|PropertyInitialization|Templates|_optional|_equality)|noImplicit\w+|noUn(?:used|checked)\w+|noFallthrough\w+|checkJs|useUnknownInCatchVariables|(?:disallow|warn)_\w+|check_untyped_defs|xfail_strict|abortOnError|typeCheckingMode/;
const LENIENCY = /ignore_errors|ignoreBuildErrors|ignoreDuringBuilds|(?:is)?ignoreFailures|testFailureIgnore|skipTests/;

const TURNS_OFF = [
  setTo(new RegExp(`${MAIN_SWITCH.source}|${STRICTNESS.source}`), /false|off|disable/),
  setTo(LENIENCY, /true/),
];
/** These are off unless a line turns them on. */
const TURNS_ON = [
  setTo(MAIN_SWITCH, /true|enable/),
  setTo(/typeCheckingMode/, /strict/),
  /(-Werror)(?![=\w-])|(-D ?warnings|--deny[ =]warnings)|mypy.* (--strict)\b/,
];
/** Every tool has its own words for strictness, and most hold one of these. */
const STRICT_WORD = /\w*(?:strict|warnings|werror)\w*/g;
/** In other tools' files, `strict` is about something else. */
const TYPE_CHECKER = /[tj]sconfig|mypy|pyright|compilerOptions|deno/;
/** From version 6 on, TypeScript is strict unless it is told otherwise. */
const STRICT_COMPILER = /"typescript": "[\^~]?(?:[6-9]|\d\d)\./;
const NEW_DEFAULT = /^(?:strict|nouncheckedsideeffectimports)$/;
const LINTER = /eslint|oxlint|biome|rubocop|detekt|editorconfig|lints/;
const LINT_RULE = /^(?<name>.*?[:=][\s["']*)(?:(?<on>error|deny|forbid|2|true)|(?<off>off|allow|none|0|false))\b/;

const placeOf = (path: string, lines: Lines, { index, text }: ChangedLine) =>
  [path, text, ...parentsOf(lines, index)].join('\n');

/** What a change's settings files gain and lose together, since a setting can move between them. */
interface Moves {
  addedNumbers: ReadonlySet<number>;
  /** The coverage thresholds that the other files gain. */
  coverageBeside(edit: Edit): number[];
  /** Whether a switch that is dropped may be set in another place, or in other words. */
  mayRespell(name: string): boolean;
  /** Whether the change moves to a compiler that turns this switch on by itself. */
  becomesDefault(name: string): boolean;
  wereOff: ReadonlySet<string | undefined>;
  turnedOn: ReadonlySet<string | undefined>;
}

const nameIn = (patterns: readonly RegExp[], text: string) =>
  patterns
    .map((pattern) => pattern.exec(text)?.slice(1).find(Boolean))
    .find(Boolean)
    ?.toLowerCase()
    .replace(/^-+/, '');

const switchOnIn = (text: string) => nameIn([...TURNS_ON, setTo(STRICTNESS, /true/)], text);

/** Thresholds that sink, and strictness that is turned off. */
export async function findWeakenedSettings(all: readonly Edit[], tree?: Tree): Promise<Map<ChangedFile, Weakening[]>> {
  const code = (lines: ChangedLine[]) => lines.filter(({ text }) => !isComment(text));
  const edits = all.map((edit) => ({ ...edit, added: code(edit.added), removed: code(edit.removed) }));
  const added = edits.flatMap((edit) => edit.added).map(({ text }) => text);
  const dropsStrict = edits.some(({ removed }) => removed.some(({ text }) => text.includes('"strict"')));
  const manifest = dropsStrict ? (await tree?.read(['package.json']))?.get('package.json') : undefined;
  const isDefault = dropsStrict && [...added, manifest ?? ''].some((text) => STRICT_COMPILER.test(text));
  const removed = edits.flatMap((edit) => edit.removed).map(({ text }) => text);
  const wordsOf = (lines: string[]) => new Set(lines.join('\n').toLowerCase().match(STRICT_WORD));
  const known = wordsOf(removed);
  const speaksOfIt = [...wordsOf(added)].some((word) => !known.has(word));
  const [isStrict, wasStrict] = [added, removed].map((lines) => lines.some((text) => STRICT_COMPILER.test(text)));
  const moves = {
    addedNumbers: new Set(added.flatMap((text) => text.match(/\d*\.?\d+/g) ?? []).map(Number)),
    coverageBeside: (edit: Edit) =>
      edits
        .filter((other) => other !== edit)
        .flatMap(({ file, added, after }) =>
          THRESHOLDS.flatMap((kind) => (kind.title === COVERAGE ? thresholdsIn(kind, file, added, after) : [])),
        )
        .map(({ value }) => value),
    mayRespell: (name: string) =>
      speaksOfIt ||
      (name === 'strict' && isDefault) ||
      added.some((text) => nameIn(TURNS_ON, text) === name || new RegExp(`\\b${name}\\b`, 'i').test(text)),
    becomesDefault: (name: string) => isStrict === true && !wasStrict && NEW_DEFAULT.test(name),
    turnedOn: new Set(added.map(switchOnIn)),
    wereOff: new Set(removed.map((text) => nameIn(TURNS_OFF, text))),
  };
  const weakeningsIn = (edit: Edit) => [
    ...THRESHOLDS.flatMap((kind) => findLowered(kind, edit, moves)),
    ...findTurnedOff(edit, moves),
    ...(isSetUpAnew(edit) ? [] : findRulesOff(edit)),
  ];
  const edited = edits.filter(({ file }) => file.status !== 'added' && file.status !== 'deleted');
  return new Map(edited.map((edit) => [edit.file, weakeningsIn(edit)]));
}

function thresholdsIn(kind: Threshold, { path }: ChangedFile, changed: readonly ChangedLine[], lines: Lines) {
  return changed.flatMap((line) =>
    Array.from(line.text.matchAll(kind.pattern), (match) => ({
      ...line,
      name: match[1],
      setting: match[0],
      value: match.groups?.value === 'max' ? PHPSTAN_MAX : Number(match.groups?.value),
    })).filter(() => kind.under?.test(placeOf(path, lines, line)) ?? true),
  );
}

/** Whether a file asks for some coverage for the first time. */
export function startsCoverage({ file, added, before, after }: Edit): boolean {
  const asks = (changed: readonly ChangedLine[], lines: Lines) =>
    THRESHOLDS.some((kind) => kind.title === COVERAGE && thresholdsIn(kind, file, changed, lines).length > 0);
  const old = before.map((text = '', index) => ({ index, text }));
  return asks(added, after) && !asks(old, before);
}

function findLowered(kind: Threshold, edit: Edit, moves: Moves): Weakening[] {
  const now = thresholdsIn(kind, edit.file, edit.added, edit.after);
  return thresholdsIn(kind, edit.file, edit.removed, edit.before).flatMap((old) => {
    const at = now.findIndex(({ name }) => name === old.name);
    const [next] = at < 0 ? [] : now.splice(at, 1);
    if (next)
      return (kind.isCeiling ? next.value > old.value : next.value < old.value) ? [onAdded(kind.title, next)] : [];
    const isMoved =
      moves.addedNumbers.has(old.value) ||
      moves.coverageBeside(edit).some((value) => value >= old.value) ||
      edit.after.some((text = '') => text.includes(old.setting));
    return kind.title === COVERAGE && old.value > 0 && !isMoved && !isSetUpAnew(edit)
      ? [onRemoved('A coverage threshold is removed', old)]
      : [];
  });
}

function findTurnedOff(edit: Edit, moves: Moves): Weakening[] {
  const { file, before, after } = edit;
  const isStrictness = (name: string | undefined, lines: Lines, line: ChangedLine): name is string =>
    name !== undefined && (name !== 'strict' || TYPE_CHECKER.test(placeOf(file.path, lines, line)));
  const title = 'A strictness setting is turned off';

  const demandsMore = ({ text }: ChangedLine) => switchOnIn(text);
  const [on, wereOn] = [new Set(edit.added.map(demandsMore)), new Set(edit.removed.map(demandsMore))];
  // A project that becomes stricter may leave one part out.
  const becomesStrict = [...on].some((name) => name && !wereOn.has(name));
  const turnedOff = edit.added.filter((line) => {
    const name = nameIn(TURNS_OFF, line.text);
    if (!isStrictness(name, after, line) || moves.wereOff.has(name)) return false;
    return (
      !moves.turnedOn.has(name) &&
      (wereOn.has(name) || !(becomesStrict || moves.becomesDefault(name) || isSetUpAnew(edit)))
    );
  });
  // So may one that takes in what it left out.
  const lists = (changed: ChangedLine[], lines: Lines) =>
    changed.some((line) => /^\W*exclude\b/.test(keyOf(line, lines)));
  const takesIn = lists(edit.removed, before) && !lists(edit.added, after);
  const dropped = edit.removed.filter((line) => {
    const name = nameIn(TURNS_ON, line.text);
    if (!isStrictness(name, before, line) || moves.mayRespell(name) || isSetUpAnew(edit)) return false;
    const isKept = (text = '') => !isComment(text) && nameIn(TURNS_ON, text) === name;
    // A .NET project inherits from files that it does not name.
    const isInherited =
      file.path.endsWith('.csproj') || after.some((text) => text?.includes('extends')) || after.some(isKept);
    return !isInherited;
  });
  return [
    ...(takesIn ? [] : turnedOff).map((line) => onAdded(title, line)),
    ...dropped.map((line) => onRemoved(title, line)),
  ];
}

/** A linter's rule that was an error and is now off. */
function findRulesOff({ file, before, after, added, removed }: Edit): Weakening[] {
  const ruleIn = (lines: Lines, line: ChangedLine, state: 'on' | 'off') => {
    const groups = LINT_RULE.exec(line.text)?.groups;
    const isSwitch = !/true|false/.test(groups?.[state] ?? '') || /enabled|active/i.test(groups?.name ?? '');
    if (!groups?.[state] || !isSwitch || !LINTER.test(placeOf(file.path, lines, line))) return undefined;
    return essenceOf(`${parentsOf(lines, line.index)[0]}${groups.name}`).replace('[', '');
  };
  // A rule can be on for some files and off for others, and a plugin's rule can take over from the linter's own.
  const wereOn = new Set(removed.flatMap((line) => ruleIn(before, line, 'on') ?? []));
  for (const rule of added.flatMap((line) => ruleIn(after, line, 'on') ?? [])) {
    wereOn.delete(rule);
    wereOn.delete(rule.replace(/@?[\w-]+\//, ''));
  }
  return added
    .filter((line) => wereOn.has(ruleIn(after, line, 'off') ?? ''))
    .map((line) => onAdded("A linter's rule is turned off", line));
}
