import { textFrom } from '../../languages/matches.js';
import { ancestorsOf, childOf, enclosingFunctionName, is, isCode } from '../../languages/nodes.js';
import { isPackCode, isTestOrExample, isTooling } from '../../languages/path-kind.js';
import { fromPacks, type TreeRule } from './rule.js';

const BREAKPOINT = /debugger|break|pdb|pry|irb|byebug/i;
const PRINTS_BY_DESIGN = /print|usage|help|show|display|report|dump|^log|^main$/i;

/** Nobody debugs with a blank line, with colours or to a chosen stream. */
const IS_MEANT = /(log|print|[pP]rintln)\((''|"")?\)|\b(chalk|colors)\.|\bfile=/;

export const debugOutput: TreeRule = {
  ...fromPacks('debug-output'),
  severity: 'info',
  title: 'Code prints straight to the console, or has a breakpoint',
  rationale:
    'Output that is left over from debugging clutters logs and can expose data. A breakpoint stops the program.',
  advice: "Remove it, or use the project's logger.",
  // A notebook and a program known only by its `#!` line print by design.
  appliesTo: (path) => !isTestOrExample(path) && !isTooling(path) && isPackCode(path),
  reach: 0,
  check({ leaf, file, match }) {
    if (!isCode(leaf)) return undefined;
    const code = textFrom(file.text, match);
    if (BREAKPOINT.test(match.text)) return { lines: [match.line], code };
    if (IS_MEANT.test(code) || PRINTS_BY_DESIGN.test(enclosingFunctionName(leaf))) return undefined;
    const isAskedFor = [...ancestorsOf(leaf)].some(
      (node) => is(node, 'branch') && /__main__|__FILE__|verbos|debug/i.test(childOf(node, 'condition')?.text ?? ''),
    );
    return isAskedFor ? undefined : { lines: [match.line], code };
  },
};
