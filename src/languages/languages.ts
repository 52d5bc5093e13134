import { posix } from 'node:path';

export type Grammar = 'javascript' | 'typescript' | 'tsx' | 'python' | 'go' | 'java';

const GRAMMAR_BY_EXTENSION: Readonly<Record<string, Grammar>> = {
  '.js': 'javascript',
  '.jsx': 'javascript',
  '.mjs': 'javascript',
  '.cjs': 'javascript',
  '.ts': 'typescript',
  '.mts': 'typescript',
  '.cts': 'typescript',
  '.tsx': 'tsx',
  '.py': 'python',
  '.pyi': 'python',
  '.go': 'go',
  '.java': 'java',
};

export function grammarFor(path: string, firstLine = ''): Grammar | undefined {
  const named = GRAMMAR_BY_EXTENSION[posix.extname(path).toLowerCase()];
  if (named || !firstLine.startsWith('#!')) return named;
  if (/\bnode\b/.test(firstLine)) return 'javascript';
  return /\bpython/.test(firstLine) ? 'python' : undefined;
}

/** Grammars whose trees have the same shape count as one language. */
export type Language = 'javascript' | 'python' | 'go' | 'java';

export function languageOf(grammar: Grammar): Language {
  return grammar === 'typescript' || grammar === 'tsx' ? 'javascript' : grammar;
}
