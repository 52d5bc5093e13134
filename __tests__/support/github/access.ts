import { type Access, type Caller, Refusal, type Scope, type World } from './world.js';

export const notAccessible = () => new Refusal(403, 'Resource not accessible by integration');

export function accessOf(world: World, login: string): Access {
  const access = world.people.get(login) ?? 'none';
  return access === 'none' && !world.settings.private ? 'read' : access;
}

export function canPush(world: World, login: string) {
  return ['admin', 'maintain', 'write'].includes(accessOf(world, login));
}

/** Reads `token X`, `Bearer X`, and git's `Basic` with the token as the password. */
export function authenticate(world: World, header: string | undefined): Caller | undefined {
  if (header === undefined) return undefined;
  const [scheme, credentials = ''] = header.split(' ');
  const token = /^basic$/i.test(scheme) ? Buffer.from(credentials, 'base64').toString().split(':')[1] : credentials;
  const caller = world.tokens.get(token);
  if (!caller) throw new Refusal(401, 'Bad credentials');
  return caller;
}

export function signedIn(caller: Caller | undefined): Caller {
  if (!caller) throw new Refusal(401, 'Requires authentication');
  return caller;
}

/** A private repository does not admit to outsiders that it exists. */
export function requireRead(world: World, caller: Caller | undefined, scope?: Scope) {
  if (!world.settings.private) return;
  if (!caller || (!caller.permissions && accessOf(world, caller.login) === 'none')) throw new Refusal(404, 'Not Found');
  if (scope && caller.permissions && (caller.permissions[scope] ?? 'none') === 'none') throw notAccessible();
}

/** For what any person may do, such as commenting, and a token only with the permission. */
export function requireWrite(anyone: Caller | undefined, scope: Scope): Caller {
  const caller = signedIn(anyone);
  if (caller.permissions && caller.permissions[scope] !== 'write') throw notAccessible();
  return caller;
}

/** For what a person may do only with write access, or to a thing of their own. */
export function requirePush(world: World, anyone: Caller | undefined, scope: Scope, owner?: string): Caller {
  const caller = requireWrite(anyone, scope);
  if (caller.permissions || caller.login === owner || canPush(world, caller.login)) return caller;
  throw new Refusal(403, 'Must have push access to repository');
}
