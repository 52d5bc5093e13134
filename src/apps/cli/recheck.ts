import type { Recheck } from '../../render/agent.js';
import type { CacheOptions, ChangeOptions } from './change.js';
import type { ResultOptions, SettingsOptions } from './options.js';

export type RecheckOptions = ChangeOptions &
  CacheOptions &
  SettingsOptions &
  Partial<ResultOptions> & { paths?: string[] };

const REPEATED = ['base', 'head', 'diff', 'config', 'provider', 'model', 'baseUrl', 'mode', 'effort', 'format'];

/** The command that reviews the same change with the edits made since. */
export function recheckFor(options: RecheckOptions): Recheck {
  const { base, head, staged, workingTree, diff, cache, sarif = [], paths = [] } = options;
  const values = Object.entries(options).flatMap(([name, value]) => {
    if (!REPEATED.includes(name) || (name === 'format' && value === 'text')) return [];
    // An address can carry a login, or a key as a parameter.
    const shown = name === 'baseUrl' ? String(value).replace(/(?<=\/\/)[^/]*@|\?.*/gs, '') : String(value);
    return [`--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`, shown];
  });
  // Alone, --base names commits, which do not hold the edits yet.
  const addsEdits = workingTree || (base !== undefined && head === undefined && !staged);
  const words = [
    ...paths.map((path) => (path.startsWith('-') ? `./${path}` : path)),
    ...values,
    ...sarif.flatMap((file) => ['--sarif', file]),
    ...(staged ? ['--staged'] : addsEdits ? ['--working-tree'] : []),
    ...(cache === undefined ? [] : [cache ? '--cache' : '--no-cache']),
  ];
  const steps = [
    staged && 'stage the edits',
    head !== undefined && 'commit the edits',
    diff !== undefined && 'make the diff again',
    sarif.length > 0 && 'run the other tools again',
  ];
  return { command: ['ai-review review', ...words.map(shellWord)].join(' '), after: steps.filter(Boolean).join(', ') };
}

function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
