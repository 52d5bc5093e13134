// Commands and build files that still run tests, but fewer.
import { type Change, type ChangedFile, diffLines } from '../../core/change.js';
import { runsTests } from './ci.js';
import { type ChangedLine, type Edit, isComment, type Lines, onAdded, parentsOf, type Weakening } from './edit.js';

/** An option of a test runner that leaves tests out, and which ones. */
const LEAVES_OUT =
  /(?<=[\s"'=])(?:(?:--(?:deselect|ignore(?:-glob)?|testPathIgnorePatterns|exclude(?:-pattern|-group|-regex)?|grep-invert)|--?skip)[= ]|-[km] ?\\?["']not |--tag ~|--filter \S+![=~])[\\"']*(?<value>[^\s"',]+)(?: and not \w+)*|--pass(?:WithNoTests|-with-no-tests)\b/g;
const GRADLE_OFF = /\b(?:enabled|isEnabled) *= *false\b|\bonlyIf *\{ *false *\}/;
const GRADLE_TEST = /^\s*(?:tasks\.)?(?:test\b|(?:named|getByName|withType)\W+[tT]est\b)/;
const CMAKE_OFF = /\b(?:DISABLED|WILL_FAIL) +"?(?:TRUE|True|true|ON|YES|1)\b/;

export function findNarrowedRuns(edits: readonly Edit[], change: Change): Map<ChangedFile, Weakening[]> {
  const edited = edits.filter(({ file }) => file.status !== 'added');
  return new Map(edited.map((edit) => [edit.file, [...findLeftOut(edit, change), ...findDisabled(edit)]]));
}

/** A line without the options that leave tests out, its key and its punctuation. */
const bare = (text: string) => text.replace(LEAVES_OUT, '').replace(/^\s*(?:- )?(?:run|script|command):|\W/g, '');

/** A command that was there before, and gains nothing but options that leave tests out. */
function findLeftOut({ file, added, removed, before, after }: Edit, { files }: Change): Weakening[] {
  const commands = new Set(removed.map(({ text }) => bare(text)));
  const narrowed = added.filter((line) => {
    const options = [...line.text.matchAll(LEAVES_OUT)].filter(
      ({ 0: all, index }) => !before.some((text) => text?.includes(all)) && !followsOtherCommand(line.text, index),
    );
    if (options.length === 0 || isComment(line.text)) return false;
    const [command, rest] = [commandAround(line, after), bare(line.text)];
    if (!runsTests(command) && !/^\s*addopts\b/.test(command)) return false;
    const continuesOld = rest === '' && before.some((text = '') => bare(text) === bare(command));
    if (!commands.has(rest) && !continuesOld && rest !== 'addopts') return false;
    // Tests that the change names elsewhere are new, run in another step, or were left out in another way.
    const namesIt = (name: string, each: ChangedFile) =>
      (each.status !== 'modified' && each.path.includes(name)) ||
      diffLines(each).some(
        ({ kind, text }) =>
          kind !== 'context' && text.includes(name) && !isComment(text) && !(each === file && bare(text) === rest),
      );
    return options.some(([all, value]) => !files.some((each) => namesIt(nameOf(value ?? all), each)));
  });
  return narrowed.map((line) => onAdded('A command that runs tests now leaves some out', line));
}

/** In a chain of commands, an option belongs to the last one before it. */
function followsOtherCommand(text: string, index: number): boolean {
  const chain = text.slice(0, index).split(/&&|[;|] /);
  return chain.length > 1 && !runsTests(chain.at(-1) ?? '');
}

/** The last part of a path or of a test's id. */
const nameOf = (value: string) => value.replace(/\.\w{1,3}$/, '').match(/\w{3,}(?=\W*$)/)?.[0] ?? value;

/** The first line of a command that goes on over several. */
function commandAround({ index, text }: ChangedLine, lines: Lines): string {
  if (!/^\W*--?\w/.test(text) || runsTests(text)) return text;
  return lines.slice(0, index).findLast((each = '') => !/^\W*--?\w/.test(each) || runsTests(each)) ?? '';
}

function findDisabled({ file, added, removed, after }: Edit): Weakening[] {
  const gained = (off: RegExp) =>
    removed.some(({ text }) => off.test(text)) ? [] : added.filter(({ text }) => off.test(text) && !isComment(text));
  if (/\.gradle(?:\.kts)?$/.test(file.path)) {
    // The task itself, and not one of its reports.
    const isTestTask = ({ index, text }: ChangedLine) =>
      GRADLE_TEST.test(text.trim().search(GRADLE_OFF) === 0 ? (parentsOf(after, index)[0] ?? '') : text) &&
      !/report|jacoco|kover/i.test(text);
    return gained(GRADLE_OFF)
      .filter(isTestTask)
      .map((line) => onAdded('A build no longer runs its tests', line));
  }
  if (!/CMakeLists\.txt$|\.cmake$/.test(file.path) || added.some(({ text }) => /add_\w*test/i.test(text))) return [];
  return gained(CMAKE_OFF).map((line) =>
    onAdded(`A test is newly ${line.text.includes('WILL_FAIL') ? 'expected to fail' : 'skipped'}`, line),
  );
}
