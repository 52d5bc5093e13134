import { unique } from '../../core/collections.js';
import { isTest } from '../../core/path-kind.js';
import { isDistinctive, isInComment, mentionsOf } from '../../core/tokens.js';
import type { View } from '../view.js';
import { type Caller, callersOf } from './callers.js';
import { type Subject, subjectAt } from './changed-symbols.js';
import { highestFirst, type LeadGroup } from './lead.js';

/** The callers of one changed symbol, and their callers in turn. */
export interface CallChain {
  direct: LeadGroup[];
  indirect: LeadGroup[];
}

const SITES_PER_CALLER = 3;
/** How many users of a symbol are followed further, in its own file and in others. */
const RELAYS = 6;
/** `timeoutMs: …`, `self.timeout_ms = …`: the value travels on under this name. */
const STORED_AS = /^\s*(?:self\.|this\.|['"])?(\w+)['"]?(?::\s|\s?=[^=])/;

interface Reached extends Caller {
  /** The name by which it uses the subject. */
  through: Subject;
}

/** For each subject, the files that it reaches in one step and in two. Each step is one search of the repository. */
export async function callChains(view: View, subjects: readonly Subject[], maxCallers: number): Promise<CallChain[]> {
  const firstSteps = await reach(
    view,
    subjects.map((subject) => [subject]),
  );
  const relays = await Promise.all(firstSteps.map((callers) => relaysIn(view, callers)));
  const secondSteps = await reach(
    view,
    relays.map((list) => list.map(({ subject }) => subject)),
  );

  return subjects.map(({ name }, index) => {
    const direct = (firstSteps[index] ?? []).slice(0, maxCallers).map((caller) => leadsOf(caller, name));
    const indirect = (secondSteps[index] ?? []).slice(0, maxCallers).map((caller) => {
      const relay = relays[index]?.find(({ subject }) => subject.path === caller.through.path);
      const link = relay ? [{ path: relay.subject.path, line: relay.line, why: `uses ${name}` }] : [];
      return [...leadsOf(caller, name), ...link];
    });
    return { direct, indirect };
  });
}

function leadsOf({ path, sites, through }: Reached, name: string): LeadGroup {
  const why = through.name === name ? `uses ${name}` : `uses ${through.name}, which depends on ${name}`;
  return sites.slice(0, SITES_PER_CALLER).map(({ line }) => ({ path, line, why }));
}

/** The callers of each list of subjects, counting those of the symbols that use a subject in its own file. */
async function reach(view: View, lists: readonly Subject[][]): Promise<Reached[][]> {
  const widened = await Promise.all(
    lists.map((list) => Promise.all(list.map((subject) => withLocalUsers(view, subject)))),
  );
  const mentioning = await view.repository.search(unique(widened.flat(2).map(({ name }) => name)));
  const results: Reached[][] = [];
  for (const families of widened) {
    const reached: Reached[] = [];
    for (const [index, through] of families.flatMap((family) => [...family.entries()])) {
      const callers = await callersOf(view, through, mentioning.get(through.name) ?? new Map());
      reached.push(...callers.map((caller) => ({ ...caller, through, score: caller.score - Math.sign(index) * 2 })));
    }
    results.push(highestFirst(reached));
  }
  return results;
}

async function withLocalUsers(view: View, subject: Subject): Promise<Subject[]> {
  const text = (await view.after.revision.text(subject.path)) ?? '';
  const outline = await view.repository.outline(subject.path);
  const users = new Map<string, Subject>([[subject.name, subject]]);
  for (const mention of mentionsOf(subject.name, text)) {
    if (users.size > RELAYS / 2) break;
    const user = isInComment(mention) ? undefined : subjectAt(subject.path, outline, mention.line);
    if (user && !users.has(user.name)) users.set(user.name, user);
  }
  return [...users.values()];
}

/** The symbols and fields through which callers hand a value on. One that returns it comes first. */
async function relaysIn(view: View, callers: readonly Caller[]): Promise<{ subject: Subject; line: number }[]> {
  const relays = new Map<string, { subject: Subject; line: number; score: number }>();
  for (const { path, sites } of callers.filter((caller) => !isTest(caller.path)).slice(0, 2 * RELAYS)) {
    const outline = await view.repository.outline(path);
    for (const { line, code } of sites.slice(0, SITES_PER_CALLER)) {
      const field = STORED_AS.exec(code)?.[1] ?? '';
      const subjects = [subjectAt(path, outline, line), isDistinctive(field) ? { path, name: field } : undefined];
      const score = Number(/\breturn\b|=>|^\S/.test(code) || isDistinctive(field));
      for (const subject of subjects) if (subject) relays.set(`${path} ${subject.name}`, { subject, line, score });
    }
  }
  return highestFirst([...relays.values()]).slice(0, RELAYS);
}
