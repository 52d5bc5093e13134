import { locate } from '../matches.js';
import type { Script } from '../pack.js';

/** A notebook is read token by token, since a hunk of it is no valid JSON and each line must keep its place. */
const TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"(\s*:)?|[[\]{}]/g;
/** Jupyter and Colab indent a line of source less deeply than a line of output. */
const STARTS_IN_SOURCE = /^( {4}| {8})"[^\n]*(\\n",|"\n *\])/;
const OTHER_KERNEL = /"language"\s*:\s*"(?!python)/i;
/** A cell that `%%bash` or the like hands to another program. */
const OTHER_LANGUAGE = /^\s*%%(?!time|capture|prun)/;
const MAGIC = /^(\s*)(%time(it)? |%%.*|[%!](?=[a-zA-Z./]).*)/;

interface Cell {
  type?: string;
  pieces: { text: string; line: number }[];
}

function decode(literal: string): string {
  try {
    return String(JSON.parse(literal));
  } catch {
    return literal.slice(1, -1);
  }
}

function cellsOf(text: string): Cell[] {
  let cell: Cell = { pieces: [] };
  const cells = [cell];
  let key = STARTS_IN_SOURCE.test(text) ? '"source"' : '';
  let hasSource = key !== '';
  for (const { text: token, line } of locate(text, TOKEN)) {
    if (token.endsWith(':')) {
      key = token.slice(0, -1).trim();
      // A cell has each of the two keys once, in either order. In a hunk, the first cell may lack its type.
      const isNext =
        key === '"source"'
          ? hasSource
          : key === '"cell_type"' && (cell.type !== undefined || (hasSource && !text.startsWith('{')));
      if (isNext) {
        cell = { pieces: [] };
        cells.push(cell);
      }
      hasSource = key === '"source"' || (hasSource && !isNext);
    } else if (!token.startsWith('"')) {
      if (token !== '[') key = '';
    } else if (key === '"cell_type"') cell.type = decode(token);
    else if (key === '"source"') cell.pieces.push({ text: decode(token), line });
  }
  return cells;
}

/** The code cells as one program, without the magics of IPython. */
export function codeCellsOf(notebook: string): Script {
  const cells = OTHER_KERNEL.test(/"kernelspec"\s*:\s*\{[^}]{0,500}/.exec(notebook)?.[0] ?? '')
    ? []
    : cellsOf(notebook);
  const rows: Cell['pieces'] = [];
  for (const { type = 'code', pieces } of cells) {
    if (type !== 'code' || OTHER_LANGUAGE.test(pieces[0]?.text ?? '')) continue;
    let open: Cell['pieces'][number] | undefined;
    for (const { text, line } of pieces) {
      for (const [part] of text.matchAll(/[^\n]*\n|[^\n]+/g)) {
        if (open) open.text += part;
        else rows.push({ text: part, line });
        open = part.endsWith('\n') ? undefined : rows.at(-1);
      }
    }
  }
  const lines = rows.map(({ text }) => text.replace('\n', '').replace(MAGIC, (_, indent) => `${indent}pass;`));
  return { text: `${lines.join('\n')}\n`, lines: rows.map(({ line }) => line) };
}
