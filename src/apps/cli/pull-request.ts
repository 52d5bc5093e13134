import { Git } from '../../change/git/command.js';
import { openRevision } from '../../change/revision.js';
import { openWorkingTree } from '../../change/working-tree.js';
import { UserError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { Status } from '../../core/report.js';
import { count } from '../../core/text.js';
import { connectHost } from '../../hosts/registry.js';
import { reviewPullRequest } from '../../index.js';
import { SyntaxParser } from '../../languages/parser.js';
import { giveCommand, listFindings, requestFix } from '../../pull-request/manage.js';
import { deleteMemory, readMemory } from '../../pull-request/memory/store.js';
import { renderJson } from '../../render/json.js';
import { renderFindingRows, renderMemoryRows } from '../../render/rows.js';
import { loadSettings, secretsOf } from '../../review/setup.js';
import { redactor, redactResult } from '../../secrets/redact.js';
import type { Io } from './io.js';
import {
  configSource,
  type HostFlags,
  modelAccess,
  type ResultOptions,
  readSarifFiles,
  type SettingsOptions,
} from './options.js';
import { printResult } from './result.js';

export async function reviewPr(
  number: number,
  options: HostFlags & SettingsOptions & ResultOptions & { post?: boolean },
  io: Io,
): Promise<void> {
  const target = await connect(options, io);
  if (options.post && !target.host.token) throw new UserError('--post takes a token. Set GITHUB_TOKEN or GH_TOKEN.');
  const { overrides, ...source } = await configSource(options, io);
  const result = await reviewPullRequest({
    ...target,
    number,
    isObserver: !options.post,
    access: modelAccess(options, io),
    config: { ...source, overrides: { ...overrides, logOnly: !options.post } },
    readImports: async () => ({ logs: await readSarifFiles(options, io), root: io.cwd }),
    workspace: io.cwd,
    warn: io.warn,
  });
  await printResult(result, options, io);
  if (result.unpublished) throw result.unpublished;
}

export async function findings(number: number, options: HostFlags & { status?: Status; format: string }, io: Io) {
  const all = await redactResult(await readFindings(number, options, io));
  const chosen = all.filter(({ status }) => !options.status || status === options.status);
  io.print(options.format === 'json' ? renderJson(chosen) : renderFindingRows(chosen));
}

export async function readFindings(number: number, options: HostFlags, io: Io) {
  return (await listFindings({ ...(await connect(options, io)), number })).findings;
}

/** A pull request's findings, and the working tree's settings to check their fixes by. */
export async function fixablePullRequest(number: number, options: HostFlags & SettingsOptions, io: Io) {
  const { findings, state } = await listFindings({ ...(await connect(options, io)), number });
  const { findings: records, head } = state;
  async function readReviewed(paths: string[]) {
    // Without the reviewed commit, the digests of the code have to do.
    const revision = head ? await openRevision({ ...io, revision: head }).catch(() => undefined) : undefined;
    return revision?.tree.read(paths, LIMITS.addedBytesPerFile).finally(revision.close);
  }
  const { tree } = await openWorkingTree(io);
  const settings = await loadSettings({ ...(await configSource(options, io)), trusted: tree });
  const grounds = { settings, parser: new SyntaxParser(), knownSecrets: secretsOf(io) };
  return { fixable: { findings, records, readReviewed }, grounds };
}

export async function dismiss(
  number: number,
  id: string,
  options: HostFlags & { note: string; accept?: boolean },
  io: Io,
) {
  const target = { ...(await connect(options, io)), number };
  io.print(
    await giveCommand(
      target,
      options.accept ? 'accept' : 'dismiss',
      id.toLowerCase(),
      options.note,
      redactor(secretsOf(io)),
    ),
  );
}

export async function autofix(number: number, id: string, options: HostFlags & { assign?: string }, io: Io) {
  const task = await requestFix(
    { ...(await connect(options, io)), number },
    id.toLowerCase(),
    options.assign,
    redactor(secretsOf(io)),
  );
  if (task.warning) io.warn(task.warning);
  io.print(`${task.created ? 'Opened' : 'Already open as'} #${task.number}: ${task.url}`);
}

export async function showMemory(format: 'text' | 'json', options: HostFlags, io: Io): Promise<void> {
  const { host } = await connect(options, io);
  const { entries } = await readMemory(host, await host.readViewer());
  io.print(format === 'json' ? renderJson({ version: 1, entries }) : renderMemoryRows(entries));
}

/** Each name is an entry's key, or a rule whose entries all go. */
export async function forget(names: string[], options: HostFlags & { all?: boolean }, io: Io): Promise<void> {
  if (names.length === 0 && !options.all) throw new UserError('Name the entries or rules to delete, or pass --all.');
  const { host } = await connect(options, io);
  const viewer = await host.readViewer();
  const { entries } = await readMemory(host, viewer);
  const keys = names.flatMap((name) => {
    const ofRule = entries.filter(({ rule }) => rule === name);
    return ofRule.length > 0 ? ofRule.map(({ key }) => key) : [name];
  });
  const deleted = await deleteMemory(host, viewer, options.all ? 'all' : keys);
  io.print(`Deleted ${count(deleted.length, 'entry', 'entries')}.`);
}

/** The repository that a command is about, reached with the user's token. */
export async function connect(options: HostFlags, io: Io) {
  const { env } = io;
  const name = options.repo ?? env.GITHUB_REPOSITORY ?? (await originName(io));
  if (!name || !/^[\w.-]+\/[\w.-]+$/.test(name)) throw new UserError('Name the repository as --repo OWNER/NAME.');
  const token = env.GITHUB_TOKEN || env.GH_TOKEN || undefined;
  const host = await connectHost(options.host, { env, token, repository: name });
  return { host, instance: options.id ?? '', isObserver: true };
}

async function originName({ cwd, env }: Io): Promise<string | undefined> {
  const url = await new Git(cwd, env).text(['config', 'remote.origin.url']).catch(() => '');
  return /[:/]([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(url.trim())?.[1];
}
