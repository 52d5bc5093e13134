import type { Node } from 'web-tree-sitter';
import { bind, type Guard, type ImportBinding, type Reference } from './module.js';

interface Span {
  start: number;
  end: number;
}

export interface Scope extends Span {
  kind: 'module' | 'function' | 'class' | 'block';
  names: Map<string, ImportBinding>;
  parent?: Scope;
}

const MAX_ALIASES = 6;
/** Real code nests far less. The bound keeps generated nesting from making every look-up long. */
const MAX_NESTING = 200;

export const spanOf = (node: Node): Span => ({ start: node.startIndex, end: node.endIndex });

/** Which declaration a name means at each place in a file. */
export class Scopes {
  readonly top: Scope = { kind: 'module', start: 0, end: Infinity, names: new Map() };
  readonly #scopes = [this.top];

  constructor(regions: (Span & Pick<Scope, 'kind'>)[]) {
    const open = [this.top];
    for (const region of regions.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
      while ((open.at(-1)?.end ?? Infinity) <= region.start) open.pop();
      if (open.length > MAX_NESTING) continue;
      const scope = { ...region, names: new Map(), parent: open.at(-1) };
      open.push(scope);
      this.#scopes.push(scope);
    }
  }

  at(offset: number, accepts: (scope: Scope) => boolean = () => true): Scope {
    let [low, high] = [0, this.#scopes.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.#scopes[middle]?.start ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    let scope = this.#scopes[low] ?? this.top;
    while (scope.parent && (scope.end <= offset || !accepts(scope))) scope = scope.parent;
    return scope;
  }

  declare(name: Node, binding: ImportBinding, scope = this.at(name.startIndex)): void {
    bind(scope.names, name.text, binding);
  }

  /** The scope that declares a name. The body of a Python class is hidden from the functions inside it. */
  declaring(name: string, from: Scope): Scope | undefined {
    for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
      if (scope.names.has(name) && (scope === from || scope.kind !== 'class')) return scope;
    }
    return undefined;
  }

  /** Follows aliases until the reference starts from an import or the top level. Undefined for a local value. */
  expand(reference: Reference | undefined, offset: number): Reference | undefined {
    let [current, from] = [reference, this.at(offset)];
    for (let steps = 0; current && steps < MAX_ALIASES; steps++) {
      const [name, ...rest] = current.names;
      if (current.specifier !== undefined || name === undefined) return current;
      const scope = this.declaring(name, from);
      const binding = scope?.names.get(name);
      if (!scope || binding?.kind !== 'alias') return !scope || scope === this.top ? current : undefined;
      current = { specifier: binding.specifier, names: [...binding.names, ...rest] };
      from = scope;
    }
    return undefined;
  }
}

/** Stretches of a file in which a failure is expected or may not matter. */
export class Guards {
  readonly #spans: (Span & { guard: Guard })[] = [];

  add(node: Node | undefined, guard: Guard): void {
    if (node) this.#spans.push({ ...spanOf(node), guard });
  }

  at(offset: number): Guard | undefined {
    const around = this.#spans.filter(({ start, end }) => start <= offset && offset < end);
    return (around.find(({ guard }) => guard === 'expected') ?? around[0])?.guard;
  }
}

type NodesOfType = (...types: string[]) => Node[];

/** Walks a tree once for all of `types`, since a walk costs the same whatever it finds. */
export function collectNodes(root: Node, types: string[], keep = (nodes: Node[]) => nodes): NodesOfType {
  const found = keep(root.descendantsOfType(types)).map((node) => ({ node, type: node.type }));
  return (...wanted) => found.flatMap(({ node, type }) => (wanted.includes(type) ? node : []));
}
