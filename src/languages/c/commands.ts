// Which text reaches a shell, in the ways that C and Qt start a program.
import type { Node } from 'web-tree-sitter';
import { asCall, callsChainedOn } from '../calls.js';
import { scriptAmong } from '../commands.js';
import { anyOf } from '../matches.js';
import { descendantsOf, enclosing, field, is, operandsOf } from '../nodes.js';
import type { Site } from '../pack.js';
import type { SourceFile } from '../source-file.js';
import { outline, partsOf } from '../strings.js';
import type { Call } from '../syntax.js';

/** Portable code hides the name behind a macro in capitals. */
const LIBRARY_CALL =
  /(?<![\w.>])(_?w?(system|popen|exec[lv]p?e?)|SYSTEM|POPEN|EXEC[LV]P?E?|posix_spawnp?|g_spawn_command_line_a?sync)\s*\((?!\))/g;
const QT_CALL = /(?<=\.|->|::)(start(Detached|Command)?|execute|setArguments)\((?!\))/;
const ANY_CALL = anyOf([LIBRARY_CALL, QT_CALL]);
const STARTS_SHELL = /^\s*(\S*\/)?((ba|z|da)?sh -l?c|cmd(\.exe)? \/c)\s/i;

export const programCalls = (text: string): RegExp => (text.includes('QProcess') ? ANY_CALL : LIBRARY_CALL);

/** The items of `{a, b}` or `QStringList() << a << b`. Anything else is one item. */
function itemsIn(node: Node): Node[] {
  if (is(node, 'list')) return operandsOf(node);
  if (node.type === 'compound_literal_expression') return operandsOf(field(node, 'value'));
  if (field(node, 'operator')?.text === '<<') return operandsOf(node).flatMap(itemsIn);
  const call = asCall(node);
  return call?.name === 'QStringList' ? call.args.flatMap(itemsIn) : [node];
}

/** The items of a vector of arguments, with all that was put into its variable. */
function vectorOf(node: Node | undefined, file: SourceFile): Node[] {
  if (!node) return [];
  return (is(node, 'identifier') ? file.bindingsOf(node).flatMap(({ values }) => values) : [node]).flatMap(itemsIn);
}

/** What the same process was last given with `setProgram`. */
function programOf({ node, receiver }: Call): Node | undefined {
  return descendantsOf(enclosing(node, 'function'), 'identifier')
    .filter(({ text, startIndex }) => text === receiver?.text && startIndex < node.startIndex)
    .flatMap((process) => callsChainedOn(process, 1))
    .findLast(({ name }) => name === 'setProgram')?.args[0];
}

function qtScriptOf(call: Call, file: SourceFile): Node | undefined {
  const [program, vector] = call.name === 'setArguments' ? [programOf(call), ...call.args] : call.args;
  if (!program) return undefined;
  // Qt splits a single string into the program and its arguments.
  if (STARTS_SHELL.test(outline(partsOf(program, file), '§'))) return program;
  return scriptAmong([program, ...vectorOf(vector, file)], file)[0];
}

export function commandAt({ call, file }: Site): Node | undefined {
  if (!call) return undefined;
  const { name, args } = call;
  if (/^(start|execute|setArguments)/.test(name)) return qtScriptOf(call, file);
  if (!/exec|posix_spawn/i.test(name)) return args[0];
  const [path, vector] = name.startsWith('posix') ? [args[1], args[4]] : args;
  const words = /execl/i.test(name) ? args.slice(1) : vectorOf(vector, file);
  // The shell is named twice, by its path and as the first argument, and either may be the known one.
  return scriptAmong(words, file)[0] ?? (path && scriptAmong([path, ...words.slice(1)], file)[0]);
}
