import type { Config } from '../../config/schema.js';
import { type ChangedFile, pathBefore } from '../../core/change.js';
import type { Finding } from '../../core/finding.js';
import type { Excerpt } from '../../core/surroundings.js';
import { type CodeSymbol, symbolsAround } from '../../languages/outline.js';
import type { SyntaxParser } from '../../languages/parser.js';
import type { View } from '../view.js';
import { callChains } from './call-chains.js';
import { changedSubjects } from './changed-symbols.js';
import { findImported } from './imported.js';
import { interleaved, type Lead, type LeadGroup, testPenalty } from './lead.js';
import { Packer } from './packer.js';
import { keyReaders } from './readers.js';

/** How many lines a passage may have: all of the enclosing symbol if it is that short, else a window. */
const SPANS = { least: 3, narrow: 16, wide: 70 } as const;
/** Leads stop at this share of the budget until the changed files have had their turn. */
const LEADS_SHARE = 0.6;
const MAX_SUBJECTS = 24;
/** Two callers and two of their callers. */
const RESCALED_GROUPS = 4;
/** The comment above a definition often states its contract. */
const LINES_ABOVE = 3;

export interface GatherOptions {
  view: View;
  breakage: readonly Finding[];
  budget: Config['context'];
  parser: SyntaxParser;
}

/** The code around these changed files, most likely to break first, within the budget. */
export async function gatherExcerpts(paths: readonly string[], options: GatherOptions): Promise<Excerpt[]> {
  const { view, budget } = options;
  const files = paths.flatMap((path) => view.changed.get(path) ?? []);
  await view.after.revision.read(files.map(({ path }) => path));
  await view.before.revision.read(files.map(pathBefore));
  const packer = new Packer(view.after.revision, budget);
  const show = async (lead: Lead, span: number) => {
    const outline = await view.repository.outline(lead.path);
    return packer.add({ ...lead, ...rangeAround(lead.line, outline, span) });
  };
  const showAll = async (leads: readonly Lead[], span: number, share = Infinity) => {
    for (const lead of leads) if (packer.usedShare < share && !(await show(lead, span))) await show(lead, SPANS.least);
  };

  const leads = await findLeads(files, options);
  await showAll(leads, SPANS.narrow, LEADS_SHARE);

  // An added file is in the diff already, and a deleted one is nowhere else.
  const edited = files.filter(({ status }) => status === 'modified' || status === 'renamed');
  await showAll(interleaved(edited.map(hunkLeads)), SPANS.wide);
  const imported = await findImported(view, files.slice(0, budget.maxFiles));
  await showAll(leads, SPANS.narrow);
  for (const { path } of edited) await packer.add({ path, why: 'changed file', first: 1, last: Infinity });

  const isNew = (path: string) => view.changed.get(path)?.status === 'added' && paths.includes(path);
  await showAll(
    imported.definitions.filter(({ path }) => !isNew(path)),
    SPANS.wide,
  );
  await showAll(leads, SPANS.wide);
  for (const { path, importer } of imported.files.filter(({ path }) => !isNew(path))) {
    await packer.add({ path, why: `imported by ${importer}`, first: 1, last: Infinity });
  }
  return packer.excerpts();
}

/**
 * Known breakage, then all that depends on a rescaled value, then in turns the readers of each changed key and the
 * callers of each other changed symbol.
 */
async function findLeads(
  files: readonly ChangedFile[],
  { view, breakage, budget, parser }: GatherOptions,
): Promise<Lead[]> {
  const broken = breakage
    .filter((finding) => files.some(({ path }) => path === finding.path))
    .map(({ evidence = [], title }) =>
      evidence.slice(0, 2 * budget.maxCallers).map((place) => ({ ...place, why: title.replaceAll('`', '') })),
    );

  const perFile = await Promise.all(files.map((file) => changedSubjects(view, file, parser)));
  const subjects = interleaved(perFile)
    .sort((a, b) => testPenalty(a.path) - testPenalty(b.path) || Number(b.isRescaled) - Number(a.isRescaled))
    .slice(0, MAX_SUBJECTS);
  const readers = await keyReaders(view, files, budget.maxCallers);
  const chains = await callChains(view, subjects, budget.maxCallers);

  const shownFor = new Map<string, number>();
  const first: LeadGroup[][] = [];
  const callers: LeadGroup[][] = [];
  for (const [index, { path, isRescaled }] of subjects.entries()) {
    const { direct = [], indirect = [] } = chains[index] ?? {};
    const shown = shownFor.get(path) ?? 0;
    if (direct.length === 0 || shown >= budget.maxSymbols) continue;
    shownFor.set(path, shown + 1);
    const groups = interleaved([direct, indirect]);
    first.push(isRescaled ? groups.splice(0, RESCALED_GROUPS) : []);
    callers.push(groups);
  }
  return [...interleaved(broken), ...interleaved(first).flat(), ...interleaved(interleaved([callers, readers])).flat()];
}

function hunkLeads({ path, hunks }: ChangedFile): Lead[] {
  return hunks.flatMap(({ lines }) => {
    const firstChange = lines.findIndex(({ kind }) => kind !== 'context');
    const line = (lines.slice(firstChange).find(({ newLine }) => newLine) ?? lines.findLast(({ newLine }) => newLine))
      ?.newLine;
    return line === undefined ? [] : [{ path, line, why: 'changed file' }];
  });
}

function rangeAround(line: number, outline: readonly CodeSymbol[], span: number): { first: number; last: number } {
  const around = symbolsAround(outline, line);
  const whole = around.find((symbol) => symbol.endLine - symbol.line < span);
  if (whole && span > SPANS.least) return { first: whole.line - LINES_ABOVE, last: whole.endLine };
  // What happens to a value comes after the line that gets it.
  const first = Math.max(line - Math.floor(span / 3), (around.at(-1)?.line ?? 0) - LINES_ABOVE);
  return { first, last: first + span - 1 };
}
