import { runAnalyzers } from '../analyzers/registry.js';
import type { Analysis } from '../core/ledger.js';
import { openContext } from './context.js';
import { limitAnalysis } from './limit.js';
import type { Context } from './open-context.js';
import type { ReviewScope } from './scope.js';
import type { Run } from './setup.js';

/** Everything that is found without a model: in the change, in other tools' results and in the code around it. */
export async function analyze(
  { settings, parser, cacheDir, imports, limit, knownSecrets }: Omit<Run, 'change' | 'session'>,
  { change, reviewed }: Pick<ReviewScope, 'change' | 'reviewed'>,
): Promise<{ analyses: Analysis[]; context: Context }> {
  const analyses: Analysis[] = [];
  if (imports?.logs.length) {
    const { importSarif } = await import('../analyzers/sarif/import.js');
    analyses.push(
      await importSarif(imports.logs, { files: reviewed, root: imports.root, tree: change.after, knownSecrets }),
    );
  }
  analyses.push(...(await runAnalyzers({ change, reviewed, settings, parser })));
  const context = await openContext({ change, reviewed, config: settings.config, parser, cacheDir });
  return { analyses: [...analyses, context.breakage].map((analysis) => limitAnalysis(analysis, limit)), context };
}
