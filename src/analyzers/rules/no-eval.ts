import { outline } from '../../languages/strings.js';
import { doubtAboutSource } from './outside.js';
import { fromPacks, type TreeRule } from './rule.js';
import { hitOn, inputsAt, isUserInput, isValidated, originText, VALIDATED } from './values.js';

/** More constant text than this around the values is a program being written, not an expression being wrapped. */
const GENERATED_CODE_LENGTH = 60;
const READS_SOURCE = /\bcompile\(|\.read(_text|FileSync)?\(|\bfile_get_contents\(/;
const LOADS_CODE =
  'This looks like a deliberate loader or generator of code. Make sure that only trusted code gets here.';

export const noEval: TreeRule = {
  ...fromPacks('no-eval'),
  severity: 'major',
  title: 'A non-constant string is run as code',
  rationale: 'Whoever can influence the string can run any code with the rights of this program.',
  advice:
    'Parse data with a parser (`JSON.parse`, `ast.literal_eval`), or look the behaviour up in a table of functions.',
  relaxedInTests: true,
  reach: 12,
  check(site, danger) {
    const { leaf, file } = site;
    const { parts, values } = inputsAt(site, danger);
    if (values.length === 0) return undefined;
    if (values.every((value) => isValidated(value, file))) return hitOn(leaf, file, values, parts, VALIDATED);

    const readsSource = values.every((value) => READS_SOURCE.test(originText(value)));
    const isGenerated = outline(parts, '').trim().length > GENERATED_CODE_LENGTH;
    const isLoader =
      (danger.isDeliberate?.(site) || readsSource || isGenerated) && !values.some((value) => isUserInput(value, file));
    return hitOn(leaf, file, values, parts, isLoader ? LOADS_CODE : doubtAboutSource(values, file, danger));
  },
};
