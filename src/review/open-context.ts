import { findBreaks } from '../analyzers/breakage/find.js';
import { toFindings } from '../analyzers/breakage/findings.js';
import type { Config } from '../config/schema.js';
import type { Change, ChangedFile } from '../core/change.js';
import type { Embedder, Surroundings } from '../core/surroundings.js';
import type { SyntaxParser } from '../languages/parser.js';
import { gatherExcerpts } from '../repo/excerpts/gather.js';
import { TOO_BIG } from '../repo/index/revision.js';
import { openTools } from '../repo/tools/open.js';
import { openView } from '../repo/view.js';

export interface SurroundingsOptions {
  change: Change;
  /** The files under review. */
  files: ChangedFile[];
  config: Config;
  parser: SyntaxParser;
  cacheDir: string;
  /** False when only `breakage` is wanted. */
  forModel: boolean;
  embed?: Embedder;
}

/** What context and deep modes can see beyond the diff. */
export async function openSurroundings(options: SurroundingsOptions): Promise<Surroundings> {
  const { change, files, config, parser, cacheDir, forModel, embed } = options;
  const asked = config.review.mode;
  const { before, after } = change;
  if (asked === 'diff' || !before || !after) {
    const reason = asked === 'diff' ? null : 'a diff file comes without the code around it';
    return { mode: { asked, used: 'diff', reason }, breakage: [], excerptsFor: async () => [], tools: [] };
  }

  const view = await openView({ ...change, before, after }, { config, parser, cacheDir });
  const breakage = toFindings(await findBreaks(view, files), config);
  const deep = asked === 'deep' && forModel ? await openTools(view.repository, config, embed) : undefined;
  return {
    mode: { asked, used: deep?.obstacle ? 'context' : asked, reason: deep?.obstacle ?? null },
    breakage,
    excerptsFor: (paths) => gatherExcerpts(paths, { view, breakage, budget: config.context, parser }),
    tools: deep?.tools ?? [],
    // Gathering excerpts may be what reaches the bounds.
    get notes() {
      const partly = view.repository.head.isOutOfBounds ? [`Not every file was searched for uses: ${TOO_BIG}.`] : [];
      return [...(deep?.notes ?? []), ...partly];
    },
  };
}
