import type { Tool } from '../core/context.js';
import type { Context, ContextOptions } from './open-context.js';

/** The code that reads the repository loads only for the modes that use it. */
export async function openContext(options: ContextOptions): Promise<Context> {
  const { before, after } = options.change;
  const asked = options.config.review.mode;
  const withTrees = before && after && { ...options, change: { ...options.change, before, after } };
  if (asked !== 'diff' && withTrees) return (await import('./open-context.js')).openRepositoryContext(withTrees);

  const reason = asked === 'diff' ? null : 'a diff file comes without the code around it';
  const mode = { asked, used: 'diff', reason } as const;
  let tools: Promise<Tool[]> | undefined;
  return {
    mode,
    breakage: { findings: [], rows: [], notes: [] },
    forModel: async (embed) => ({
      mode,
      breakage: [],
      excerptsFor: async () => [],
      tools: [],
      async openTools() {
        tools ??= withTrees && import('./open-context.js').then((opened) => opened.openToolsAlone(withTrees, embed));
        return tools ?? [];
      },
    }),
    notes: [],
  };
}
