import type { Node } from 'web-tree-sitter';
import type { Callable, Definition, ImportBinding, Parameter, Signature } from '../../modules/module.js';
import { field, lineOf, operandsOf } from '../../nodes.js';
import { referenceTo } from './references.js';

/** Decorators that leave the way of calling alone. */
const TRANSPARENT =
  /^(staticmethod|classmethod|abstractmethod|overload|override|final|cache|lru_cache|(async)?contextmanager|deprecated|dataclass|total_ordering)$/;
/** Bases that give a class no member which its users call. */
const ADDS_NOTHING = /^(?:object|(?:abc\.)?ABC|(?:\w+\.)?Generic\[.*)$/s;
const ACCESSOR = /property$|^(setter|getter|deleter)$/;

/** The last name of each decorator: `lru_cache` for `@functools.lru_cache(8)`. */
export function decoratorNames(decorated: Node): string[] {
  return operandsOf(decorated)
    .filter(({ type }) => type === 'decorator')
    .map((decorator) => /(\w{1,100})(?:\(|\s|$)/.exec(decorator.text.slice(0, 300))?.[1] ?? '');
}

/** The identifier of a parameter, through its type, default and stars. */
export function parameterName(parameter: Node): Node | undefined {
  const inner =
    parameter.type === 'typed_parameter' ? operandsOf(parameter)[0] : (field(parameter, 'name') ?? parameter);
  const name = inner?.type.endsWith('splat_pattern') ? operandsOf(inner)[0] : inner;
  return name?.type === 'identifier' ? name : undefined;
}

export function functionDefinition(node: Node, decorators: string[], isInClass: boolean): Definition {
  const line = lineOf(node);
  if (decorators.some((name) => ACCESSOR.test(name))) return { kind: 'definition', line, isProperty: true };
  const list = field(node, 'parameters') ?? node;
  const signature = signatureOf(list);
  const isBound = isInClass && !decorators.includes('staticmethod');
  const callable: Callable = {
    signatures: [isBound ? { ...signature, parameters: withoutReceiver(signature.parameters) } : signature],
    line,
    endLine: list.endPosition.row + 1,
    isOverload: decorators.includes('overload'),
    isWrapped: !decorators.every((name) => TRANSPARENT.test(name)),
    needsInstance: isBound && !decorators.includes('classmethod'),
  };
  return { kind: 'definition', line, callable };
}

function withoutReceiver(parameters: Parameter[]): Parameter[] {
  return parameters[0]?.passing === 'keyword' ? parameters : parameters.slice(1);
}

function signatureOf(list: Node): Signature {
  const signature: Signature = { parameters: [], takesMoreArguments: false, takesMoreKeywords: false };
  let passing: Parameter['passing'] = 'either';
  for (const declared of operandsOf(list)) {
    const { text, type } = declared;
    const name = parameterName(declared)?.text;
    if (type === 'positional_separator') {
      for (const parameter of signature.parameters) parameter.passing = 'position';
    } else if (text.startsWith('**')) {
      signature.takesMoreKeywords = true;
    } else if (text.startsWith('*')) {
      signature.takesMoreArguments = name !== undefined;
      passing = 'keyword';
    } else if (name) {
      signature.parameters.push({ name, need: field(declared, 'value') ? 'optional' : 'required', passing });
    }
  }
  return signature;
}

/** `members` are the names of the class's body. */
export function classDefinition(node: Node, decorators: string[], members: Map<string, ImportBinding>): Definition {
  const parents = operandsOf(field(node, 'superclasses'));
  const named = parents.filter(({ type, text }) => type !== 'keyword_argument' && !ADDS_NOTHING.test(text));
  const bases = named.map((base) => referenceTo(base.type === 'subscript' ? field(base, 'value') : base));
  const line = lineOf(node);
  const initialiser = members.get('__init__');
  if (initialiser?.kind === 'definition' && initialiser.callable) {
    const hasMetaclass = parents.some(({ text }) => /^metaclass\s*=(?!\s*(abc\.)?ABCMeta$)/.test(text));
    initialiser.callable.isWrapped ||=
      hasMetaclass || members.has('__new__') || !decorators.every((name) => TRANSPARENT.test(name));
  } else if (!initialiser && (decorators.length > 0 || members.has('__new__'))) {
    // The constructor is made elsewhere, so the bases' do not apply.
    const isPlainDataclass = decorators.includes('dataclass') && bases.length === 0;
    members.set('__init__', { kind: 'definition', line, callable: isPlainDataclass ? fieldsOf(node) : undefined });
  }
  return { kind: 'definition', line, members, bases };
}

/** The constructor that `@dataclass` writes. */
function fieldsOf(node: Node): Callable | undefined {
  const fields = operandsOf(field(node, 'body'))
    .flatMap((statement) => (statement.type === 'expression_statement' ? operandsOf(statement) : []))
    .filter((assignment) => assignment.type === 'assignment' && field(assignment, 'type'))
    .filter(({ text }) => !/\b(ClassVar|KW_ONLY)\b|\binit\s*=\s*False/.test(text));
  // Pydantic takes such a field under another name.
  if (fields.some(({ text }) => /alias\s*=/.test(text))) return undefined;
  const parameters = fields.map((assignment): Parameter => {
    const value = field(assignment, 'right')?.text;
    const hasDefault = value !== undefined && (!/^(dataclasses\.)?field\(/.test(value) || value.includes('default'));
    return {
      name: field(assignment, 'left')?.text ?? '',
      need: hasDefault ? 'optional' : 'required',
      passing: /\bkw_only\s*=\s*True/.test(value ?? '') ? 'keyword' : 'either',
    };
  });
  const signatures = [{ parameters, takesMoreArguments: false, takesMoreKeywords: false }];
  return { signatures, line: lineOf(node), endLine: (fields.at(-1) ?? node).endPosition.row + 1 };
}
