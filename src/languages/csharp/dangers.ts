import type { Node } from 'web-tree-sitter';
import { asCall, callTaking } from '../calls.js';
import { anyOf } from '../matches.js';
import { closest, enclosing, field, is, operandsOf, statementOf, stringAt } from '../nodes.js';
import type { Dangers, Site } from '../pack.js';
import { EMPTY_CATCH, HAS_SQL, SQL_IN_STRING } from '../patterns.js';
import type { SourceFile } from '../source-file.js';
import { isValue, outline, partsOf } from '../strings.js';

const RUNS_SQL =
  /\b(\w{0,12}(Command|DataAdapter)|CommandDefinition|(Query|Execute|FromSql|SqlQuery|Create(SQL)?Query)\w{0,30})(<[^()\n]{1,100}>)?\s*\(|\b(CommandText|SelectCommand)\s*\+?=(?!=)|(?<=(Command|Adapter) \w{1,40} = )new\s*\(/;
/** These take an interpolated string apart and bind its values. */
const BINDS_VALUES = /Interpolated|^(FromSql|ExecuteSql(Command)?|SqlQuery|(Sql|Query|Command)Builder)(Async)?$/;

/** WMI's queries look like SQL, but reach no database and take no parameters. */
const ASKS_WINDOWS = /\bfrom (Win32|Msvm|CIM|MSFT)_/i;

const SHELL = /"(.*[/\\])?((ba|z|da)?sh|cmd|powershell|pwsh)(\.exe)?"|\bComSpec\b/i;
const ONLY_PASSES_ON = /^\s*([-/]\w+\s+)*["'\\]*§["'\\]*\s*$/;

const RUNS_OBJECTS = /\b((Binary|Soap|Los|ObjectState)Formatter|NetDataContractSerializer|SimpleTypeResolver)\b/;
const NAMES_TYPES = /\bTypeNameHandling\s*=\s*[\w.]{0,40}\.(All|Auto|Objects|Arrays)\b/;

const ACCEPTS = String.raw`(true\b(?!\s*[&=])|\{\s*return true;)`;

/** The right side of the assignment to the property that the leaf names. */
function assignedAt(leaf: Node): Node | undefined {
  const assignment = closest(leaf, (node) => !is(node, 'member'));
  return is(assignment, 'assignment') ? field(assignment, 'right') : undefined;
}

/** An expression, with the type and the values of the variable that it names. */
function described(node: Node | undefined, file: SourceFile): string {
  const bindings = node && is(node, 'identifier') ? file.bindingsOf(node) : [];
  return [node?.text, ...bindings.flatMap(({ type, values }) => [type, ...values.map(({ text }) => text)])].join(' ');
}

function isBound({ leaf, call, file }: Site): boolean {
  const literal = call ? call.args[0] : stringAt(leaf);
  // In Entity Framework 6, methods of the same names take a plain string.
  if (!literal || file.text.includes('using System.Data.Entity')) return false;
  const taker = call ?? callTaking(literal);
  if (taker && BINDS_VALUES.test(taker.name)) {
    return literal.type === 'interpolated_string_expression' || /\bFormattableString\b/.test(described(literal, file));
  }
  return !call && /^FormattableString\b/.test(statementOf(literal).text);
}

/** The program that `Process.Start` or a `ProcessStartInfo` starts, and its arguments. */
function commandAt({ leaf, call, file }: Site): { isShell: boolean; input?: Node } {
  const isShellAt = (node: Node | undefined) => SHELL.test(described(node, file).slice(0, 300));
  if (call && call.name !== 'Add') return { isShell: isShellAt(call.args[0]), input: call.args[1] ?? call.args[0] };
  const scope = closest(leaf, ({ type }) => type === 'object_creation_expression') ?? enclosing(leaf, 'block');
  const programs = [...scope.text.matchAll(/(?<=\bFileName\s{0,9}=\s{0,9}|\b(ProcessStartInfo|new)\()\S/g)].map(
    ({ index }) => closest(file.leafAt(scope.startIndex + index), ({ type }) => /^(argument|assignment_)/.test(type)),
  );
  const program = programs.findLast((node) => node && node.startIndex < leaf.startIndex) ?? programs[0];
  const isShell = leaf.text !== 'FileName' && isShellAt(operandsOf(program).at(-1));
  const input = call ? call.args[0] : assignedAt(leaf);
  if (!call && !is(input, 'list')) return { isShell, input };
  // In a list of arguments, a shell reads only the one after its flag.
  const words = call
    ? [asCall(statementOf(leaf).previousNamedSibling?.firstNamedChild)?.args[0], input]
    : operandsOf(input);
  const flag = words.findIndex((word) => /^"(-l?c|\/c|-Command)"$/i.test(word?.text ?? ''));
  return { isShell, input: isShell && flag >= 0 ? words[flag + 1] : undefined };
}

export const dangers: Dangers = {
  'no-eval': {
    candidates:
      /(?<=\bCSharpScript\.)(EvaluateAsync|RunAsync|Create)\b|\b(CompileAssemblyFromSource|AddScript|RunCompile)\(|(?<=\bRazor\.)Parse\(/g,
    inputs({ call, file }) {
      if (call?.name === 'AddScript' && !/\bPowerShell\b|\bRunspace/.test(file.text)) return [];
      return [call?.args[call.name === 'CompileAssemblyFromSource' ? 1 : 0]];
    },
    isDeliberate: ({ call }) => !/^(EvaluateAsync|RunAsync)$/.test(call?.name ?? ''),
  },
  'sql-concat': {
    candidates: anyOf([RUNS_SQL, SQL_IN_STRING], 'gi'),
    requires: anyOf([HAS_SQL, /SqlRaw|CommandText|SqlCommand/], 'i'),
    isSafe: (site) => isBound(site) || ASKS_WINDOWS.test(stringAt(site.leaf)?.text ?? ''),
    inputs: ({ leaf, call }) => [call ? (call.keywords.get('sql') ?? call.args[0]) : assignedAt(leaf)],
    cleaners: /^Delimit/,
    isRoutine: ({ leaf }) => /SqlRaw|CommandText|Sql(ite)?(Command|DataAdapter)$/i.test(leaf.text),
  },
  'shell-injection': {
    candidates:
      /(?<=\bProcess\.)Start\(|\bProcessStartInfo\((?!\))|(?<=ProcessStartInfo \w{1,40} = )new\(|\b(Arguments|ArgumentList|FileName)\s*\+?=(?!=)|(?<=\bArgumentList\.)Add\(/g,
    requires: /\bProcess(StartInfo)?\b/,
    inputs(site) {
      const { input } = commandAt(site);
      const parts = input ? partsOf(input, site.file) : [];
      // `-c "{script}"` builds no command of its own.
      return ONLY_PASSES_ON.test(outline(parts, '§').slice(0, 200)) ? [parts.find(isValue)?.node] : [input];
    },
    isRoutine: (site) => !commandAt(site).isShell,
    isSafe: ({ leaf }) => leaf.text === 'FileName' && !/Process|StartInfo/i.test(statementOf(leaf).text),
  },
  'tls-verification-off': {
    candidates: anyOf([
      new RegExp(
        String.raw`\b\w{0,30}Certificate\w{0,10}Validation(Callback)?\s*(\+?=|:|\()\s*(new \w+\(\s*)?(static )?(\([\w\s,?.]{0,200}\)\s*=>|delegate\s*(\([\w\s,?.]{0,200}\))?)\s*${ACCEPTS}`,
      ),
      new RegExp(String.raw`\bSslStream\([^;=]{1,200},\s*\([\w\s,]{1,100}\)\s*=>\s*${ACCEPTS}`),
      new RegExp(String.raw`\bSslPolicyErrors \w+\s*\)\s*(=>\s*)?${ACCEPTS}`),
      /\bDangerousAcceptAnyServerCertificateValidator\b/,
      /\bCertificateValidationMode\s*=\s*[\w.]{0,80}\.None\b/,
    ]),
  },
  'unsafe-deserialization': {
    candidates: anyOf([/\b((Unsafe)?Deserialize(Object)?|ReadObject)(<[^()\n]{1,100}>)?\(/, NAMES_TYPES]),
    requires: anyOf([RUNS_OBJECTS, NAMES_TYPES], ''),
    inputs({ leaf, call, file }) {
      // The setting is reported by itself, as it often applies to data that another file reads.
      if (!call) return assignedAt(leaf) ? [statementOf(leaf)] : [];
      const isUnsafe =
        RUNS_OBJECTS.test(described(call.receiver, file)) || NAMES_TYPES.test(described(call.args.at(-1), file));
      return isUnsafe ? [call.args[0]] : [];
    },
    isSafe: ({ file }) => /\bSerializationBinder\s*=/.test(file.text),
    isDeliberate: () => true,
    isRoutine: ({ call }) => call?.name === 'DeserializeObject',
  },
  'empty-catch': {
    candidates: EMPTY_CATCH,
    // These only say that the work was called off.
    isSafe: ({ match }) => /(Canceled|ObjectDisposed|ThreadAbort)Exception/.test(match.text),
  },
  'debug-output': {
    candidates: /\bConsole\.Write(Line)?\((?!\))|\bDebugger\.(Break|Launch)\(/g,
    isSafe: ({ match, file }) =>
      match.text.startsWith('Console') && /\bMain\(|\bConsole\.(Read|Foreground)/.test(file.text),
  },
};
