import { type ChangedFile, changedLines } from '../../core/change.js';
import type { LineRange, Reference } from '../../languages/modules/module.js';
import { symbolsAround } from '../../languages/outline.js';
import { Trace } from '../modules/trace.js';
import type { View } from '../view.js';
import { interleaved, type Lead } from './lead.js';

const NEAR_LINES = 10;
const DEFINITIONS_PER_FILE = 8;
const DEFINITIONS_FOLLOWED = 6;

/** What changed files take from the rest of the repository. */
export interface Imported {
  /** The definitions that changed lines and their neighbours use, then those that these definitions use. */
  definitions: Lead[];
  files: { path: string; importer: string }[];
}

export async function findImported(view: View, changed: readonly ChangedFile[]): Promise<Imported> {
  const files: Imported['files'] = [];
  for (const { path } of changed) {
    for (const { reference } of (await view.after.module(path))?.uses ?? []) {
      const specifier = reference?.specifier;
      const resolved = specifier === undefined ? undefined : (await view.after.resolver()).resolve(path, specifier);
      if (resolved && !files.some((file) => file.path === resolved.path))
        files.push({ path: resolved.path, importer: path });
    }
  }
  await view.after.revision.read(files.map(({ path }) => path));

  const perFile: Lead[][] = [];
  for (const file of changed) {
    const lines = changedLines(file, 'RIGHT');
    const within = (margin: number) => lines.map((line) => ({ line: line - margin, endLine: line + margin }));
    perFile.push(await definitionsUsed(view, file.path, [within(0), within(NEAR_LINES)]));
  }
  const definitions = interleaved(perFile);
  const further: Lead[][] = [];
  for (const { path, line } of definitions.slice(0, DEFINITIONS_FOLLOWED)) {
    const symbol = symbolsAround(await view.repository.outline(path), line).at(-1);
    if (symbol && symbol.kind !== 'class') further.push(await definitionsUsed(view, path, [[symbol]]));
  }
  return { definitions: [...definitions, ...interleaved(further).slice(0, DEFINITIONS_FOLLOWED)], files };
}

/** The definitions in other files that these lines use. `tiers` are sets of lines, the most important first. */
async function definitionsUsed(view: View, path: string, tiers: LineRange[][]): Promise<Lead[]> {
  const module = await view.after.module(path);
  const references = new Map<string, Reference>();
  for (const ranges of tiers) {
    for (const { reference, line, endLine } of module?.uses ?? []) {
      const isInside = reference && ranges.some((range) => range.line <= endLine && line <= range.endLine);
      if (isInside) references.set(JSON.stringify(reference), reference);
    }
  }
  const leads: Lead[] = [];
  for (const reference of references.values()) {
    if (leads.length === DEFINITIONS_PER_FILE) break;
    const trace = new Trace(view.after);
    const target = await trace.follow(path, reference);
    const found = (await trace.callee(target)) ?? target;
    if (found.kind !== 'definition' || found.path === path) continue;
    leads.push({ path: found.path, line: found.definition.line, why: `defines ${found.label}, which ${path} uses` });
  }
  return leads;
}
