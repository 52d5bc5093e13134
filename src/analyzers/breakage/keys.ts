import { type ChangedFile, pathBefore } from '../../core/change.js';
import { unique } from '../../core/collections.js';
import { codeSpan } from '../../core/plain-text.js';
import { grammarFor } from '../../languages/languages.js';
import { isProse, isTestOrExample } from '../../languages/path-kind.js';
import type { Deadline } from '../../repo/deadline.js';
import { isEnvFile } from '../../repo/index/paths.js';
import { BOUNDS } from '../../repo/index/revision.js';
import type { View } from '../../repo/view.js';
import type { Break } from './break.js';
import { ENVIRONMENT_VARIABLE, KEY_KINDS, type KeyKind } from './key-kinds.js';
import { type KeySite, parentOf, removedSites, sitesOf } from './key-sites.js';

interface Removal {
  file: ChangedFile;
  kind: KeyKind;
  site: KeySite;
}

const MAX_KEYS_PER_FILE = 500;
const DECLARATION_FILE = /\.d\.[cm]?ts$|\.pyi$/;
const SETTINGS_FILE =
  /\.(?:jsonc?|json5|ya?ml|toml|ini|cfg|conf|properties|env|sh|bash|mk|tf|service)$|(?:^|\/)(?:\.env|Dockerfile|Containerfile|Makefile|Procfile)[^/]*$/i;

/** Tests, examples and docs neither keep a key alive nor need it. */
const isLive = (path: string) => !isTestOrExample(path) && !isProse(path);

/** A declaration file describes keys and supplies none. */
export function mayDefineKeys(path: string): boolean {
  return isLive(path) && !DECLARATION_FILE.test(path) && (grammarFor(path) !== undefined || SETTINGS_FILE.test(path));
}

/** Keys, variables and events whose last definition the change removes while they are still used. */
export async function findOrphans(view: View, removals: readonly Removal[], deadline: Deadline): Promise<Break[]> {
  const keys = unique(removals.map(({ site }) => site.key));
  const mentioning = await view.repository.search(keys, { accepts: isLive, deadline });
  const envFiles = removals.some(({ kind }) => kind === ENVIRONMENT_VARIABLE) ? await readEnvFiles(view) : [];

  const reported = new Set<string>();
  return removals.flatMap(({ file, kind, site }) => {
    deadline.check();
    if (reported.has(site.key)) return [];
    const texts = [...(mentioning.get(site.key) ?? []), ...envFiles].filter(([path]) => isLive(path));
    const orphans = kind.orphans(site, sitesOf(site.key, new Map(texts))).filter(({ path }) => !isEnvFile(path));
    if (orphans.length > 0) reported.add(site.key);
    return orphans.map(
      ({ path, line }): Break => ({
        rule: 'orphaned-key',
        file,
        anchor: { side: 'LEFT', line: site.line },
        subject: site.key,
        title: `The ${kind.noun} ${codeSpan(site.key)} is no longer ${kind.participle} but is still used`,
        advice: 'Update each use, or keep the old name until they are.',
        place: { path, line },
        isCertain: true,
      }),
    );
  });
}

/** Definitions on removed lines that their own file does not make again. */
export async function findRemovals(view: View, files: readonly ChangedFile[], deadline: Deadline): Promise<Removal[]> {
  const shrunk = files.filter(({ path, removed }) => removed > 0 && mayDefineKeys(path));
  const before = await view.before.revision.read(shrunk.map(pathBefore));
  const after = await view.after.revision.read(shrunk.map(({ path }) => path));
  return shrunk.flatMap((file) => {
    deadline.check();
    const own = new Map([[file.path, after.get(file.path) ?? '']]);
    const seen = new Set<string>();
    return removedSites(file, before.get(pathBefore(file))).flatMap((site) =>
      KEY_KINDS.filter((kind) => kind.defines(site)).flatMap((kind) => {
        const identity = `${kind.noun} ${site.key}`;
        if (seen.has(identity) || seen.size >= MAX_KEYS_PER_FILE) return [];
        seen.add(identity);
        const isKept = sitesOf(site.key, own).some((kept) => kind.defines(kept) && parentOf(kept) === parentOf(site));
        return isKept ? [] : [{ file, kind, site }];
      }),
    );
  });
}

/** They are read only to see which variables they set. */
async function readEnvFiles(view: View): Promise<[string, string][]> {
  const paths = [...view.after.revision.blobs.keys()].filter(isEnvFile);
  return paths.length === 0 ? [] : [...(await view.unfiltered.read(paths, BOUNDS.fileBytes))];
}
