import type { Selection } from '../change/select/select.js';
import { loadGuidelines } from '../config/guidelines.js';
import type { LoadedConfig } from '../config/load.js';
import { type ChangedFile, pathsOnBothSides, type Tree } from '../core/change.js';
import { globMatcher, type PathMatcher } from '../core/globs.js';
import { codeSpan } from '../core/plain-text.js';
import { pathsWithMaskedCode } from '../secrets/redact.js';
import type { Run } from './setup.js';

/** What the change touches or hides that only a person may approve, as Markdown. */
export async function reasonsForPeople(
  { change, settings, session, knownSecrets }: Pick<Run, 'change' | 'settings' | 'session' | 'knownSecrets'>,
  selection: Pick<Selection, 'files' | 'reviewed' | 'unseen'>,
  { addsIgnoreComment }: { addsIgnoreComment: boolean },
): Promise<string[]> {
  const reviewed = selection.reviewed.map(({ file }) => file);
  const [masked] =
    session && settings.config.autoApprove.enabled ? await pathsWithMaskedCode(reviewed, knownSecrets) : [];
  const reasons = [
    ...(await sensitiveFiles(settings, selection.files, change.trusted)),
    addsIgnoreComment && 'The change adds an `ai-review-ignore` comment',
    ...selection.unseen,
    masked && `The model did not see all the code of ${codeSpan(masked)}, since part of it is masked as a secret`,
    reviewed.length === 0 && 'Every file was skipped',
  ];
  return reasons.filter((reason) => typeof reason === 'string');
}

async function sensitiveFiles(
  { config, paths: configPaths }: LoadedConfig,
  files: readonly ChangedFile[],
  trusted: Tree,
) {
  const paths = files.flatMap(pathsOnBothSides);
  // Finding what guidelines import takes a look at all of them, which matters only to an approval or the auto lane.
  const mayPassAlone = config.autoApprove.enabled || (paths.length > 0 && paths.every(globMatcher(config.lanes.auto)));
  const imported = new Set(mayPassAlone ? (await loadGuidelines(trusted, config)).paths : []);
  const isPolicyFile = globMatcher(config.policyFiles);
  const settingsFiles = new Set(configPaths);
  const kinds: [string, PathMatcher][] = [
    [
      'a workflow',
      globMatcher(['/.github/workflows/', '/.github/actions/', '/.gitea/workflows/', '/.forgejo/workflows/']),
    ],
    ['the review config', (path) => settingsFiles.has(path)],
    ['a policy file', (path) => isPolicyFile(path) || imported.has(path)],
    ['git attributes', globMatcher(['.gitattributes'])],
    ['a protected path', globMatcher(config.lanes.protected)],
  ];
  return kinds.flatMap(([kind, matches]) => {
    const touched = paths.find(matches);
    return touched ? [`The change touches ${kind}: ${codeSpan(touched)}`] : [];
  });
}
