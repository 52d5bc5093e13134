import type { Node } from 'web-tree-sitter';
import { type Call, callNamedBy } from '../../languages/calls.js';
import type { SourceFile } from '../../languages/source-file.js';
import { isValue, outline, partsOf } from '../../languages/strings.js';
import { examplesIn, type TreeRule } from './rule.js';
import { hitOn, isUserInput, isValidated, originText, VALIDATED } from './values.js';

const EVALUATORS = {
  javascript:
    /^((window|globalThis|global|self)\.)?(eval|Function|setTimeout|setInterval)$|^vm\.(runIn(New|This)?Context|Script|compileFunction)$/,
  python: /^(builtins\.)?(eval|exec)$/,
};

/** More constant text than this around the values is a program being written, not an expression being wrapped. */
const GENERATED_CODE_LENGTH = 60;
const LOADS_CODE =
  'This looks like a deliberate loader or generator of code. Make sure that only trusted code gets here.';

/** The arguments that the call runs as code. */
function codeArguments(call: Call, file: SourceFile): Node[] {
  const { language } = file;
  if (language === 'java') {
    const receiver = call.receiver?.text ?? '';
    const isEngine =
      call.name === 'eval'
        ? /engine/i.test(receiver) || /\bScriptEngine\b/.test(file.text)
        : /shell/i.test(receiver) && file.text.includes('GroovyShell');
    return call.receiver && isEngine ? call.args.slice(0, 1) : [];
  }
  if (language === 'go' || !EVALUATORS[language].test(file.qualifiedName(call))) return [];
  return call.name === 'Function' ? call.args : call.args.slice(0, 1);
}

export const noEval: TreeRule = {
  id: 'no-eval',
  severity: 'major',
  title: 'A non-constant string is run as code',
  rationale: 'Whoever can influence the string can run any code with the rights of this program.',
  advice:
    'Parse data with a parser (`JSON.parse`, `ast.literal_eval`), or look the behaviour up in a table of functions.',
  languages: ['JavaScript', 'TypeScript', 'Python', 'Java'],
  relaxedInTests: true,
  reach: 12,
  candidates: {
    javascript:
      /\b((eval(\)|\?\.)?|Function|runIn(New|This)?Context|Script|compileFunction)\s*\((?![)?])|set(Timeout|Interval)\(\s*['"`])/g,
    python: /\b(eval|exec)\s*\((?!\))/g,
    java: /\beval(uate)?\s*\(/g,
  },
  check(leaf, file) {
    const call = callNamedBy(leaf);
    if (!call) return undefined;
    const parts = codeArguments(call, file).flatMap((argument) => partsOf(argument, file));
    const values = parts.filter(isValue);
    if (values.length === 0) return undefined;

    if (values.every((value) => isValidated(value, file))) return hitOn(leaf, file, values, parts, VALIDATED);

    const hasOwnScope = file.qualifiedName(call).startsWith('vm.') || (call.name === 'exec' && call.args.length > 1);
    const readsSource = values.every((value) => /\bcompile\(|\.read(_text|FileSync)?\(/.test(originText(value)));
    const isGenerated = outline(parts, '').trim().length > GENERATED_CODE_LENGTH;
    const isLoader = (hasOwnScope || readsSource || isGenerated) && !values.some((value) => isUserInput(value, file));
    return hitOn(leaf, file, values, parts, isLoader ? LOADS_CODE : undefined);
  },
  examples: {
    fires: [
      ...examplesIn(
        'src/calc.js',
        'const result = eval(userInput);',
        "const run = new Function('row', `return ${formula}`);",
        'window.eval(\n  "(" + text + ")",\n);',
        '(0, eval)(code);',
        'setTimeout(`open(${id})`, 100);',
        'vm.runInNewContext(req.body.script, {});',
        'new vm.Script(req.body.script).runInThisContext();',
      ),
      ...examplesIn('app/calc.py', 'def total(formula):\n    return eval(formula)', 'exec(request.form["code"], {})'),
      ...examplesIn('src/Calc.java', 'class Calc { Object run(String formula) { return engine.eval(formula); } }'),
    ],
    lowered: [
      ...examplesIn('app/plugins.py', 'exec(compile(source, path, "exec"), namespace)'),
      ...examplesIn(
        'src/compile.js',
        "new Function('list', `for (const item of list) { if (${test}) return item; } throw new RangeError('none');`);",
      ),
      ...examplesIn('test/calc.test.js', 'expect(eval(generated)).toBe(2);'),
    ],
    silent: [
      ...examplesIn(
        'src/calc.js',
        '// eval(text) would be unsafe\nconst hint = "never call eval(text)";',
        "const root = new Function('return this')();",
        "const probe = '1 + 1';\neval(probe);",
        'await redis.eval(script, 1, key);',
      ),
      ...examplesIn('app/train.py', 'model.eval()\nframe.eval(formula)', 'def eval(tree):\n    return eval(tree.left)'),
    ],
  },
};
