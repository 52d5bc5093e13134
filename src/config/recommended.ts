import type * as z from 'zod';
import type { configSchema } from './schema.js';

/** What `extends: recommended` stands for. Unlike the defaults, it may change in a release. */
export const RECOMMENDED = {
  nested: true,
  suggestions: true,
  review: { mode: 'context', verify: true, linkedIssues: true, answerReplies: true, cache: true },
  policyFiles: [
    'REVIEW.md',
    'AGENTS.md',
    'CLAUDE.md',
    'GEMINI.md',
    'BUGBOT.md',
    '.cursorrules',
    '.github/copilot-instructions.md',
    '.github/instructions/**/*.instructions.md',
    '**/.cursor/BUGBOT.md',
    '**/.cursor/rules/**/*.{md,mdc}',
  ],
} satisfies z.input<typeof configSchema>;
