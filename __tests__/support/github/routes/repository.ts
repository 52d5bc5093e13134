import { accessOf, canPush, notAccessible, signedIn } from '../access.js';
import * as shapes from '../shapes.js';
import { found, Refusal } from '../world.js';
import { gitOf } from './contents.js';
import type { Routes } from './route.js';

const LEGACY_ROLES: Record<string, string> = { maintain: 'write', triage: 'read' };

export const repositoryRoutes: Routes = {
  'users/get-authenticated': ({ caller }) => {
    const { login, permissions } = signedIn(caller);
    if (permissions) throw notAccessible();
    return [200, shapes.user(login)];
  },

  'repos/get-collaborator-permission-level': ({ world, caller, params }) => {
    const { login, permissions } = signedIn(caller);
    if (!permissions && !canPush(world, login)) {
      throw new Refusal(403, 'Must have push access to view collaborator permission.');
    }
    const role = params.username.endsWith('[bot]') ? 'none' : accessOf(world, params.username);
    return [200, { permission: LEGACY_ROLES[role] ?? role, role_name: role, user: shapes.user(params.username) }];
  },

  'repos/list-collaborators': ({ world, caller, page }) => {
    const { login, permissions } = signedIn(caller);
    const mayAsk = permissions ? Object.values(permissions).includes('write') : canPush(world, login);
    if (!mayAsk) throw new Refusal(403, 'Must have push access to view repository collaborators.');
    const collaborator = (name: string) => ({
      ...shapes.user(name),
      permissions: { pull: true, push: canPush(world, name), admin: accessOf(world, name) === 'admin' },
    });
    return [200, page([...world.people.keys()]).map(collaborator)];
  },

  'repos/compare-commits-with-basehead': (call) => {
    const git = gitOf(call);
    const [base, head] = call.params.basehead.split('...').map((name) => found(git.resolve(name)));
    const mergeBase = found(git.mergeBase(base, head));
    const status = mergeBase === base ? 'ahead' : 'diverged';
    // Only whether it is zero is true.
    const total_commits = Number(mergeBase !== head);
    return [200, { status, total_commits, base_commit: { sha: base }, merge_base_commit: { sha: mergeBase } }];
  },
};
