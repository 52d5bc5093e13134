import type { Node } from 'web-tree-sitter';
import { type Call, callNamedBy } from '../../languages/calls.js';
import { field, operandsOf } from '../../languages/nodes.js';
import type { SourceFile } from '../../languages/source-file.js';
import { isValue, outline, partsOf } from '../../languages/strings.js';
import { examplesIn, TREE_LANGUAGES, type TreeRule } from './rule.js';
import { doubtAbout, hitOn, isCleanedBy, isUserInput } from './values.js';

const ALWAYS_SHELL =
  /^((child_?[pP]rocess|cp|shell|shelljs)\.)?exec(Sync|Async|Promise)?$|^os\.(system|popen)$|^subprocess\.get(status)?output$|^asyncio\.create_subprocess_shell$/;
const STARTS_PROGRAM =
  /^((child_?[pP]rocess|cp)\.)?(spawn|execFile)(Sync)?$|^subprocess\.(run|call|check_call|check_output|Popen)$|^exec\.Command(Context)?$|^ProcessBuilder$|\.command$|^(execa\.)?execa(Command)?(Sync)?$/;
const SHELL = /^.(.*\/)?((ba|z|da)?sh|cmd(\.exe)?|powershell|pwsh).$/;
const RUNS_NEXT = /^.(-l?c|\/[cC]|-Command).$/;
const PROCESS_ID = /^p?pid$/;
const QUOTES = /quote|escape|sanitiz|shlex|list2cmdline/i;

const PLAIN_EXEC =
  /\b(exec(Sync|Async|Promise|File|FileSync)|execa\w{0,11}|spawn(Sync)?|(?<!\.)exec|(?<=\b(cp|shell)\.)exec)\s*\(/g;
/** Where the module is imported, its functions may go by any name. */
const ALIASED_EXEC = /\b(exec|spawn)\w{0,10}\s*\(|\b\w{1,40}\(\s*(`|['"][^'"\n]{0,200}['"]\s*\+)/g;

const WHOLE_COMMAND = 'The whole command comes from elsewhere. Make sure that no caller builds it from outside input.';

function asksForShell(call: Call): boolean {
  const options = call.args.filter((argument) => argument.type === 'object').flatMap(operandsOf);
  const option = options.find((pair) => field(pair, 'key')?.text === 'shell');
  return /^[tT]rue$|sh.$/.test((call.keywords.get('shell') ?? field(option, 'value'))?.text ?? '');
}

/** The program and its arguments, whether they are given as a list or one by one. */
function wordsOf(call: Call, file: SourceFile): Node[] {
  const named = call.keywords.get('args');
  return (named ? [named] : call.args).flatMap((argument) =>
    argument.type === 'object' ? [] : (itemsOf(argument, file) ?? [argument]),
  );
}

/** The items of a list that is written here, or that a variable starts as. */
function itemsOf(argument: Node, file: SourceFile): Node[] | undefined {
  const list = argument.type === 'identifier' ? file.bindingsOf(argument)[0]?.values[0] : argument;
  if (list?.type === 'array_creation_expression') return operandsOf(field(list, 'value'));
  const isWhole = list === argument || file.bindingsOf(argument).every(({ kind }) => kind === 'assign');
  return isWhole && /^(array|list|tuple|array_initializer)$/.test(list?.type ?? '') ? operandsOf(list) : undefined;
}

/** The expressions that a shell will read. */
function commandOf(call: Call, file: SourceFile): Node[] {
  const name = file.qualifiedName(call);
  const isRuntime = call.name === 'exec' && /^(runtime|rt)$|getRuntime\(\)$/.test(call.receiver?.text ?? '');
  if (file.language !== 'java' && ALWAYS_SHELL.test(name)) return call.args.slice(0, 1);
  if (!isRuntime && !STARTS_PROGRAM.test(name)) return [];

  const words = wordsOf(call, file);
  if (asksForShell(call)) return file.language === 'python' ? words.slice(0, 1) : words;
  const flag = words.findIndex((word, at) => RUNS_NEXT.test(word.text) && SHELL.test(words[at - 1]?.text ?? ''));
  if (flag > 0) return words.slice(flag + 1, flag + 2);
  // Runtime.exec starts no shell, but splits a single string into arguments.
  const [first] = call.args;
  return isRuntime && first && !itemsOf(first, file) ? [first] : [];
}

export const shellInjection: TreeRule = {
  id: 'shell-injection',
  severity: 'major',
  title: 'A shell command is built from a non-constant value',
  rationale: 'A value with a space, a quote, `;` or `$(…)` in it changes the command or runs another one.',
  advice: 'Start the program without a shell and pass each argument on its own (`execFile`, `subprocess.run([…])`).',
  languages: TREE_LANGUAGES,
  relaxedInTests: true,
  reach: 20,
  candidates: {
    javascript: (text) => (/child_?[pP]rocess|shelljs/.test(text) ? ALIASED_EXEC : PLAIN_EXEC),
    python: /\b(system|[pP]open|get(status)?output|create_subprocess_shell|run|call|check_call|check_output)\s*\(/g,
    go: /\bCommand(Context)?\(/g,
    java: /\b(exec|ProcessBuilder|command)\s*\(/g,
  },
  requires: /exec|system|popen|shell|getoutput|statusoutput|ProcessBuilder|["']-l?c["']/,
  check(leaf, file) {
    const call = callNamedBy(leaf);
    const parts = call ? commandOf(call, file).flatMap((word) => [...partsOf(word, file), ' ']) : [];
    const values = parts
      .filter(isValue)
      .filter((value) => !isCleanedBy(QUOTES, value) && !PROCESS_ID.test(value.node.text));
    if (values.length === 0) return undefined;

    const isBuilt = outline(parts, '').trim() !== '';
    const isCertain = isBuilt || values.some((value) => isUserInput(value, file));
    return hitOn(leaf, file, values, parts, isCertain ? doubtAbout(values, file) : WHOLE_COMMAND);
  },
  examples: {
    fires: [
      ...examplesIn(
        'src/files.js',
        'exec(`ls ${dir}`);',
        "const cp = require('node:child_process');\nconst command = 'git log ' + branch;\ncp.execSync(command);",
        "spawn('convert', [name, 'out.png'], { shell: true });",
      ),
      ...examplesIn(
        'app/files.py',
        'os.system("ping -c 1 " + host)',
        'from subprocess import run\nrun(f"tar xf {name}", shell=True)',
        'command = ["bash", "-c", f"tar xf {name}"]\nsubprocess.run(args=command)',
      ),
      ...examplesIn('scripts/preview.js', 'exec(`git checkout ${req.query.branch}`);'),
      ...examplesIn('files/list.go', 'func list(dir string) {\n\texec.Command("sh", "-c", "ls "+dir).Run()\n}'),
      ...examplesIn('src/Files.java', 'void ping(String host) { Runtime.getRuntime().exec("ping " + host); }'),
    ],
    lowered: [
      ...examplesIn('app/hooks.py', 'def run_hook(command):\n    subprocess.run(command, shell=True)'),
      ...examplesIn('scripts/release.js', 'execSync(`git tag ${version}`);'),
      ...examplesIn('src/open.js', 'exec(`sudo -u ${process.env.SUDO_USER} open .`);'),
    ],
    silent: [
      ...examplesIn(
        'src/files.js',
        "execFile('ls', [dir]);",
        'pattern.exec(`${key}=${value}`);',
        "import { exec } from './database.js';\nexec(`VACUUM ${name}`);",
        'const stop = (pid) => execSync(`kill ${pid}`);',
        "['api', 'web'].forEach((name) => execSync(`npm test -w ${name}`));",
        'execSync(`du -s ${os.tmpdir()}`);',
      ),
      ...examplesIn(
        'src/Files.java',
        'void ping(String host) { String[] words = {"ping", host}; runtime.exec(words); }',
      ),
      ...examplesIn(
        'app/files.py',
        'subprocess.run(["ls", folder])',
        'os.system("ls " + shlex.quote(folder))',
        'command = shlex.join(words)\nos.system(f"{command} | tee log")',
        'os.system(f"make -C {Path(__file__).parent}")',
        'with tempfile.TemporaryDirectory() as folder:\n    os.system(f"ls {folder}")',
      ),
      ...examplesIn(
        'files/list.go',
        'func list(dir string) {\n\texec.Command("sh", "-c", `ls "$1"`, "sh", dir).Run()\n}',
      ),
    ],
  },
};
