import type { Context, ContextOptions } from './open-context.js';

/** The code that reads the repository loads only for the modes that use it. */
export async function openContext(options: ContextOptions): Promise<Context> {
  const { before, after } = options.change;
  const asked = options.config.review.mode;
  if (asked !== 'diff' && before && after) {
    const { openRepositoryContext } = await import('./open-context.js');
    return openRepositoryContext({ ...options, change: { ...options.change, before, after } });
  }
  const reason = asked === 'diff' ? null : 'a diff file comes without the code around it';
  const mode = { asked, used: 'diff', reason } as const;
  return {
    mode,
    breakage: { findings: [], rows: [], notes: [] },
    forModel: async () => ({ mode, breakage: [], excerptsFor: async () => [], tools: [] }),
    notes: [],
  };
}
