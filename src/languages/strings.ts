import type { Node } from 'web-tree-sitter';
import { asCall, asMember, calleeText, keyText } from './calls.js';
import { type FormatStyle, splitFormat } from './formats.js';
import { isNamed, UPPER_CASE } from './known-names.js';
import { childOf, is, isBlock, isString, operandsOf, syntaxOf, wrappedBy } from './nodes.js';
import type { SourceFile } from './source-file.js';
import { type Binding, type Call, CONSTANT, type Operation, type Part, type Reader, type Value } from './syntax.js';

const MAX_DEPTH = 24;
const MAX_STEPS = 3000;
const SET_OUTSIDE = 'The variable is set outside this code. Make sure that no outside input gets there.';
const INHERITED = 'Every call in this file passes fixed text. Make sure that no subclass passes anything else.';

const OPERATORS: Record<string, Operation> = {
  '+': 'join',
  '||': 'either',
  '??': 'either',
  or: 'either',
  '&&': 'right',
  and: 'right',
};

export const isValue = (part: Part): part is Value => typeof part !== 'string';

const asReturned = (part: Part): Part => (isValue(part) ? { ...part, isReturned: true } : part);

/** The text of the parts, with `mark` in place of each value. */
export function outline(parts: readonly Part[], mark: string): string {
  return parts.map((part) => (isValue(part) ? mark : part)).join('');
}

/**
 * What an expression is put together from. It sees through concatenation, interpolation, formatting, string builders
 * and the variables of the file. Where there are alternatives, it gives one after the other.
 */
export function partsOf(expression: Node, file: SourceFile): Part[] {
  return new PartReader(file).read(expression);
}

function operationOf(node: Node | undefined): Operation | undefined {
  if (!node || !is(node, 'binary')) return undefined;
  const operator = childOf(node, 'operator')?.text ?? '';
  return syntaxOf(node).operators?.[operator] ?? OPERATORS[operator] ?? 'number';
}

class PartReader implements Reader {
  #depth = 0;
  #steps = 0;
  readonly text: string;

  constructor(readonly file: SourceFile) {
    this.text = file.text;
  }

  read(node: Node | undefined): Part[] {
    if (!node) return [];
    if (is(node, 'text')) return [node.text.replace(/\\[nrt\n]/g, '\n').replace(/\\(['"])/g, '$1')];
    if (isString(node)) return syntaxOf(node).read?.(node, undefined, this) ?? this.all(operandsOf(node));
    const opaque = [{ node, origin: node }];
    if (this.#depth >= MAX_DEPTH || ++this.#steps > MAX_STEPS) return opaque;
    this.#depth++;
    const call = asCall(node);
    const parts = syntaxOf(node).read?.(node, call, this) ?? (call ? this.#call(call) : this.#expression(node));
    this.#depth--;
    return parts ?? opaque;
  }

  all(nodes: readonly (Node | undefined)[]): Part[] {
    return nodes.flatMap((node) => this.read(node));
  }

  bindingsOf(name: Node): Binding[] {
    return this.file.bindingsOf(name);
  }

  pieceOf(collection: Node | undefined): Part[] | undefined {
    const parts = this.read(collection);
    const values = parts.filter(isValue);
    return parts.length > 0 && values.every(({ doubt }) => doubt) ? [CONSTANT, ...values] : undefined;
  }

  join(list: Node | undefined, separator: Node | undefined): Part[] {
    const items = is(list, 'list') ? operandsOf(list) : [list];
    const between = outline(this.read(separator), ' ');
    return items.flatMap((item, index) => [...(index > 0 ? [between] : []), ...this.read(item)]);
  }

  format(format: Node | undefined, style: FormatStyle, args: Node[], keywords?: Call['keywords']) {
    const template = this.read(format);
    if (template.every(isValue)) return undefined;
    // Slots are numbered across the whole format, which may have been written in pieces.
    const values = template.filter(isValue);
    return splitFormat(outline(template, '\0'), style).flatMap((piece): Part[] => {
      if (typeof piece === 'string') {
        return piece.split('\0').flatMap((text, index) => [...(index > 0 ? values.splice(0, 1) : []), text]);
      }
      if (piece.isNumeric) return [CONSTANT];
      const argument = typeof piece.key === 'number' ? args[piece.key] : keywords?.get(piece.key);
      return this.read(argument ?? args.at(-1));
    });
  }

  /** Undefined when nothing is known about the expression. */
  #expression(node: Node): Part[] | undefined {
    if (is(node, 'scalar')) return [CONSTANT];
    if (is(node, 'wrapper')) return this.read(wrappedBy(node));
    if (is(node, 'list', 'collection')) return this.all(operandsOf(node));
    if (is(node, 'identifier')) return this.#variable(node);
    if (is(node, 'pair')) return [...this.read(childOf(node, 'value')), ' '];
    if (is(node, 'unary')) return /^[-+~!]/.test(node.text) ? [CONSTANT] : undefined;
    if (is(node, 'binary')) return this.#operation(node);
    if (is(node, 'ternary')) return this.#choice(node);
    if (is(node, 'element')) return this.pieceOf(operandsOf(node)[0]);
    const member = asMember(node);
    return member && this.#member(member.object, member.name);
  }

  /** In `allowed.includes(x) ? x : 'id'`, `x` is one of the allowed values. */
  #choice(node: Node): Part[] {
    const [condition, consequence] = [childOf(node, 'condition'), childOf(node, 'consequence')];
    const test = asCall(condition);
    const [item, list] =
      test && isNamed('containing', test.nameNode)
        ? [test.args[0], test.receiver]
        : ((condition && syntaxOf(node).membership?.(condition)) ?? []);
    const listed = item && item.text === consequence?.text.trim() ? this.pieceOf(list) : undefined;
    return [...(listed ?? this.read(consequence)), ' ', ...this.read(childOf(node, 'alternative'))];
  }

  #member(object: Node, name: Node): Part[] | undefined {
    // Upper case does not make a constant of these.
    if (/^(GET|POST|FILES|META|COOKIES|URL|ID)$/.test(name.text) || /\benv$/.test(object.text)) return undefined;
    const isConstant = isNamed('constant', name) || /^(length|pid|execPath|executable|sep)$/.test(name.text);
    return isConstant ? [CONSTANT] : this.pieceOf(object);
  }

  #variable(node: Node): Part[] | undefined {
    const bindings = this.file.bindingsOf(node);
    if (bindings.some(({ type }) => type && isNamed('numericType', node, type))) return [CONSTANT];
    const isFromElsewhere = bindings.every((binding) => binding.kind === 'import');
    if (isFromElsewhere) return isNamed('constant', node) ? [CONSTANT] : undefined;
    const isNeverSet = bindings.every(({ kind, values }) => kind === 'assign' && values.length === 0);
    if (isNeverSet && syntaxOf(node).setsIndirectly) return undefined;

    const parts = bindings.flatMap((binding, index): Part[] => {
      const { kind, values } = binding;
      const [source] = values;
      if (kind === 'definition') return [CONSTANT];
      const passed = kind === 'parameter' ? this.#passed(node, binding) : undefined;
      if (passed) return passed;
      if (kind === 'append') return this.all(values);
      if (kind === 'assign') {
        const given = this.all(values);
        return [...(index > 0 ? [' '] : []), ...(is(binding.name.parent, 'function') ? given.map(asReturned) : given)];
      }
      return (kind === 'pick' && this.pieceOf(source)) || [{ node, origin: source ?? node }];
    });
    if (bindings.some(({ name }) => syntaxOf(node).isSetOutside?.(name))) {
      parts.push({ node, origin: node, doubt: SET_OUTSIDE });
    }
    if (parts.some((part) => !isValue(part) && part.trim())) return parts;
    const isSetOnce = UPPER_CASE.test(node.text) && bindings.length === 1 && bindings[0]?.kind === 'assign';
    if (isSetOnce && !/argv|input|req/.test(bindings[0]?.values[0]?.text ?? '')) return [CONSTANT];
    // Nothing was built on the way, so the value joins the string here.
    return parts.map((part) => (isValue(part) ? { ...part, node } : part));
  }

  /** A parameter for which the file's calls pass nothing but constants. */
  #passed(node: Node, parameter: Binding): Part[] | undefined {
    const { given, callers } = this.file.argumentsFor(parameter) ?? {};
    if (!given?.every((each) => this.pieceOf(each))) return undefined;
    return callers === 'file' ? [CONSTANT] : [{ node, origin: node, doubt: INHERITED }];
  }

  #operation(node: Node): Part[] | undefined {
    const [left, right] = [childOf(node, 'left'), childOf(node, 'right')];
    switch (operationOf(node)) {
      case 'join': {
        // A long sum leans left, and is walked without recursion.
        const terms = [right];
        let head = left;
        for (; operationOf(head) === 'join'; head = childOf(head, 'left')) terms.push(childOf(head, 'right'));
        return this.all([head, ...terms.reverse()]);
      }
      case 'either':
        return [...this.read(left), ' ', ...this.read(right)];
      case 'right':
        return this.read(right);
      case 'repeat': {
        const repeated = this.read(left);
        return repeated.every(isValue) ? [CONSTANT] : repeated;
      }
      case 'path':
        return [...this.read(left), '/', ...this.read(right)];
      case 'format': {
        const entries = is(right, 'collection') ? operandsOf(right) : [];
        const keywords = new Map(entries.map((entry) => [keyText(childOf(entry, 'key')), entry]));
        return right && this.format(left, 'percent', is(right, 'list') ? operandsOf(right) : [right], keywords);
      }
      case 'number':
        return [CONSTANT];
      default:
        return undefined;
    }
  }

  #call(call: Call): Part[] | undefined {
    const { name, nameNode, receiver, args, keywords } = call;
    const converter = name === 'map' ? args[0] : keywords.get('type');
    if (isNamed('harmless', nameNode) || (converter && isNamed('harmless', converter))) return [CONSTANT];
    if (/^(s?printf|format)$/i.test(name) && isNamed('printf', nameNode, calleeText(call))) {
      return this.format(args[0], 'percent', args.slice(1), keywords);
    }
    if (isNamed('picking', nameNode)) {
      const entry = this.pieceOf(receiver);
      return entry && [...entry, ...this.all(args.slice(1))];
    }
    if (name === 'map') {
      // What a callback makes of each item, where it is a single expression.
      const body = childOf(args[0], 'body');
      return body && !isBlock(body) ? this.read(body) : undefined;
    }
    if (!isNamed('passing', nameNode)) return undefined;
    const subject = receiver && !isNamed('library', receiver) ? receiver : undefined;
    if (subject && /^join$/i.test(name)) return this.join(subject, args[0]);
    return this.all([subject, ...(/repeat$/i.test(name) ? args.slice(0, -1) : args)]);
  }
}
