import { findBreaks } from '../analyzers/breakage/find.js';
import { toFindings } from '../analyzers/breakage/findings.js';
import type { Config } from '../config/schema.js';
import type { Change, ChangedFile, Tree } from '../core/change.js';
import type { Analysis } from '../core/ledger.js';
import type { Embedder, ModeUsed, Surroundings } from '../core/surroundings.js';
import type { SyntaxParser } from '../languages/parser.js';
import { gatherExcerpts } from '../repo/excerpts/gather.js';
import { TOO_BIG } from '../repo/index/revision.js';
import { openTools } from '../repo/tools/open.js';
import { openView } from '../repo/view.js';

export interface ContextOptions {
  change: Change;
  reviewed: readonly ChangedFile[];
  config: Config;
  parser: SyntaxParser;
  cacheDir: string;
}

/** What a run sees of the repository beyond the diff. */
export interface Context {
  mode: ModeUsed;
  /** The places that the change breaks, found without a model. */
  breakage: Analysis;
  /** Excerpts and tools. They can take an index, so they are opened only when the model is to read something. */
  forModel(embed?: Embedder): Promise<Surroundings>;
  /** What fell short, for the reader. */
  readonly notes: string[];
}

export async function openRepositoryContext(
  options: ContextOptions & { change: { before: Tree; after: Tree } },
): Promise<Context> {
  const { change, reviewed, config, parser, cacheDir } = options;
  const asked = config.review.mode;
  const view = await openView(change, { config, parser, cacheDir });
  const breakage = toFindings(await findBreaks(view, reviewed), config);
  const checks = ['broken-import', 'broken-call', 'orphaned-key'];
  const rows = change.files.flatMap(({ path }) => checks.map((check) => ({ path, check, result: 'ran' as const })));
  let deep: Awaited<ReturnType<typeof openTools>> | undefined;
  return {
    mode: { asked, used: asked, reason: null },
    breakage: { findings: breakage, rows, notes: [] },
    async forModel(embed) {
      if (asked === 'deep') deep ??= await openTools(view.repository, config, embed);
      return {
        mode: { asked, used: deep?.obstacle ? 'context' : asked, reason: deep?.obstacle ?? null },
        breakage,
        excerptsFor: (paths) => gatherExcerpts(paths, { view, breakage, budget: config.context, parser }),
        tools: deep?.tools ?? [],
      };
    },
    // Gathering excerpts may be what reaches the bounds.
    get notes() {
      const partly = view.repository.head.isOutOfBounds ? [`Not every file was searched for uses: ${TOO_BIG}.`] : [];
      return [...(deep?.notes ?? []), ...partly];
    },
  };
}
