import { isTestOrExample, isTooling } from '../../core/path-kind.js';
import { textFrom } from '../../languages/matches.js';
import { ancestorsOf, enclosingFunctionName, field, isCode } from '../../languages/nodes.js';
import { examplesIn, TREE_LANGUAGES, type TreeRule } from './rule.js';

const BREAKPOINT = /^(debugger|breakpoint|i?pdb)/;
const PRINTS_BY_DESIGN = /print|usage|help|show|display|report|dump|^log|^main$/i;

/** Nobody debugs with a blank line, with colours or to a chosen stream. */
const IS_MEANT = /(log|print|[pP]rintln)\((''|"")?\)|\b(chalk|colors)\.|\bfile=/;

export const debugOutput: TreeRule = {
  id: 'debug-output',
  severity: 'info',
  title: 'Code prints straight to the console, or has a breakpoint',
  rationale:
    'Output that is left over from debugging clutters logs and can expose data. A breakpoint stops the program.',
  advice: "Remove it, or use the project's logger.",
  languages: TREE_LANGUAGES,
  appliesTo: (path) => !isTestOrExample(path) && !isTooling(path),
  reach: 0,
  candidates: {
    javascript: /\b(console(?<!\.console)\.(log|debug|dir|trace)\s*\(|debugger(?<!\.debugger)[ \t]*(;|$))/gm,
    python: /(?<![\w.]|def )(p?print|breakpoint|i?pdb\.set_trace)\(/g,
    go: /(?<![\w.])(fmt\.Print(f|ln)?|print(ln)?|spew\.Dump)\(/g,
    java: /\b(System\.(out|err)\.print(f|ln)?\s*\(|printStackTrace\(\))/g,
  },
  check(leaf, file, match) {
    const code = textFrom(file.text, match);
    const isOnlyName = leaf.text === 'debugger' && leaf.parent?.type !== 'debugger_statement';
    if (!isCode(leaf) || isOnlyName) return undefined;
    if (BREAKPOINT.test(match.text)) return { lines: [match.line], code };
    if (IS_MEANT.test(code) || PRINTS_BY_DESIGN.test(enclosingFunctionName(leaf))) return undefined;
    const isAskedFor = [...ancestorsOf(leaf)].some(
      (node) => node.type === 'if_statement' && /__main__|verbos|debug/i.test(field(node, 'condition')?.text ?? ''),
    );
    return isAskedFor ? undefined : { lines: [match.line], code };
  },
  examples: {
    fires: [
      ...examplesIn('src/cart.js', "console.log('cart', cart);", 'debugger;'),
      ...examplesIn('app/cart.py', 'print(cart)', 'def show(cart):\n    breakpoint()'),
      ...examplesIn('shop/cart.go', 'func add(item Item) {\n\tfmt.Println(item)\n}'),
      ...examplesIn('src/Cart.java', 'void add(Item item) { System.out.println(item); }'),
    ],
    silent: [
      ...examplesIn(
        'src/cart.js',
        "console.error('The cart could not be saved');",
        "const hint = 'console.log(cart)';",
        'export {\n  pause as debugger\n};',
      ),
      ...examplesIn('src/status.js', "console.log();\nconsole.log(chalk.green('Done'));"),
      ...examplesIn('shop/main.go', 'func main() {\n\tfmt.Println(total())\n}'),
      ...examplesIn('scripts/release.js', "console.log('Released');"),
      ...examplesIn(
        'app/cart.py',
        'if __name__ == "__main__":\n    print(total())',
        'def print_receipt(cart):\n    print(cart)',
      ),
    ],
  },
};
