import type { Node } from 'web-tree-sitter';
import { bindingAt } from './bindings.js';
import { asCall, asMember, callNamedBy } from './calls.js';
import { escapeRegExp } from './matches.js';
import { childOf, closest, contains, is, isCode, isFunction, operandsOf, syntaxOf, wordsIn } from './nodes.js';
import type { Binding, Call } from './syntax.js';

const MAX_OCCURRENCES = 2000;
const MAX_BINDINGS = 40;
const MAX_ALIAS_DEPTH = 6;
const QUESTIONS_TIMEOUT_MS = 10_000;

/** Each step up a tree costs as much as the tree is deep, so a file can parse quickly and still take hours to judge. */
export class OutOfTime extends Error {}

/** A binding with its offsets read out once, since a name is looked up many times. */
interface Placed {
  binding: Binding;
  start: number;
  scopeStart: number;
  scopeEnd: number;
}

/** A parsed file, with the means to follow a name to its values. Valid only while its tree is. */
export class SourceFile {
  readonly #bindings = new Map<string, Placed[]>();
  readonly #deadline = Date.now() + QUESTIONS_TIMEOUT_MS;

  constructor(
    readonly text: string,
    readonly root: Node,
    /** False for a hunk. */
    readonly isWhole: boolean,
  ) {}

  leafAt(index: number, length = 1): Node {
    this.#checkTime();
    const leaf = this.root.descendantForIndex(index, index + length) ?? this.root;
    // A name that is a keyword elsewhere, such as `field` in C#, is a token within its identifier.
    return !leaf.isNamed && leaf.parent && is(leaf.parent, 'identifier') ? leaf.parent : leaf;
  }

  /** The bindings that can give this identifier its value, in source order. */
  bindingsOf(use: Node): Binding[] {
    this.#checkTime();
    const all = this.#bindingsNamed(use.text);
    const at = use.startIndex;
    const visible = all.filter((each) => each.scopeStart <= at && at < each.scopeEnd);
    const start = Math.max(0, ...visible.map((each) => each.scopeStart));
    const end = Math.min(this.text.length, ...visible.map((each) => each.scopeEnd));
    const own = all.filter(({ binding, ...each }) =>
      binding.scope ? each.scopeStart === start && each.scopeEnd === end : start <= each.start && each.start < end,
    );

    // A function may run after any assignment in the scope around it; within one function, only earlier ones count.
    const around = closest(use, isFunction);
    const isCaptured = around !== undefined && (around.startIndex > start || around.endIndex < end);
    const reaching = own
      .filter((each) => isCaptured || each.start < at)
      .slice(-MAX_BINDINGS)
      .map((each) => each.binding)
      .filter((binding) => !binding.values.some((value) => contains(value, use)));
    const lastCertain = isCaptured ? -1 : reaching.findLastIndex((binding) => alwaysPrecedes(binding, use));
    return reaching.slice(Math.max(0, lastCertain));
  }

  /** What the file's methods store in the field that a name stands for. */
  storedInField(use: Node): Node[] {
    const field = syntaxOf(use).ownFieldOf?.(use.text);
    return field ? this.#bindingsNamed(field).flatMap(({ binding }) => binding.values) : [];
  }

  /** The file's calls of anything that has this name. */
  callsOf(name: string): Call[] {
    return this.#leavesNamed(name).flatMap((leaf) => callNamedBy(leaf) ?? []);
  }

  /** The dotted name of what is called, through imports and aliases: `child_process.exec`. */
  qualifiedName(call: Call): string {
    if (call.receiver) return `${this.#dottedName(call.receiver, 0)}.${call.name}`;
    return is(call.nameNode, 'identifier') ? this.#dottedName(call.nameNode, 0) : call.name;
  }

  /** What the file's calls pass for a parameter of a private function, and who else can call it. */
  argumentsFor({ name, scope }: Binding): { given: Node[]; callers: 'file' | 'subclasses' } | undefined {
    const own = this.isWhole && is(scope, 'function') ? childOf(scope, 'name') : undefined;
    const callers = scope && own && syntaxOf(own).callersOf?.(scope, modifiersOf(scope, own));
    if (!own || !callers) return undefined;
    const list = childOf(scope, 'parameters') ?? closest(name, (node) => is(node, 'parameter'))?.parent ?? undefined;
    const parameters = operandsOf(list).filter((node) => is(node, 'parameter', 'identifier', 'pattern'));
    const place = parameters.findIndex((parameter) => contains(parameter, name));
    // The last parameter may take all that remain.
    const end = place === parameters.length - 1 ? undefined : place + 1;
    // A string that holds just the name may stand for the function, as PHP's callbacks do.
    const uses = this.#leavesNamed(own.text).filter(
      (leaf) => (isCode(leaf) || leaf.text === own.text) && !leaf.equals(own),
    );
    const given = uses.map((leaf) => callNamedBy(leaf)?.args.slice(place, end) ?? []);
    const isKnown = place >= 0 && given.length > 0 && given.every(({ length }) => length > 0);
    return isKnown ? { given: given.flat(), callers } : undefined;
  }

  #leavesNamed(name: string): Node[] {
    const leaves: Node[] = [];
    for (const { index } of this.text.matchAll(new RegExp(`(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`, 'g'))) {
      if (leaves.push(this.leafAt(index, name.length)) === MAX_OCCURRENCES) break;
    }
    return leaves;
  }

  #checkTime(): void {
    if (Date.now() > this.#deadline) throw new OutOfTime();
  }

  /** A name that the file defines for itself gets the prefix `local.`, so that it matches no library's. */
  #dottedName(node: Node, depth: number): string {
    if (depth > MAX_ALIAS_DEPTH) return 'local';
    const member = asMember(node);
    if (member) return `${this.#dottedName(member.object, depth + 1)}.${member.name.text}`;
    const call = asCall(node);
    const alias = call && syntaxOf(node).aliasOf?.(call);
    if (alias) return typeof alias === 'string' ? alias : this.#dottedName(alias, depth + 1);
    if (!is(node, 'identifier')) return 'local';

    const binding = this.bindingsOf(node).findLast(({ kind }) => kind !== 'append');
    if (!binding) return node.text;
    if (binding.imported) return binding.imported;
    const [value] = binding.values;
    const source = value ? this.#dottedName(value, depth + 1) : 'local';
    return binding.kind === 'assign' && source !== 'local' ? source : `${source}.${node.text}`;
  }

  #bindingsNamed(name: string): Placed[] {
    const known = this.#bindings.get(name);
    if (known) return known;
    const placed: Placed[] = [];
    for (const leaf of this.#leavesNamed(name)) {
      // Ruby's `@name` holds the word too, but is another variable.
      const binding = is(leaf, 'identifier') && leaf.text !== `@${name}` ? bindingAt(leaf) : undefined;
      if (!binding) continue;
      const isFileWide = binding.scope?.equals(this.root);
      const scopeStart = isFileWide ? 0 : (binding.scope?.startIndex ?? -1);
      const start = is(binding.scope, 'comprehension') ? scopeStart : leaf.startIndex;
      placed.push({ binding, start, scopeStart, scopeEnd: binding.scope?.endIndex ?? -1 });
    }
    this.#bindings.set(name, placed);
    return placed;
  }
}

/** The words before a function's name, without its annotations' arguments and its comments. */
function modifiersOf(owner: Node, name: Node): string[] {
  return wordsIn(
    owner.text.slice(0, name.startIndex - owner.startIndex).replace(/"[^"\n]*"|\/\/.*|\/\*[\s\S]*?\*\//g, ' '),
  );
}

/** Whether every path to the use passes through this binding, so that earlier ones no longer matter. */
function alwaysPrecedes(binding: Binding, use: Node): boolean {
  if (binding.kind === 'append') return false;
  const branch = closest(binding.name, (node) => is(node, 'block', 'branch'));
  return branch !== undefined && contains(branch, use);
}
