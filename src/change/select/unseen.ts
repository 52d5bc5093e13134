import type { ChangedFile } from '../../core/change.js';
import { codeSpan } from '../../core/plain-text.js';
import { withThousands } from '../../core/text.js';
import { isAsset } from '../../languages/path-kind.js';
import { isLfsPointer } from './content.js';

const NAMED = 5;

const SENTENCES = {
  declared: (names: string) => `The change newly declares ${names} generated`,
  moved: (names: string) => `The change moves reviewed code to a path that is skipped: ${names}`,
  submodule: (names: string) => `The change touches a submodule, whose code was not read: ${names}`,
  symlink: (names: string) => `The change sets a symlink, which was not followed: ${names}`,
  binary: (names: string) => `The change brings a binary file that may be code: ${names}`,
};

/** How a change keeps something from review, now or from the next change on. */
export type Concealment = keyof typeof SENTENCES;

export function concealmentByKind(file: ChangedFile): Concealment | undefined {
  if (file.kind === 'submodule') return 'submodule';
  if (file.status === 'deleted') return undefined;
  if (file.kind === 'symlink') return 'symlink';
  return (file.kind === 'binary' || isLfsPointer(file)) && !isAsset(file.path) ? 'binary' : undefined;
}

/** One Markdown sentence for each kind. */
export function describeUnseen(files: readonly { file: ChangedFile; hides?: Concealment }[]): string[] {
  return Object.entries(SENTENCES).flatMap(([kind, sentence]) => {
    const paths = files.filter(({ hides }) => hides === kind).map(({ file }) => file.path);
    const more = paths.length > NAMED ? ` and ${withThousands(paths.length - NAMED)} more` : '';
    return paths.length > 0 ? [sentence(paths.slice(0, NAMED).map(codeSpan).join(', ') + more)] : [];
  });
}
