import { analyzeBreakage } from '../analyzers/breakage/analyze.js';
import { ruleSettings } from '../config/rule-settings.js';
import type { Config } from '../config/schema.js';
import type { Change, ChangedFile, Tree } from '../core/change.js';
import type { CodeContext, Embedder, ModeUsed, Tool } from '../core/context.js';
import type { Analysis } from '../core/ledger.js';
import type { SyntaxParser } from '../languages/parser.js';
import { TimeAllowance } from '../repo/deadline.js';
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
  forModel(embed?: Embedder): Promise<CodeContext>;
  /** What fell short, for the reader. */
  readonly notes: string[];
}

type RepositoryContextOptions = ContextOptions & { change: { before: Tree; after: Tree } };

/** The search for breakage leaves the rest of the time for choosing excerpts. */
const BREAKAGE_SHARE = 0.75;
const EXCERPTS_CUT_SHORT =
  'The search for related code reached its time limit, so the model saw less of it. Raise context.maxSeconds.';

export async function openRepositoryContext(options: RepositoryContextOptions): Promise<Context> {
  const { change, reviewed, config } = options;
  const asked = config.review.mode;
  const settingOf = ruleSettings(config);
  const isOff = (check: string, path: string) => settingOf(check, path) === 'off';
  const allowance = new TimeAllowance(config.context.maxSeconds * 1000);
  const view = await openView(change, options);
  const breakage = await allowance.spend(BREAKAGE_SHARE, (deadline) =>
    analyzeBreakage({ view, reviewed, deadline, isOff }),
  );
  const findings = breakage.findings.filter(({ rule, path }) => !isOff(rule, path));
  const notes = new Set<string>();

  const excerptsFor: CodeContext['excerptsFor'] = async (paths, isShown, title) => {
    const { excerpts, isComplete } = await allowance.spend(1, (deadline) =>
      gatherExcerpts(paths, { view, breakage: findings, budget: config.context, deadline, isShown, title }),
    );
    if (!isComplete) notes.add(EXCERPTS_CUT_SHORT);
    if (view.repository.head.isOutOfBounds) notes.add(`Not every file was searched for related code: ${TOO_BIG}.`);
    return excerpts;
  };
  let opening: ReturnType<typeof openTools> | undefined;
  return {
    mode: { asked, used: asked, reason: null },
    breakage,
    async forModel(embed) {
      const open = () => {
        opening ??= openTools(view.repository, config, embed);
        return opening;
      };
      const deep = asked === 'deep' ? await open() : undefined;
      for (const note of deep?.notes ?? []) notes.add(note);
      return {
        mode: { asked, used: deep?.obstacle ? 'context' : asked, reason: deep?.obstacle ?? null },
        breakage: findings,
        excerptsFor,
        tools: deep?.tools ?? [],
        openTools: async () => (await open()).tools,
      };
    },
    get notes() {
      return [...notes];
    },
  };
}

/** For diff mode, which reads the repository only when a second check wants to look something up. */
export async function openToolsAlone(options: RepositoryContextOptions, embed?: Embedder): Promise<Tool[]> {
  const { repository } = await openView(options.change, options);
  return (await openTools(repository, options.config, embed)).tools;
}
