import { asCall } from '../../languages/calls.js';
import { anyOf } from '../../languages/matches.js';
import { outline } from '../../languages/strings.js';
import { doubtAboutSource } from './outside.js';
import { fromPacks, type TreeRule } from './rule.js';
import { doubtAbout, ESCAPING, hitOn, inputsAt, isCleanedBy, isUserInput } from './values.js';

const PROCESS_ID = /^\W?(\w+_)?p?pids?$/;
const QUOTES = anyOf([ESCAPING, /shlex|list2cmdline/], 'i');
const WRITES_OPTIONS = /(flags|options|opts|args|arguments)$/i;
const OPTIONS = 'A function writes this part of the command. Make sure that it escapes each value.';
const WHOLE_COMMAND = 'The whole command comes from elsewhere. Make sure that no caller builds it from outside input.';
const PROGRAM = 'Only the path of the program varies. Make sure that it is trusted and holds no space.';

export const shellInjection: TreeRule = {
  ...fromPacks('shell-injection'),
  severity: 'major',
  title: 'A shell command is built from a non-constant value',
  rationale: 'A value with a space, a quote, `;` or `$(…)` in it changes the command or runs another one.',
  advice: 'Start the program without a shell and pass each argument on its own, as in a list.',
  relaxedInTests: true,
  reach: 20,
  check(site, danger) {
    const { leaf, file } = site;
    const { parts, values: all } = inputsAt(site, danger, ' ');
    const values = all.filter((value) => !isCleanedBy(QUOTES, value) && !PROCESS_ID.test(value.node.text));
    if (values.length === 0) return undefined;

    const isBuilt = outline(parts, '').trim() !== '';
    const areOptions = values.every(({ origin }) => WRITES_OPTIONS.test(asCall(origin)?.name ?? ''));
    const doubt = isBuilt ? (danger.isDeliberate?.(site) && PROGRAM) || (areOptions && OPTIONS) : WHOLE_COMMAND;
    const isCertain = !doubt || values.some((value) => isUserInput(value, file));
    if (!isCertain) return hitOn(leaf, file, values, parts, doubt);
    return hitOn(leaf, file, values, parts, doubtAbout(values, file) ?? doubtAboutSource(values, file, danger));
  },
};
