import { unique } from '../../core/collections.js';
import { codeSpan } from '../../core/plain-text.js';
import { isDistinctive, lineBefore, mentions, mentionsOf } from '../../core/tokens.js';
import { INSTANCE, type Use } from '../../languages/modules/module.js';
import type { Deadline } from '../../repo/deadline.js';
import { isPython } from '../../repo/index/paths.js';
import { Trace } from '../../repo/modules/trace.js';
import type { View } from '../../repo/view.js';
import { type Break, nearestChange } from './break.js';
import { isBuiltInMethod } from './methods.js';
import type { RemovedMember, Touch } from './touched.js';

const MAKES_ATTRIBUTES = /\bdef __getattr(?:ibute)?__\b|\bsetattr\(|\b__dict__\.update\(/;

/** The reads of Python methods and properties that a class no longer has, one file after another. */
export async function* findLostMembers(view: View, touches: readonly Touch[], deadline: Deadline) {
  const members = touches.flatMap(({ removedMembers }) => removedMembers);
  const holders = await view.repository.search(unique(members.map(({ name }) => name)), {
    accepts: isPython,
    deadline,
  });
  for (const member of members) {
    const { owner, name } = member;
    const texts = [...(holders.get(name) ?? [])];
    const definers = texts.filter(([, text]) => defines(text, name));
    // A subclass or an assignment may still supply it.
    if (definers.some(([, text]) => mentions(text, owner))) continue;
    const loss = await lossOf(view, member);
    if (!loss) continue;

    const isUnambiguous = definers.length === 0 && !isBuiltInMethod(name);
    for (const [path, text] of texts) {
      deadline.check();
      const knowsOwner = mentions(text, owner);
      if (!knowsOwner && !(isUnambiguous && isDistinctive(name))) continue;
      const reads = (await view.after.module(path, 'uses'))?.attributes?.filter((use) => use.member === name) ?? [];
      for (const use of reads.filter(({ guard }) => guard !== 'expected')) {
        const receiver = await receiverOf(view, path, use, member);
        if (receiver === 'other' || (receiver === 'unknown' && !isUnambiguous)) continue;
        yield [breakAt(member, path, use, receiver === 'owner' && loss === 'certain' && !use.guard)];
      }
    }
  }
}

function defines(text: string, name: string): boolean {
  return [...mentionsOf(name, text)].some((site) => {
    const before = lineBefore(site);
    const isAssigned = /^(?:: [^=\n]+)? = |^: [\w[\]., |"]+\n/.test(site.after) && /\.$|^ {0,4}$/.test(before);
    return isAssigned || /\bdef $|(?:setattr\(\w+, |__slots__.*)['"]$/.test(before);
  });
}

/** Whether the class really lacks the member now. A base from outside the repository may well have such a method. */
async function lossOf(view: View, { file, owner, name, isProperty }: RemovedMember) {
  const trace = new Trace(view.after);
  const { kind } = await trace.follow(file.path, { names: [owner, INSTANCE, name] });
  const texts = await view.after.revision.read([file.path, ...trace.hops.map(({ path }) => path)]);
  if ([...texts.values()].some((text) => MAKES_ATTRIBUTES.test(text) || defines(text, name))) return undefined;
  if (kind === 'untyped') return 'certain';
  return kind === 'unknown' && isProperty ? 'likely' : undefined;
}

async function receiverOf(view: View, path: string, { reference }: Use, { file, owner, name }: RemovedMember) {
  if (!reference) return 'unknown';
  const was = await new Trace(view.before).follow(path, reference);
  const trace = new Trace(view.after);
  const is = await trace.follow(path, reference);
  if (is.kind === 'definition' || is.kind === 'module') return 'other';
  const wasIt = was.kind === 'definition' && view.changedFrom.get(was.path) === file;
  if (wasIt && was.label === `${owner}.${name}`) return trace.isCertain ? 'owner' : 'unknown';
  // What comes from an installed package is its own business.
  return is.kind === 'unknown' && trace.hops.length === 0 ? 'other' : 'unknown';
}

function breakAt({ file, owner, name, line }: RemovedMember, path: string, use: Use, isCertain: boolean): Break {
  return {
    rule: 'broken-import',
    file,
    anchor: nearestChange(file, 'LEFT', line),
    subject: name,
    title: `${codeSpan(`${owner}.${name}`)} is no longer in this class but is still used`,
    advice: 'Update each use, or keep the old name as an alias.',
    place: { path, line: use.line },
    isCertain,
  };
}
