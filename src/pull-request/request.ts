import type { LoadedConfig } from '../config/load.js';
import type { Config } from '../config/schema.js';
import type { Change } from '../core/change.js';
import { messageOf, UserError } from '../core/errors.js';
import type { Background } from '../review/background.js';
import type { TeamMemory } from '../review/history.js';
import { type Run, setUpRun } from '../review/setup.js';
import type { Job } from './job.js';
import { redactNotes, type Snapshot } from './listen.js';
import { readMemory } from './memory/store.js';
import { tallyMemory } from './memory/tally.js';
import { keyWithheld, modelBarred } from './model-policy.js';

/** Gathers what the pipeline needs to know about a pull request. */
export async function requestFor(
  job: Job,
  snapshot: Snapshot,
  change: Change,
  settings: LoadedConfig,
): Promise<{ run: Run; background: Background }> {
  const { host, access, token } = job;
  const { config } = settings;
  const { pullRequest, viewer } = snapshot.conversation;
  const spent = snapshot.history.fullPass ? undefined : snapshot.history.state.spent;
  const { repository } = host;
  const [run, memory] = await Promise.all([
    setUpRun({ change, settings, access, token, repository, spent, imports: job.sarif, quotesPeople: true }),
    config.memory.enabled && token ? recallTeamMemory(job, viewer, config) : undefined,
  ]);
  const barred =
    modelBarred(job, snapshot, config, change.head) ?? (run.session?.missing ? keyWithheld(job, snapshot) : undefined);
  const background: Background = {
    pullRequest,
    memory,
    title: pullRequest.title,
    description: pullRequest.description,
    history: await redactNotes(snapshot.history, run.knownSecrets),
    modelBarred: barred && { ...barred, cause: 'not-allowed' },
  };
  return { run, background };
}

/** Memory only makes a review quieter, so a review goes on without it. */
async function recallTeamMemory(job: Job, viewer: string, config: Config): Promise<TeamMemory | undefined> {
  try {
    return tallyMemory((await readMemory(job.host, viewer)).entries, config);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    job.warn(`Team memory was not used. ${messageOf(error)}`);
    return undefined;
  }
}
