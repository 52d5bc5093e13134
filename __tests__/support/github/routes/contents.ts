import { requireRead } from '../access.js';
import type { Git } from '../git.js';
import * as shapes from '../shapes.js';
import { found } from '../world.js';
import type { Call, Routes } from './route.js';

/** The operations that also answer for the server's other repositories. */
export const ANY_REPOSITORY = /^repos\/(get|get-content|list-branches|list-tags|compare-commits-with-basehead)$/;

/** A workflow's token reads no private repository but its own. */
export function gitOf({ world, caller, params }: Call): Git {
  const name = `${params.owner}/${params.repo}`;
  if (name === world.fullName) {
    requireRead(world, caller, 'contents');
    return world.git;
  }
  const other = found(world.otherRepositories.get(name));
  return found(other.isPrivate && (!caller || caller.permissions) ? undefined : other.git);
}

function tips(call: Call, prefix: string) {
  const listed = gitOf(call).run('for-each-ref', '--format=%(refname:lstrip=2) %(objectname)', prefix);
  const all = listed
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split(' '));
  return call.page(all).map(([name, sha]) => ({ name, commit: { sha } }));
}

function fileEntry(path: string, sha: string) {
  const url = `http://127.0.0.1/contents/${encodeURI(path)}`;
  const urls = { url, git_url: url, html_url: url, download_url: url, _links: { self: url, git: url, html: url } };
  return { type: 'file', name: path.split('/').at(-1), path, sha, size: 1, ...urls };
}

export const contentRoutes: Routes = {
  'repos/get': (call) => {
    gitOf(call);
    const { world, caller } = call;
    const push =
      !caller?.permissions && ['admin', 'maintain', 'write'].includes(world.people.get(caller?.login ?? '') ?? '');
    const permissions = { pull: true, push, admin: false };
    return [200, { ...shapes.repository(world), has_issues: world.settings.hasIssues, permissions }];
  },

  // Like GitHub, it serves any commit that the repository holds, those of pull requests included.
  'repos/get-content': (call) => {
    const git = gitOf(call);
    const { path, ref = call.world.settings.defaultBranch } = call.params;
    const commit = found(git.resolve(ref));
    const [, kind] = found(/^\d+ (\w+)/.exec(git.run('ls-tree', commit, '--', path)) ?? undefined);
    if (kind === 'tree') {
      const entries = git.run('ls-tree', '--name-only', commit, '--', `${path}/`).split('\n');
      return [200, entries.map((entry) => fileEntry(entry, commit))];
    }
    const content = Buffer.from(`${git.run('show', `${commit}:${path}`)}\n`).toString('base64');
    return [200, { ...fileEntry(path, commit), encoding: 'base64', content }];
  },

  'repos/list-branches': (call) => [200, tips(call, 'refs/heads')],
  'repos/list-tags': (call) => [200, tips(call, 'refs/tags')],
};
