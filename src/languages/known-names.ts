// What the name of a variable, a type or a function says about its value.
import type { Node } from 'web-tree-sitter';
import type { Call } from './calls.js';
import type { SourceFile } from './source-file.js';

const CONSTANT_NAME = /^(_*[A-Z][A-Z0-9_]+|__dirname|__filename|__file__|__name__)$/;
const CONSTANT_MEMBER = /^(length|pid|execPath|executable|sep)$/;
export const NUMERIC_TYPE = /^(bool(ean)?|u?int\d*|float\d*|long|short|double|Integer|Long|Double|UUID)$/;

const GIVES_NUMBER =
  /^(Number|parse(Int|Float|Long|Double)|int|float|len|size|length|count|round|floor|ceil|now|getpid|getTime|ordinal|get\w{0,20}(Size|Count|Offset|Limit)|Itoa|Atoi|(Parse|Format)(Int|Uint|Float|Bool)|u?int\d+)$/;
/** A number, a time or a generated id, as text. */
const SPELLS = /^(toFixed|number_format|toISOString|isoformat|strftime|uuid4|randomUUID|hexdigest)$/;
const GIVES_TEMPORARY_PATH =
  /^(tmpdir|gettempdir|TempDir|mk[ds]temp(Sync)?|MkdirTemp|TemporaryDirectory|NamedTemporaryFile)$/;

/** Calls whose result is their receiver and arguments, more or less. */
export const PASSING_CALL =
  /^(str|String|string|toString|trim|strip|TrimSpace|dedent|concat|append|repeat|Repeat|join|Join|to(Lower|Upper)Case|lower|upper|encode|decode|freeze|StringBuilder|StringBuffer|resolve|dirname|abspath|Path|Sprint|min|max|abs|_|gettext(_lazy)?|lazystr)$/;
/** Calls that take a piece of their receiver, such as an entry of a table or the name of an enum's constant. */
export const PICKING_CALL = /^(get(OrDefault|Value|Code|Name)?|name)$/;
export const LIBRARY = /^(path|os\.path|pathlib|filepath|strings|textwrap|String|Object|fmt|require|Math)$/;

/** Whether nobody can choose the text of the call's result. Go's `make` gives an empty list. */
export function isHarmless({ name, args, keywords }: Call): boolean {
  const converter = name === 'map' ? args[0] : keywords.get('type');
  return (
    name === 'make' ||
    GIVES_NUMBER.test(converter?.text ?? '') ||
    [GIVES_NUMBER, SPELLS, GIVES_TEMPORARY_PATH].some((pattern) => pattern.test(name))
  );
}

export const isConstantName = (name: string): boolean => CONSTANT_NAME.test(name);

/** For a name that the file does not declare. Go writes its constants like `StatusActive`. */
export function isForeignConstant(name: string, { language }: SourceFile): boolean {
  return isConstantName(name) || (language === 'go' && /^[A-Z]/.test(name));
}

export function isConstantMember(object: Node, name: string, file: SourceFile): boolean {
  if (isConstantName(name) || CONSTANT_MEMBER.test(name)) return true;
  if (file.language === 'javascript') return [object.text, name].every((word) => /^[A-Z]\w*$/.test(word));
  const isPackage = file.language === 'go' && object.type === 'identifier' && file.text.includes(`/${object.text}"\n`);
  return isPackage && file.bindingsOf(object).length === 0;
}
