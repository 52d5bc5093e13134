/** What a line declares, judged by the shapes that declarations have in most languages. */
export interface Heading {
  name: string;
  kind: 'function' | 'type' | 'value';
}

const MODIFIERS = String.raw`^\s*(?:(?:export|default|declare|pub(?:\([\w ]+\))?|public|private|protected|internal|static|abstract|final|async|local|unsafe|extern(?: "C")?|const|override|open|suspend|inline|infix|sealed|data|partial|readonly|typedef) )*`;
/** Anything beyond ASCII counts as a letter, since Unicode's classes take long to compile. */
const NAME = String.raw`(#?[A-Za-z_$\xaa-\uffff][\w$\xaa-\uffff]*)`;
const shape = (pattern: string) => new RegExp(MODIFIERS + pattern);

/** The name may follow a receiver, type parameters or an owner: `func (s *Store) Flush(`, `def self.load`. */
const BY_KEYWORD = shape(
  String.raw`(?:c?p?defp?|function\*?|func|fn|fun|sub) (?:\([^()]*\) |<[^()]*?> )?[*&]?(?:[\w.]+(?:<[^()]*>)?\??[.:])?${NAME}(?=[?!=]?\s?(?:[(<[{;#]|$))`,
);
const TYPE = shape(
  String.raw`(?:class|module|interface|trait|extension|type|record|object|namespace|impl(?:<[^ ]*>)?(?: \S+ for)?) (?:\w+::)*${NAME}(?=\s*(?:[{(<[:=]|$)| \w)`,
);
/** In C, these words also start a variable, a field or a return type. */
const RECORD = shape(String.raw`(?:struct|union|enum(?: class)?) ${NAME}(?=\s*(?:[{(<:]|$))`);
/** A constant of a Java enum with methods of its own, or a variant of a Rust enum. */
const ENUM_BODY = /^(?: {2,4}|\t)([A-Z]\w+) \{(?: *\/\/.*)?$/;
const ASSIGNED_FUNCTION = shape(
  String.raw`(?:(?:let|var|val) )?(?:[\w.]+\.)?${NAME}(?:: [^=]+)?(?: =|:) (?:\w+\()?(?:async )?(?:function\b|lambda\b|(?:<[^()]*>)?\([^()]*\)(?:: [^=]+)? =>|\w+ =>|(?<=(?:=|async) )\(\{?$)`,
);
/** A name and its parameters, perhaps after a return type. Only a body that follows tells it from a call. */
const SIGNATURE = /^\s*((?:[\w:<>,*&[\]?.@]+ +[*&]*){0,8})(?:\w+(?:<[^<>()]*>)?::)*~?(#?\w+)(?:<[^()]*>)?\(/;
const BODY_FOLLOWS =
  /^\s*(?:(?:\/\/.*\n|\/\*.*?\*\/)\s*)?(?:(?::|->|const\b|throws\b|override\b|noexcept\b|where\b)[^;=]*)?\{/;
/** In C#, an expression can be the body, and a tuple the return type. */
const MEMBER_OF_CSHARP =
  /^\s*(?:public|private|protected|internal) (?:[^=(]* (\w+)(?:<[^()]*>)?\([^()]*\)\s*=>|[^=(]*[ <]\([^()=]*\)[>?]* (\w+)(?:<[^()]*>)?\()/;
const STATEMENT =
  /^(?:if|else|elif|elsif|except|with|assert|for|foreach|while|switch|catch|return|new|await|throw|go|defer|using|lock|match|case)\b/;
const MACRO = /^#\s*define (\w+)/;
const VALUE = shape(
  String.raw`(?:[\w<>,*[\]?.]+ +\**){0,3}?[$]?${NAME}(?:\[\w*\])?[?!]?(?: *=(?![=>])|: |;| {2,}[\w*[])`,
);
const NOT_A_VALUE = /^\s*(?:import|from|package|use|using|return|require|include|break|continue)\b/;
const MAX_SIGNATURE_LINES = 30;
const MAX_LINE_LENGTH = 300;

/** `hasBareMethods` is for JavaScript, where a method has nothing before its name. Elsewhere that is a macro or a call. */
export function headingAt(lines: readonly string[], index: number, hasBareMethods: boolean): Heading | undefined {
  const text = (lines[index] ?? '').slice(0, MAX_LINE_LENGTH);
  if (STATEMENT.test(text.trimStart())) return undefined;
  const named = (kind: Heading['kind'], ...patterns: RegExp[]) => {
    const name = patterns.map((pattern) => pattern.exec(text)?.slice(1).find(Boolean)).find(Boolean);
    return name ? { name, kind } : undefined;
  };
  return (
    named('function', BY_KEYWORD) ??
    named('type', TYPE, RECORD, ENUM_BODY) ??
    named('function', ASSIGNED_FUNCTION, MEMBER_OF_CSHARP) ??
    signatureAt(lines, index, text, hasBareMethods) ??
    (NOT_A_VALUE.test(text) ? undefined : named('value', MACRO, VALUE))
  );
}

function signatureAt(lines: readonly string[], index: number, text: string, isBareOk: boolean): Heading | undefined {
  const [start, prefix, name] = SIGNATURE.exec(text) ?? [];
  if (!start || !name || name === 'function' || !(prefix || isBareOk || start.startsWith(name))) return undefined;
  const following = lines.slice(index, index + MAX_SIGNATURE_LINES).map((line) => line.slice(0, MAX_LINE_LENGTH));
  const rest = following.join('\n').slice(start.length);
  let depth = 1;
  for (const bracket of rest.matchAll(/[()]/g)) {
    depth += bracket[0] === '(' ? 1 : -1;
    if (depth === 0) return BODY_FOLLOWS.test(rest.slice(bracket.index + 1)) ? { name, kind: 'function' } : undefined;
  }
  return undefined;
}
