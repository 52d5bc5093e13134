import type { Declaration, Layout } from '../layout/layout.js';

const CONSTRUCTOR = /^(?:constructor|__init__|__new__|__call__|initialize|__construct)$/;
const GO_RECEIVER = /^func \((?:\w+ )?\*?(\w+)/;

/** The class or type of the member that holds a line. */
export function typeAround(layout: Layout, line: number): string | undefined {
  const holder = layout.ownerOf(line);
  return classOf(layout, line)?.name ?? (holder && receiverOf(layout, holder));
}

/** The type of a Go method, which is declared outside it. */
export function receiverOf({ lines }: Layout, { line }: Declaration): string | undefined {
  return GO_RECEIVER.exec(lines[line - 1] ?? '')?.[1];
}

/** The declaration by which other code reaches a line. A constructor is called by the name of its class. */
export function reachedThrough(layout: Layout, line: number): { symbol?: Declaration; owner?: string } {
  const holder = layout.ownerOf(line);
  return holder && CONSTRUCTOR.test(holder.name)
    ? { symbol: classOf(layout, line) }
    : { symbol: holder, owner: typeAround(layout, line) };
}

/** Whether no other file can use the declaration on a line. A C# class may be spread over several files. */
export function isPrivateOn({ path, lines }: Layout, line: number): boolean {
  const mark = /\.(?:c|cc|cpp|m)$/.test(path) ? /^static\b/ : /^\s*private /;
  return mark.test(lines[line - 1] ?? '') && !path.endsWith('.cs');
}

function classOf(layout: Layout, line: number): Declaration | undefined {
  const member = layout.ownerOf(line)?.line ?? 0;
  return layout.around(line).findLast((each) => each.kind === 'type' && each.line < member);
}
