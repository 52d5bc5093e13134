import { isDistinctive } from '../../core/tokens.js';
import type { Clue } from './clues.js';
import type { Lead } from './leads.js';
import { namesOn } from './names.js';
import { isPrivateOn, reachedThrough, typeAround } from './reach.js';

const LEADS_FOLLOWED = 14;
const BODY_LINES = 100;
/** `timeoutMs: …`, `self.timeout_ms = …`: the value travels on under this name. */
const STORED_AS = /^\s*(?:self\.|this\.|['"])?(\w+)['"]?(?::\s|\s?=[^=])/;

/** One step more from the best leads: whoever gets a changed value from its user, and what a callee calls in turn. */
export function furtherClues(leads: readonly Lead[]): Clue[] {
  const best = (kind: Lead['kind'], isWanted: (lead: Lead) => boolean) =>
    leads
      .filter((lead) => lead.kind === kind && isWanted(lead))
      .sort((a, b) => b.worth - a.worth)
      .slice(0, LEADS_FOLLOWED);
  return [
    ...best('mentions', ({ clue }) => clue?.edit !== undefined).flatMap(relaysOf),
    ...best('declares', () => true).flatMap(calleesOf),
  ];
}

function relaysOf({ layout, line, worth, clue }: Lead): Clue[] {
  const text = layout.lines[line - 1] ?? '';
  const { symbol, owner } = reachedThrough(layout, line);
  const field = STORED_AS.exec(text)?.[1] ?? '';
  const isRescaled = clue?.edit?.isRescaled ?? false;
  const handsOn = /\breturn\b|=>|^\S/.test(text);
  // A changed unit is as wrong two steps away as one.
  const used = isRescaled ? Math.max(worth, 1.5) : worth * 0.5;
  const shared = { path: layout.path, owner, declared: 0, edit: { isRescaled } };
  const edit = { isRescaled, isPrivate: symbol && isPrivateOn(layout, symbol.line) };
  const role = symbol?.kind === 'function' ? 'call' : 'bare';
  return [
    ...(symbol ? [{ ...shared, edit, name: symbol.name, role, used: handsOn ? used : used * 0.6 } as const] : []),
    ...(isRescaled && isDistinctive(field) ? [{ ...shared, name: field, role: 'write', used } as const] : []),
  ];
}

function calleesOf({ layout, line, worth, name }: Lead): Clue[] {
  const { endLine = line } = layout.declarationOn(line) ?? {};
  const body = layout.lines
    .slice(line, Math.min(endLine, line + BODY_LINES))
    .filter((_, index) => layout.isCode(line + index + 1));
  const calls = body.flatMap(namesOn).filter((use) => use.role === 'call' && use.name !== name);
  const owner = typeAround(layout, line);
  // The more it calls, the less each callee has to do with the change.
  return calls.map((use) => ({
    ...use,
    path: layout.path,
    owner,
    declared: worth / Math.sqrt(calls.length),
    used: 0,
  }));
}
