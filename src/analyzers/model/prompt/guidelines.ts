import type { Guideline } from '../../../config/guidelines.js';
import { firstBytes } from '../../../core/text.js';
import { section } from '../../../llm/prompt-text.js';
import type { ModelSession } from '../../../llm/session.js';

const MOST_BYTES = 32 * 1024;
/** Kept for each file, so that a long one cannot crowd out a short one. */
const LEAST_BYTES = 2048;

/** Guidelines come the most specific first, and in that order they take the space. */
export async function renderGuidelines(session: ModelSession, guidelines: readonly Guideline[]) {
  // CLAUDE.md is often a copy of AGENTS.md.
  const isWider = (a: Guideline, b: Guideline) =>
    b.folder.startsWith(a.folder) && (!a.globs || `${a.globs}` === `${b.globs}`);
  const distinct = guidelines.filter((one, index) => {
    const repeats = (other: Guideline, at: number) => at !== index && other.text === one.text && isWider(other, one);
    return !guidelines.some((other, at) => repeats(other, at) && (at < index || !isWider(one, other)));
  });
  const texts = await Promise.all(distinct.map(({ text }) => session.clip(text, 2 * MOST_BYTES)));
  const least = texts.map((text) =>
    Math.min(Buffer.byteLength(text), LEAST_BYTES, Math.floor(MOST_BYTES / texts.length)),
  );
  let spare = least.reduce((left, bytes) => left - bytes, MOST_BYTES);
  const sections: string[] = [];
  const notes: string[] = [];
  for (const [index, { path, folder, globs }] of distinct.entries()) {
    const [whole = '', reserved = 0] = [texts[index], least[index]];
    const text = firstBytes(whole, reserved + spare);
    spare -= Buffer.byteLength(text) - reserved;
    const scope = [globs && `matching ${globs.join(', ')}`, folder && `under ${folder}`].filter(Boolean).join(' ');
    const heading = `The team's policy${scope && ` for files ${scope} only`}, from ${path}`;
    sections.push(section(heading, text === whole ? [text] : [text, '[The rest of this file was cut.]']));
    if (text !== whole) notes.push(`${path} was cut: the model is given at most 32 KB of guidelines in a call.`);
  }
  return { sections, notes };
}
