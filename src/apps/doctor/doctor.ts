import { Git } from '../../change/git/command.js';
import { findRepository } from '../../change/git/repository.js';
import type { LoadedConfig } from '../../config/load.js';
import { configSchema } from '../../config/schema.js';
import type { Tree } from '../../core/change.js';
import type { CodeHost } from '../../hosts/host.js';
import { describeError } from '../../render/failure.js';
import { type ModelAccess, openSession, secretsOf } from '../../review/setup.js';
import { type Checkup, checkup } from './check.js';
import { checkModel } from './model.js';
import { checkPermissions, findWorkflow } from './repository.js';

const OLDEST_GIT = { major: 2, minor: 31 };

interface DoctorOptions {
  cwd: string;
  access: ModelAccess;
  openProject(): Promise<LoadedConfig & { tree: Tree }>;
  /** Absent without a token. */
  connect?(): Promise<CodeHost>;
}

/** Yields each result as it is known. One check's failure stops only those that depend on it. */
export async function* diagnose({ cwd, access, openProject, connect }: DoctorOptions): AsyncGenerator<Checkup> {
  const failed = (name: string) => async (error: unknown) =>
    checkup(name, 'fail', await describeError(error, secretsOf(access)));

  yield await checkGit(cwd, access).catch(failed('git'));
  const project = await openProject().catch(failed('config'));
  if ('status' in project) {
    yield project;
    yield checkup('model', 'skip', 'The model and the repository are checked once the config can be read.');
    return;
  }
  const { config, tree, layers = [] } = project;
  const read = layers.slice(0, -1).map(({ name }) => name);
  const source =
    read.length > 0 ? `${read.join(', ')} ${read.length > 1 ? 'are' : 'is'} valid` : 'There is no .ai-review.yml';
  yield checkup(
    'config',
    'ok',
    `${source}. The provider is ${config.provider}, and the mode is ${config.review.mode}.`,
  );

  try {
    // A pull request's caps are not for these few requests.
    const session = await openSession({ ...config, budget: configSchema.parse({}).budget }, access);
    if (session.models.length === 0)
      yield checkup('model', 'skip', 'Only the rules run. To add a model, set `provider` or --provider.');
    for (const [index, model] of session.models.entries()) {
      for await (const result of checkModel(session, model)) {
        yield index === 0 ? result : { ...result, text: `Fallback ${model.name}: ${result.text}` };
      }
    }
  } catch (error) {
    yield await failed('provider')(error);
  }

  if (!connect) {
    yield checkup(
      'repository',
      'skip',
      "Set GITHUB_TOKEN or GH_TOKEN to check the repository's permissions and workflow.",
    );
    return;
  }
  try {
    const host = await connect();
    yield await checkPermissions(host, config);
    yield* await findWorkflow(host, config, tree);
  } catch (error) {
    yield await failed('repository')(error);
  }
}

async function checkGit(cwd: string, { env }: ModelAccess): Promise<Checkup> {
  const [version = '', major, minor] = /(\d+)\.(\d+)[.\d]*\d|$/.exec(await new Git(cwd, env).text(['--version'])) ?? [];
  if ((Number(major) - OLDEST_GIT.major || Number(minor) - OLDEST_GIT.minor) < 0) {
    return checkup(
      'git',
      'fail',
      `git ${version} is too old. Install ${OLDEST_GIT.major}.${OLDEST_GIT.minor} or later.`,
    );
  }
  return (await findRepository(cwd, env))
    ? checkup('git', 'ok', `git ${version} can read this repository.`)
    : checkup(
        'git',
        'warn',
        `git ${version} works, but this folder is in no repository. Run \`review\` in one, or give it --diff.`,
      );
}
