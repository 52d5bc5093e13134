import type { LoadedConfig } from '../config/load.js';
import type { Config } from '../config/schema.js';
import type { Change } from '../core/change.js';
import { messageOf, UserError } from '../core/errors.js';
import type { ReviewRequest } from '../review/request.js';
import { cacheDirFor, connectModel, secretsAround } from '../review/setup.js';
import type { Job } from './job.js';
import { redactNotes, type Snapshot } from './listen.js';
import { readMemory } from './memory/store.js';
import { type Tally, tallyMemory } from './memory/tally.js';
import { keyWithheld, modelBarred } from './model-policy.js';

/** Gathers what the pipeline needs to know about a pull request. */
export async function requestFor(
  job: Job,
  snapshot: Snapshot,
  change: Change,
  settings: LoadedConfig,
): Promise<ReviewRequest> {
  const { host, access, sarif } = job;
  const knownSecrets = await secretsAround(change, job.knownSecrets);
  const { config } = settings;
  const { conversation } = snapshot;
  const history = await redactNotes(snapshot.history, knownSecrets);
  const { pullRequest } = conversation;
  const spent = history.directives.fullPass ? undefined : history.state.spent;
  const [session, memory] = await Promise.all([
    connectModel(config, access, knownSecrets, spent),
    config.memory.enabled && job.token ? recallTeamMemory(job, conversation.viewer, config) : undefined,
  ]);
  return {
    change,
    settings,
    session,
    sarif,
    knownSecrets,
    pullRequest,
    history,
    memory,
    title: pullRequest.title,
    description: pullRequest.description,
    modelWithheld:
      modelBarred(job, snapshot, config, change.head) ?? (session?.missing ? keyWithheld(job, snapshot) : undefined),
    cacheDir: cacheDirFor(access.env, host.repository),
  };
}

/** Memory only makes a review quieter, so a review goes on without it. */
async function recallTeamMemory(job: Job, viewer: string, config: Config): Promise<Tally | undefined> {
  try {
    return tallyMemory((await readMemory(job.host, viewer)).entries, config);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    job.warn(`Team memory was not used. ${messageOf(error)}`);
    return undefined;
  }
}
