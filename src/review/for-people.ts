import type { Selection } from '../change/select/select.js';
import type { LoadedConfig } from '../config/load.js';
import { type ChangedFile, pathsOnBothSides } from '../core/change.js';
import { globMatcher } from '../core/globs.js';
import { codeSpan } from '../core/plain-text.js';
import { pathsWithMaskedCode } from '../secrets/redact.js';
import type { Run } from './setup.js';

/** What the change touches or hides that only a person may approve, as Markdown. */
export async function reasonsForPeople(
  { settings, session, knownSecrets }: Pick<Run, 'settings' | 'session' | 'knownSecrets'>,
  selection: Pick<Selection, 'files' | 'reviewed' | 'unseen'>,
  { addsIgnoreComment }: { addsIgnoreComment: boolean },
): Promise<string[]> {
  const reviewed = selection.reviewed.map(({ file }) => file);
  const [masked] =
    session && settings.config.autoApprove.enabled ? await pathsWithMaskedCode(reviewed, knownSecrets) : [];
  const reasons = [
    ...sensitiveFiles(settings, selection.files),
    addsIgnoreComment && 'The change adds an `ai-review-ignore` comment',
    ...selection.unseen,
    masked && `The model did not see all the code of ${codeSpan(masked)}, since part of it is masked as a secret`,
    reviewed.length === 0 && 'Every file was skipped',
  ];
  return reasons.filter((reason) => typeof reason === 'string');
}

function sensitiveFiles({ config, path }: LoadedConfig, files: readonly ChangedFile[]): string[] {
  const kinds: [string, string[]][] = [
    ['a workflow', ['/.github/workflows/', '/.github/actions/', '/.gitea/workflows/', '/.forgejo/workflows/']],
    ['the review config', [`/${path}`, '/.ai-review.yml', '/.ai-review.yaml']],
    ['a policy file', config.policyFiles],
    ['git attributes', ['.gitattributes']],
    ['a protected path', config.lanes.protected],
  ];
  const paths = files.flatMap(pathsOnBothSides);
  return kinds.flatMap(([kind, globs]) => {
    const touched = paths.find(globMatcher(globs));
    return touched ? [`The change touches ${kind}: ${codeSpan(touched)}`] : [];
  });
}
