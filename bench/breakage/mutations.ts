import { digest } from '../../src/core/text.js';

/** Found by patterns over the text, so that the choice owes nothing to the product's parser. */
export interface Mutation {
  kind: keyof typeof CONFIRMED_BY;
  path: string;
  name: string;
  /** The file afterwards, or null to delete it. */
  text: string | null;
}

/** The errors of tsc and ty that confirm each kind. */
const MISSING_NAME = /^(TS(2305|2724|2614|2459|2460|2339|2551|2694)|unresolved-(import|attribute)|missing-module-\w+)$/;
const MISSING_ARGUMENT = /^(TS(2554|2555|2575)|missing-argument)$/;
export const CONFIRMED_BY = {
  'rename an export': MISSING_NAME,
  'add a required parameter to a function': MISSING_ARGUMENT,
  'add a required parameter to a method or constructor': MISSING_ARGUMENT,
  'delete a file': /^(TS(2307|2882)|unresolved-import|missing-module[\w-]*)$/,
};

interface Patterns {
  exported: RegExp;
  functions?: RegExp;
  methods?: RegExp;
}

const PATTERNS: Record<string, Patterns> = {
  ts: {
    exported: /^export (?:async |abstract )?(?:function|const|class|interface|type|enum) (\w+)/gm,
    functions: /^export (?:(?:async )?function (\w+)|const (\w+) = (?:async )?)(?:<[^()\n]*>)?\(([^()]*)\)/gm,
    methods:
      /^(?: {2}| {4})(?:(?:public|protected|static|async) )*(?!if|for|while|switch|catch)(\w+)()(?:<[^()\n]*>)?\(([^()]*)\)(?=[^\n;=]*\{$)/gm,
  },
  // Plain JavaScript has no required parameters that a checker could confirm.
  js: { exported: /^(?:(?:async )?function|class) (\w+)/gm },
  py: {
    exported: /^(?:(?:async )?def|class) (\w+)/gm,
    functions: /^(?:async )?def (\w+)()\(([^()]*)\)/gm,
    methods: /^ {4}(?:async )?def (__init__|[a-z]\w*)()\(([^()]*)\)/gm,
  },
};

function withParameter(path: string, text: string, match: RegExpExecArray): string | undefined {
  const list = match[3] ?? '';
  // A required parameter cannot follow an optional or a rest parameter.
  if (/[?=*#]|\.\.\.|\/[/*]/.test(list)) return undefined;
  const end = match.index + match[0].length - 1;
  const kept = list.trimEnd().replace(/,$/, '');
  const added = `${kept.trim() ? ', ' : ''}extra: ${path.endsWith('.py') ? 'str' : 'string'}`;
  return text.slice(0, end - list.length) + kept + added + list.slice(kept.length) + text.slice(end);
}

/** Every mutation of these files, in a fixed random order. */
export function mutationsOf(sources: ReadonlyMap<string, string>): Mutation[] {
  const mutations: Mutation[] = [];
  for (const [path, text] of sources) {
    const { exported, functions, methods } = PATTERNS[path.slice(path.lastIndexOf('.') + 1)] as Patterns;
    const isUsedElsewhere = (word: string) =>
      [...sources].some(([other, code]) => other !== path && code.includes(word));
    mutations.push({ kind: 'delete a file', path, name: path, text: null });
    for (const name of new Set([...text.matchAll(exported)].map((match) => match[1] ?? ''))) {
      const renamed = text.replace(new RegExp(`(?<![\\w/.])${name}\\b`, 'g'), `${name}Renamed`);
      if (isUsedElsewhere(name)) mutations.push({ kind: 'rename an export', path, name, text: renamed });
    }
    for (const [kind, pattern] of [
      ['add a required parameter to a function', functions],
      ['add a required parameter to a method or constructor', methods],
    ] as const) {
      for (const match of pattern ? text.matchAll(pattern) : []) {
        const name = match[1] ?? match[2] ?? '';
        const changed = withParameter(path, text, match);
        if (changed && isUsedElsewhere(name)) mutations.push({ kind, path, name, text: changed });
      }
    }
  }
  const keyed = mutations.map((mutation) => ({ mutation, key: digest([process.env.SEED ?? '', mutation]) }));
  return keyed.sort((a, b) => a.key.localeCompare(b.key)).map(({ mutation }) => mutation);
}
