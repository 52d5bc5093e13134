import type { Change, ChangedFile, Tree } from '../../core/change.js';
import { groupBy } from '../../core/collections.js';
import { isTest } from '../../languages/path-kind.js';
import {
  type ChangedLine,
  changedOn,
  type Edit,
  essenceOf,
  indentOf,
  isComment,
  isRetired,
  type Lines,
  MAX_LINE_LENGTH,
  onAdded,
  onRemoved,
  parentsOf,
  readTexts,
  type Weakening,
} from './edit.js';

const PIPELINE =
  /^\.(?:github|gitea|forgejo)\/(?:workflows|actions)\/.*\.ya?ml$|^\.(?:circleci|buildkite|woodpecker|gitlab|azure-pipelines)\/.*\.ya?ml$|(?:^|\/)(?:\.gitlab-ci|\.travis|\.drone|\.woodpecker|\.cirrus|\.?appveyor|bitbucket-pipelines|azure-pipelines[\w.-]*)\.ya?ml$|(?:^|\/)Jenkinsfile$/;
/** Files that hold the commands which a pipeline calls. */
const TASKS =
  /(?:^|\/)(?:package\.json|composer\.json|Makefile|[Jj]ustfile|Taskfile\.ya?ml|tox\.ini)$|^(?:\.?ci|scripts?|\.husky)\/[\w/-]+(?:\.sh)?$/;

const RUNS_TESTS =
  /(?<![\w/.@:=-])(?:\S*bin\/|\.\/)?(?:pytest|tox|nox|jest|vitest|mocha|ava|rspec|phpunit|pest|ctest|gotestsum|(?:npm|yarn|pnpm|bun|deno|composer|turbo|nx|make|just|task|rake|rails|artisan|go|cargo|dotnet|gradlew?|mvnw?|meson|bazel|hatch|playwright|cypress|manage\.py|node|python3? -m)\b[^|&;#]{0,80}?[ :](?:--test|tests?|unittest|nextest|spec|verify|e2e)|(?:make|gradlew?) check|[\w/.-]*(?:\/|run[_-])tests?(?:\.sh|\.py))(?![\w/.@=-]|: )/;
const RUNS_CHECK =
  /\b(?:\w*lint|tsc|typecheck|mypy|pyright|ruff|flake8|rubocop|phpstan|psalm|phpcs|clippy|vet|check|audit|test|biome|detekt)\b/;
/** Lines that name a runner and do not run it. */
const NO_COMMAND =
  /^\s*(?:- )?(?:name|displayName|description|key|id|if|needs|label|uses|image|path):|(?<![\w-])(?:install|add|require|echo|update)\b|\b[tn]ox -[es] (?:cov|doc|lint|style|fix|typ|mypy)|--(?:notest|no-run|version|collect-only)\b|==|^\s*"[\w@/-]+": "[\^~\d]/;
/** Steps and commands whose failure says nothing about the change. */
const HOUSEKEEPING =
  /upload|download|artifact|cache|codecov|coveralls|comment|notif|slack|label|report|publish|deploy|clean|\b(?:rm|rmdir|mkdir|cp|mv|cat|ls|grep|find|p?kill\w*|logs?|stop|down|prune|git|gh|curl|apt(?:-get)?|brew|\w*install|update|chmod|echo)\b/i;

const TOLERATES_FAILURE =
  /^\s*(?:- )?(?:(?:continue-on-error|continueOnError|allow_failure|soft_fail): *["']?(?:\$\{\{ *)?true\b|failure: ignore)/i;
const NEVER_RUNS =
  /^\s*(?:- )?(?:(?:if|condition|when): *["']?(?:\$\{\{ *)?false\b(?! *\|\|)|if: .*&& *false\b)|^ {2,4}when: never/i;
/** Jobs that build or ship are often left to a button, so these count only on a check. */
const PUT_ASIDE = /^ {2,4}when: manual|^\s*- when: never|^\s*enabled: false/;
const SWALLOWS_FAILURE =
  /\|\| *(?:true\b|:(?=\s|"|$)|exit 0|echo\b(?!.*\b(?:exit 1|false)\b))|; *(?:true|exit 0)\b| --exit-zero\b/;
const LEAVES_OUT_TESTS = / -DskipTests\b(?!=false)| -Dmaven\.test\.(?:skip|failure\.ignore)\b(?!=false)| -x test\b/;

export const isPipeline = (path: string): boolean => PIPELINE.test(path);
export const isAutomation = (path: string): boolean => PIPELINE.test(path) || TASKS.test(path);

export const runsTests = (text: string) =>
  !isComment(text) &&
  !NO_COMMAND.test(text.replace(/.*&&/, '')) &&
  RUNS_TESTS.test(text) &&
  !LEAVES_OUT_TESTS.test(text);
const isCheck = (text: string) => runsTests(text) || (RUNS_CHECK.test(text) && !HOUSEKEEPING.test(text));
/** A line of a step that gives it away as a check, whatever else the step does. */
const showsCheck = (text: string) =>
  runsTests(text) || /name: *["']?run (?:\w+ )?tests\b/i.test(text) || (!/[:#/]/.test(text) && isCheck(text));
const commandOf = (text: string) => essenceOf(text.replace(/^\s*(?:- )?(?:(?:run|script|command):)?/, ''));

/** A command without what only changes its report. */
const testsRunBy = (text: string) =>
  commandOf(
    text.replace(/ --cov\S*(?: (?:term|xml|html)\S*)?| -(?:v+|q|-verbose)\b|(?:coverage run|python3?) -m /g, ''),
  );

export async function findWeakenedPipelines(edits: readonly Edit[], change: Change) {
  const found = new Map<ChangedFile, Weakening[]>();
  for (const edit of edits.filter(({ file }) => isAutomation(file.path) && file.status !== 'added')) {
    const flags = isPipeline(edit.file.path) ? [...findFlaggedSteps(edit), ...findHiddenJobs(edit)] : [];
    const removed = await findRemovedTests(edit, change);
    found.set(edit.file, [
      ...flags,
      ...findSwallowedFailures(edit),
      ...findUncheckedScripts(edit),
      ...removed,
      ...findBuildsWithoutTests(edit),
    ]);
  }
  return found;
}

/** A step or job that was there before, and now may fail or never runs. */
function findFlaggedSteps({ before, after, added }: Edit): Weakening[] {
  const flagged = (lines: Lines, flag: RegExp) => lines.filter((text = '') => flag.test(text)).length;
  const gained = [TOLERATES_FAILURE, NEVER_RUNS, PUT_ASIDE].filter(
    (flag) => flagged(after, flag) > flagged(before, flag),
  );
  const placesIn = (lines: Lines) => groupBy(lines.keys(), (index) => commandOf(lines[index] ?? ''));
  const [placesBefore, placesAfter] = [placesIn(before), placesIn(after)];
  return added.flatMap((line) => {
    const flag = gained.find((pattern) => pattern.test(line.text));
    // In a matrix, it is a variable's name.
    if (!flag || parentsOf(after, line.index).some((text) => text.trim() === 'matrix:')) return [];
    // GitLab's first rule decides for the whole job.
    const step = stepAround(after, line.index - Number(after[line.index - 1]?.trim() === 'rules:'));
    if (flag === PUT_ASIDE && !step.some(showsCheck)) return [];
    const isJob = !/^\s*- /.test(step[0] ?? '');
    const names = isJob
      ? step.slice(0, 1)
      : step.filter((text) => /^\s*(?:- )?(?:name|run|uses|script|task|command): *[^|>\s]/.test(text));
    // Several jobs can have a step of one name, so a new step shows in their number.
    const strict = (lines: Lines, places: number[] = []) =>
      places.filter((index) => flagged(stepAround(lines, index + Number(isJob)), flag) === 0).length;
    const wasStrict = names
      .map(commandOf)
      .some((name) => strict(before, placesBefore.get(name)) > strict(after, placesAfter.get(name)));
    const isHousekeeping = !step.some(showsCheck) && HOUSEKEEPING.test((names.length > 0 ? names : step).join('\n'));
    // In a hunk, the step's first lines can be out of view.
    if (!(wasStrict || names.length === 0) || isHousekeeping || isOutcomeRead(step, after)) return [];
    return [
      onAdded(
        flag === TOLERATES_FAILURE ? 'A CI step may now fail without failing the build' : 'A CI step no longer runs',
        line,
      ),
    ];
  });
}

/** GitLab does not run a job whose name starts with a dot, unless other jobs are made from it. */
function findHiddenJobs({ added, removed, after }: Edit): Weakening[] {
  const isHidden = ({ index, text }: ChangedLine) =>
    /^\.[\w:-]+:$/.test(text) &&
    removed.some((old) => `.${old.text}` === text) &&
    !after.some((other = '', at) => at !== index && other.includes(text.slice(0, -1))) &&
    stepAround(after, index + 1).some(showsCheck);
  return added.filter(isHidden).map((line) => onAdded('A CI step no longer runs', line));
}

/** A later step can deal with the failure. */
function isOutcomeRead(step: readonly string[], lines: Lines): boolean {
  const id = /^\s*(?:- )?id: *([\w-]+)/m.exec(step.join('\n'))?.[1];
  return id !== undefined && lines.some((text) => text?.includes(`steps.${id}.outcome`));
}

/** The lines of the YAML mapping to which a key belongs, with the line that opens it. */
function stepAround(lines: Lines, index: number): string[] {
  const text = lines[index] ?? '';
  const depth = /^\s*(?:- )?/.exec(text)?.[0].length ?? 0;
  const isInside = (line?: string) =>
    line !== undefined && (line.trim() === '' || isComment(line) || indentOf(line) >= depth);
  let [start, end] = [index, index + 1];
  while (start > 0 && isInside(lines[start])) start--;
  while (isInside(lines[end])) end++;
  return lines.slice(start, end).filter((line) => line !== undefined);
}

/** A command that was there before, and whose failure is now ignored. */
function findSwallowedFailures({ file, added, removed }: Edit): Weakening[] {
  const strict = removed.filter(({ text }) => !SWALLOWS_FAILURE.test(text) && !isComment(text));
  const commands = new Set(strict.map(({ text }) => commandOf(text)));
  const wasThere = ({ text }: ChangedLine) =>
    commands.has(commandOf(text.replace(SWALLOWS_FAILURE, '').replace(/(?<=\S) +(?:#.*|["'].*["'])$/, '')));
  return added.map(withMakePrefixSpelt).flatMap((line) => {
    if (isComment(line.text) || !SWALLOWS_FAILURE.test(line.text)) return [];
    const command = line.text.slice(0, line.text.search(SWALLOWS_FAILURE));
    const counts = isCheck(command) || (isPipeline(file.path) && !HOUSEKEEPING.test(command));
    const isEdit =
      wasThere(line) ||
      commands.has(commandOf(command)) ||
      (runsTests(command) && strict.some(({ text }) => runsTests(text)));
    return counts && isEdit ? [onAdded('The failure of a check is now ignored', line)] : [];
  });
}

/** A script that is told to go on after a failure, ahead of a check that it ran before, and never asks how that ended. */
function findUncheckedScripts({ added, removed, before, after }: Edit): Weakening[] {
  const goesOn = ({ text }: ChangedLine) => /^\s*(?:- )?(?:run: )?set \+e\b/.test(text);
  if (removed.some(goesOn)) return [];
  return added.filter(goesOn).flatMap((line) => {
    const below = after.slice(line.index + 1).map((text = '') => text);
    const end = below.findIndex(
      (text) => text.trim() !== '' && indentOf(text) < (line.text.includes('run:') ? Infinity : indentOf(line.text)),
    );
    const rest = [line.text.replace(/.*set \+e[ ;&]*/, ''), ...(end < 0 ? below : below.slice(0, end))];
    const strictAt = rest.findIndex((text) => /\bset -e/.test(text));
    const isOldCheck = (text: string) =>
      !isComment(text) && isCheck(text) && before.some((old = '') => commandOf(old) === commandOf(text));
    const isIgnored =
      rest.slice(0, strictAt < 0 ? undefined : strictAt).some(isOldCheck) && !/\$\?|PIPESTATUS/.test(rest.join('\n'));
    return isIgnored ? [onAdded('The failure of a check is now ignored', line)] : [];
  });
}

/** Make ignores the failure of a command that starts with a dash. */
function withMakePrefixSpelt({ index, text }: ChangedLine): ChangedLine {
  return { index, text: text.replace(/^\t(@?)-(.*)/, '\t$1$2 || true') };
}

/** A build that ran its tests along the way and is now told not to, while no other step runs them. */
function findBuildsWithoutTests({ added, removed, after }: Edit): Weakening[] {
  const commands = new Set(removed.map(({ text }) => commandOf(text)));
  const builds = added.filter(
    ({ text }) => LEAVES_OUT_TESTS.test(text) && commands.has(commandOf(text.replace(LEAVES_OUT_TESTS, ''))),
  );
  if (builds.length === 0 || after.some((text = '') => runsTests(text))) return [];
  return builds.map((line) => onAdded('A build no longer runs its tests', line));
}

/** A command that ran tests, with none in its place anywhere in the change. */
async function findRemovedTests(edit: Edit, change: Change): Promise<Weakening[]> {
  const { file, removed, after } = edit;
  const isStep = isPipeline(file.path);
  const remaining = new Set(after.map((text = '') => testsRunBy(text)));
  const lost = removed.find(
    ({ text }) => runsTests(text) && !remaining.has(testsRunBy(text)) && (isStep || /^\s*"test":/.test(text)),
  );
  const pipelines = change.files.filter(({ path }) => isPipeline(path));
  if (!lost || (!isStep && file.status === 'deleted') || isRetired(file, pipelines)) return [];
  const addedLines = change.files.filter(({ path }) => isAutomation(path)).flatMap((each) => changedOn('RIGHT', each));
  const isReplaced = addedLines.some(({ text }) => runsTests(text) || mayRunTests(text));
  const wentWithTests = change.files.some(({ path, status }) => status === 'deleted' && isTest(path));
  // A workflow that publishes or measures repeats the tests of the one that guards changes.
  const mayRepeat = file.status === 'deleted' || /publish|release|deploy|cov/i.test(file.path);
  if (
    isReplaced ||
    widensTestStep(edit) ||
    wentWithTests ||
    (await isServiceLeft(file, change)) ||
    (mayRepeat && (await hasOtherTestRun(change)))
  )
    return [];
  return [onRemoved('A step that runs tests is removed', lost)];
}

/** A step that loses its condition can take over from one that ran in the other cases. */
function widensTestStep({ before, after, removed }: Edit): boolean {
  const isCondition = (text: string) => /^\s*(?:- )?if:/.test(text);
  const tests = removed
    .flatMap(({ index, text }) => (isCondition(text) ? stepAround(before, index) : []))
    .filter(runsTests);
  const gone = new Set(removed.map(({ text }) => text));
  return after.some(
    (text = '', index) => tests.includes(text) && !gone.has(text) && !stepAround(after, index).some(isCondition),
  );
}

/** Another workflow, a script or a task can run the tests under any name. */
function mayRunTests(text: string): boolean {
  if (isComment(text) || LEAVES_OUT_TESTS.test(text) || /\b(?:echo|exit 0)\b|: *"?true\b|": "[\^~\d]/.test(text))
    return false;
  return /uses: *(?:\.\/|\S+\.ya?ml|\S*test)|^\s*"test":|\b(?:make|just|task|rake|gradlew?|mvnw?|(?:npm|yarn|pnpm|bun) run|coverage)\b(?! +(?:build|lint|docs?|format)\b)|\.\/\w|\.(?:sh|ps1)\b|run: *\$\{\{|test/i.test(
    text.replace(/^\s*(?:- )?name:.*|\w+-latest/, ''),
  );
}

/** A project that has moved to another CI service deletes the file of the old one, which no longer ran. */
async function isServiceLeft({ path, status }: ChangedFile, { after }: Change): Promise<boolean> {
  return status === 'deleted' && !path.includes('/workflows/') && (await readPipelines(after)).length > 0;
}

async function hasOtherTestRun({ after }: Change): Promise<boolean> {
  const builds = /\bmake \w*test|\brun: \S*mvnw? |gradlew? build|^\s*command: test\b/;
  return (await readPipelines(after)).some(
    (line) => runsTests(line) || (builds.test(line) && !LEAVES_OUT_TESTS.test(line)),
  );
}

/** The lines of all pipelines, changed or not, without comments. */
export async function readPipelines(tree?: Tree): Promise<string[]> {
  return (await readTexts(tree, isPipeline))
    .flatMap((text) => text.split(/\r?\n/))
    .filter((line) => line.length <= MAX_LINE_LENGTH && !isComment(line));
}
