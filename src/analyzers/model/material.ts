import type { Excerpt } from '../../core/context.js';
import { sizeOf } from '../../llm/budget.js';
import type { ModelSession } from '../../llm/session.js';
import type { Brief } from './brief.js';
import { elideText } from './elide.js';
import { readHead } from './head.js';
import { bytesOf, halve, type Piece, pathsOf } from './pieces.js';
import { afford, type Batch, ENVELOPE_BYTES } from './plan.js';
import { renderDiff, renderExcerpt } from './prompt/code.js';
import { type ReviewTask, reviewTask } from './prompt/review.js';
import { shownIn, withoutShown } from './widen/excerpts.js';
import { narrowSupporting } from './widen/narrow.js';
import { type Allowance, widen, worthWidening } from './widen/widen.js';

/** The bytes to which a diff is filled up, and those that the edited functions may take however large it is. */
const ROOM = {
  alone: { whole: 10_500, functions: 4500 },
  besideContext: { whole: 7500, functions: 3000 },
};
const TOO_SMALL = "the model's context is too small";

/** What one call shows the model. */
export interface Material {
  brief: Brief;
  pieces: readonly Piece[];
  /** The same pieces with more of their files around them. */
  widened?: readonly Piece[];
  /** Redacted. While the model has tools, it is only told where they are. */
  excerpts: readonly Excerpt[];
  /** Why there are none, where some were wanted. */
  withoutExcerpts?: string;
  /** What else was left out, for the reader. */
  note?: string;
}

/** The batch's diff, and as much code around it as the budget allows. */
export async function gatherMaterial(session: ModelSession, brief: Brief, batch: Batch): Promise<Material> {
  const { pieces } = batch;
  const texts = await readHead(session, brief.after, worthWidening(pieces));
  const wide = texts.size > 0 ? widen(narrowSupporting(pieces), texts, allowanceFor(pieces, brief)) : undefined;
  const added = wide ? Math.max(0, sizeOf(renderDiff(wide)) - sizeOf(renderDiff(pieces))) : 0;
  const widened = wide && afford(session, batch, added) ? wide : undefined;

  const shown = shownIn(widened ?? pieces);
  const isShown = (path: string, line: number) => shown.get(path)?.has(line) ?? false;
  const found = await brief.codeContext.excerptsFor(pathsOf(pieces), isShown, brief.title);
  const redacted = await Promise.all(
    found.map(async (excerpt) => ({ ...excerpt, text: elideText(await session.redact(excerpt.text, excerpt.path)) })),
  );
  const wanted = withoutShown(redacted, widened ?? pieces);
  const tooDear = wanted.findIndex(
    (excerpt, index) => !afford(session, batch, sizeOf(renderExcerpt(excerpt)) + (index === 0 ? ENVELOPE_BYTES : 0)),
  );
  const excerpts = tooDear < 0 ? wanted : wanted.slice(0, tooDear);
  const withoutExcerpts = tooDear === 0 ? 'the budget left no room for context' : undefined;
  return { brief, pieces, widened, excerpts, withoutExcerpts };
}

/** A small diff says least by itself, and is the cheapest to add to. `npm run bench:tokens` measures the outcome. */
function allowanceFor(pieces: readonly Piece[], { codeContext }: Brief): Allowance {
  const { whole, functions } = codeContext.mode.used === 'diff' ? ROOM.alone : ROOM.besideContext;
  const left = whole - bytesOf(pieces);
  return { functions: Math.max(functions, left), related: left };
}

/** With tools the prompt starts lean: every round sends it again, and the model can look up what it needs. */
export async function taskFor(session: ModelSession, material: Material): Promise<ReviewTask> {
  const { brief, pieces, widened = pieces, excerpts } = material;
  const { tools } = brief.codeContext;
  const inFull = () => reviewTask(session, brief, widened, { excerpts });
  if (tools.length === 0) return inFull();
  const withoutTools = () => inFull().then(({ user, redacted }) => ({ user, redacted }));
  return { ...(await reviewTask(session, brief, widened, { signposts: excerpts })), tools, withoutTools };
}

/** What to send in place of a prompt that was too long: the least needed goes first. Empty when nothing can go. */
export function shrink(material: Material): Material[] {
  const { brief, pieces, widened, excerpts } = material;
  if (excerpts.length > 0) {
    const fewer = excerpts.slice(0, Math.floor(excerpts.length / 2));
    return [{ ...material, excerpts: fewer, withoutExcerpts: fewer.length > 0 ? undefined : TOO_SMALL }];
  }
  if (widened) return [{ ...material, widened: undefined }];
  const halves = halve(pieces);
  if (halves.length > 0) return halves.map((half) => ({ ...material, pieces: half }));
  if (!brief.description && !brief.issues?.length && brief.guidelines.length === 0) return [];
  const note = `The description and the policy files were left out of a call: ${TOO_SMALL}.`;
  return [{ ...material, brief: { ...brief, description: '', issues: [], guidelines: [] }, note }];
}
