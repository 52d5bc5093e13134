import type { Node } from 'web-tree-sitter';
import { asCall, asMember, type Call, calleeText } from './calls.js';
import { splitFormat } from './formats.js';
import {
  isConstantMember,
  isConstantName,
  isForeignConstant,
  isHarmless,
  LIBRARY,
  NUMERIC_TYPE,
  PASSING_CALL,
  PICKING_CALL,
} from './known-names.js';
import { field, isBlock, isString, operandsOf } from './nodes.js';
import type { SourceFile } from './source-file.js';

/** A piece of a string that is not known until the program runs. */
export interface Value {
  /** The expression where it joins the string. */
  node: Node;
  /** The expression that it came from, once variables are followed. */
  origin: Node;
}

/** Constant text, or a value. */
export type Part = string | Value;

/** Stands for a number, or for a constant whose text is not in the file. */
const CONSTANT = '0';
const MAX_DEPTH = 24;
const MAX_STEPS = 3000;

const SCALAR =
  /^(number|integer|float|true|false|null|none|nil|undefined|iota)$|^(int|float|rune|character|null)_literal$|(integer|point)_literal$/;
const WRAPPER =
  /^(parenthesized_expression|(as|satisfies|non_null|await)_expression|await|literal_element|jsx_expression)$/;
const COLLECTION = /^(array|object|list|tuple|set|dictionary|literal_value|array_initializer|concatenated_string)$/;

export const isValue = (part: Part): part is Value => typeof part !== 'string';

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

class PartReader {
  #depth = 0;
  #steps = 0;

  constructor(readonly file: SourceFile) {}

  read(node: Node | undefined): Part[] {
    if (!node) return [];
    if (isString(node)) return this.#literal(node);
    const opaque = [{ node, origin: node }];
    if (this.#depth >= MAX_DEPTH || ++this.#steps > MAX_STEPS) return opaque;
    this.#depth++;
    const parts = this.#expression(node);
    this.#depth--;
    return parts ?? opaque;
  }

  #all(nodes: readonly (Node | undefined)[]): Part[] {
    return nodes.flatMap((node) => this.read(node));
  }

  #literal(node: Node): Part[] {
    return node.namedChildren.flatMap((child): Part[] => {
      if (/^(template_substitution|interpolation)$/.test(child.type)) {
        const isNumeric = /[df]$/.test(field(child, 'format_specifier')?.text ?? '');
        return isNumeric ? [CONSTANT] : this.read(operandsOf(child)[0]);
      }
      if (/^string_(start|end)$/.test(child.type)) return [];
      return [child.text.replace(/\\[nrt\n]/g, '\n').replace(/\\(['"])/g, '$1')];
    });
  }

  /** Undefined when nothing is known about the expression. */
  #expression(node: Node): Part[] | undefined {
    const { type } = node;
    if (SCALAR.test(type)) return [CONSTANT];
    if (WRAPPER.test(type)) return this.read(operandsOf(node)[0]);
    if (COLLECTION.test(type)) return this.#all(operandsOf(node));
    switch (type) {
      case 'identifier':
      case 'shorthand_property_identifier':
        return this.#variable(node);
      case 'pair':
      case 'keyed_element':
      case 'cast_expression':
      case 'array_creation_expression':
        return [...this.read(field(node, 'value')), ' '];
      case 'unary_expression':
        return /^[-+~!]/.test(node.text) ? [CONSTANT] : undefined;
      case 'composite_literal':
      case 'generator_expression':
      case 'list_comprehension':
        return this.read(field(node, 'body'));
      case 'binary_expression':
      case 'binary_operator':
      case 'boolean_operator':
        return this.#operation(node);
      case 'ternary_expression':
        return this.#choice(field(node, 'condition'), field(node, 'consequence'), field(node, 'alternative'));
      case 'conditional_expression': {
        const [consequence, condition, alternative] = operandsOf(node);
        return this.#choice(condition, consequence, alternative);
      }
      case 'subscript':
      case 'subscript_expression':
      case 'index_expression':
        return this.#pieceOf(operandsOf(node)[0]);
    }
    const member = asMember(node);
    if (member) return this.#member(member.object, member.name.text);
    const call = asCall(node);
    return call && this.#call(call);
  }

  /** In `allowed.includes(x) ? x : 'id'`, `x` is one of the allowed values. */
  #choice(condition: Node | undefined, consequence: Node | undefined, alternative: Node | undefined): Part[] {
    const test = asCall(condition);
    const isIn = condition?.type === 'comparison_operator' && condition.child(1)?.type === 'in';
    const [item, list] = /^(includes|has|contains)$/.test(test?.name ?? '')
      ? [test?.args[0], test?.receiver]
      : operandsOf(isIn ? condition : undefined);
    const listed = item && item.text === consequence?.text ? this.#pieceOf(list) : undefined;
    return [...(listed ?? this.read(consequence)), ' ', ...this.read(alternative)];
  }

  #member(object: Node, name: string): Part[] | undefined {
    // Upper case does not make a constant of these.
    if (/^(GET|POST|FILES|META|COOKIES|URL|ID)$/.test(name) || /\benv$/.test(object.text)) return undefined;
    return isConstantMember(object, name, this.file) ? [CONSTANT] : this.#pieceOf(object);
  }

  /** Whichever piece is taken from a table of constants is a constant. */
  #pieceOf(collection: Node | undefined): Part[] | undefined {
    const parts = this.read(collection);
    return parts.length > 0 && !parts.some(isValue) ? [CONSTANT] : undefined;
  }

  #variable(node: Node): Part[] | undefined {
    const bindings = this.file.bindingsOf(node);
    // TypeScript and Python do not enforce their annotations when the program runs.
    const isTyped = this.file.language === 'go' || this.file.language === 'java';
    if (isTyped && bindings.some((binding) => NUMERIC_TYPE.test(binding.type ?? ''))) return [CONSTANT];
    const isFromElsewhere = bindings.every((binding) => binding.kind === 'import');
    if (isFromElsewhere) return isForeignConstant(node.text, this.file) ? [CONSTANT] : undefined;

    const parts = bindings.flatMap(({ kind, values }, index): Part[] => {
      const [source] = values;
      if (kind === 'definition') return [CONSTANT];
      if (kind === 'append') return this.#all(values);
      if (kind === 'assign') return [...(index > 0 ? [' '] : []), ...this.#all(values)];
      return (kind === 'pick' && this.#pieceOf(source)) || [{ node, origin: source ?? node }];
    });
    if (parts.some((part) => !isValue(part) && part.trim())) return parts;
    const isSetOnce = isConstantName(node.text) && bindings.length === 1 && bindings[0]?.kind === 'assign';
    if (isSetOnce && !/argv|input|req/.test(bindings[0]?.values[0]?.text ?? '')) return [CONSTANT];
    // Nothing was built on the way, so the value joins the string here.
    return parts.map((part) => (isValue(part) ? { node, origin: part.origin } : part));
  }

  #operation(node: Node): Part[] | undefined {
    const operator = field(node, 'operator')?.text ?? '';
    const [left, right] = [field(node, 'left'), field(node, 'right')];
    if (operator === '+') {
      // A long sum leans left, and is walked without recursion.
      const terms = [right];
      let head = left;
      for (; field(head, 'operator')?.text === '+' && field(head, 'left'); head = field(head, 'left')) {
        terms.push(field(head, 'right'));
      }
      return this.#all([head, ...terms.reverse()]);
    }
    if (/^(\|\||\?\?|or)$/.test(operator)) return [...this.read(left), ' ', ...this.read(right)];
    if (/^(&&|and)$/.test(operator)) return this.read(right);
    if (this.file.language !== 'python' || operator === '-' || operator === '//') return [CONSTANT];
    // Python repeats text with `*`, and joins paths with `/`.
    if (operator === '*') {
      const repeated = this.read(left);
      return repeated.every(isValue) ? [CONSTANT] : repeated;
    }
    if (operator === '/') return [...this.read(left), '/', ...this.read(right)];
    if (operator !== '%' || !right) return undefined;
    const entries = right.type === 'dictionary' ? operandsOf(right) : [];
    const keywords = new Map(entries.map((entry) => [field(entry, 'key')?.text.slice(1, -1) ?? '', entry]));
    return this.#format(left, 'percent', right.type === 'tuple' ? operandsOf(right) : [right], keywords);
  }

  #call(call: Call): Part[] | undefined {
    const { name, receiver, args, keywords } = call;
    if (isHarmless(call)) return [CONSTANT];
    if (/^(Sprintf|sprintf|format|formatted)$/.test(name)) {
      if (this.file.language === 'python') return this.#format(receiver, 'braces', args, keywords);
      if (name === 'formatted') return this.#format(receiver, 'percent', args, keywords);
      const isPrintf = /^(fmt\.Sprintf|sprintf|(String|util)\.format)$/.test(calleeText(call));
      return isPrintf ? this.#format(args[0], 'percent', args.slice(1), keywords) : undefined;
    }
    if (PICKING_CALL.test(name)) {
      const entry = this.#pieceOf(receiver);
      return entry && [...entry, ...this.#all(args.slice(1))];
    }
    if (name === 'map') return this.#mapped(args[0]);
    if (!PASSING_CALL.test(name) || receiver?.text === 'shlex') return undefined;
    const subject = receiver && !LIBRARY.test(receiver.text) ? receiver : undefined;
    if (/^join$/i.test(name)) return this.#joined(subject, args);
    return this.#all([subject, ...(/^[rR]epeat$/.test(name) ? args.slice(0, -1) : args)]);
  }

  /** What a callback makes of each item, where it is a single expression. */
  #mapped(callback: Node | undefined): Part[] | undefined {
    const body = field(callback, 'body');
    return body && !isBlock(body) ? this.read(body) : undefined;
  }

  #joined(subject: Node | undefined, args: Node[]): Part[] {
    const [list, separator] = this.file.language === 'python' && subject ? [args[0], subject] : [subject, args[0]];
    if (!list) return this.#all(args);
    const items = /^(array|list|tuple)$/.test(list.type) ? operandsOf(list) : [list];
    const between = outline(this.read(separator), ' ');
    return items.flatMap((item, index) => [...(index > 0 ? [between] : []), ...this.read(item)]);
  }

  #format(format: Node | undefined, style: 'percent' | 'braces', args: Node[], keywords: Call['keywords']) {
    const template = this.read(format);
    if (template.every(isValue)) return undefined;
    // Slots are numbered across the whole format, which may have been written in pieces.
    const values = template.filter(isValue);
    return splitFormat(outline(template, '\0'), style).flatMap((piece): Part[] => {
      if (typeof piece === 'string') {
        return piece.split('\0').flatMap((text, index) => [...(index > 0 ? values.splice(0, 1) : []), text]);
      }
      if (piece.isNumeric) return [CONSTANT];
      const argument = typeof piece.key === 'number' ? args[piece.key] : keywords.get(piece.key);
      return this.read(argument ?? args.at(-1));
    });
  }
}
