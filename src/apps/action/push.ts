import { openRevision } from '../../change/revision.js';
import type { CodeHost } from '../../hosts/host.js';
import { indexRevision } from '../../review/refresh-index.js';
import { cacheDirFor, loadSettings } from '../../review/setup.js';
import { type ActionSetting, warn } from './setting.js';

/** Brings the index up to date with a push to the default branch, and tells what was done. */
export async function indexPush(name: string, host: CodeHost, { env, inputs }: ActionSetting): Promise<string> {
  const { token, apiKey, baseUrl } = inputs;
  const remoteUrl = host.cloneUrl;
  const revision = await openRevision({ cwd: env.GITHUB_WORKSPACE, env, revision: name, remoteUrl, token });
  try {
    const { config } = await loadSettings({ ...inputs.config, trusted: revision.tree });
    const cacheDir = cacheDirFor(env, host.repository);
    const { summary, warnings } = await indexRevision(revision, config, { env, apiKey, baseUrl }, cacheDir);
    for (const warning of warnings) warn(warning);
    return `A push is not reviewed. ${summary}`;
  } finally {
    await revision.close();
  }
}
