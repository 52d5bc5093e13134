import { load } from 'js-yaml';
import * as z from 'zod';
import type { Config } from '../../config/schema.js';
import { type Checkup, checkup } from './check.js';

const anyMapping = z.record(z.string(), z.unknown());
const mapping = anyMapping.catch({});
const common = { permissions: z.union([z.string(), anyMapping]).optional().catch(undefined), concurrency: mapping };
const stepSchema = z.object({ uses: z.string().catch(''), run: z.string().catch(''), with: mapping });
const jobSchema = z.object({
  ...common,
  'timeout-minutes': z.number().catch(Infinity),
  steps: z.array(stepSchema).catch([]),
});
const namesAsKeys = z
  .union([z.string().transform((name) => [name]), z.array(z.string())])
  .transform((names) => Object.fromEntries(names.map((name) => [name, {}])));
const workflowSchema = z.object({
  ...common,
  on: z.union([namesAsKeys, z.record(z.string(), mapping)]),
  jobs: z.record(z.string(), jobSchema),
});

interface WorkflowFile {
  path: string;
  text: string;
}

/** Empty when no job of these files reviews pull requests. */
export function checkWorkflows(files: readonly WorkflowFile[], config: Config): Checkup[] {
  return files.flatMap(({ path, text }) => {
    const workflow = readWorkflow(text);
    const say = (status: Checkup['status'], what: string) => checkup('workflow', status, `${path} ${what}`);
    if (!workflow) return /ai-review/.test(text) ? say('fail', 'is not a valid workflow. Check its YAML.') : [];
    const trigger = workflow.on.pull_request ?? workflow.on.pull_request_target;
    return Object.values(workflow.jobs).flatMap((job) => {
      const step = job.steps.find(
        ({ uses, run }) => /ai-review(@|\/|$)/.test(uses) || /ai-review.* review-pr\b/.test(run),
      );
      if (!step || !trigger) return [];
      const found: Checkup[] = [];
      const granted = job.permissions ?? workflow.permissions;
      // Another token brings its own permissions.
      const usesOwnToken = /^$|github\.token|secrets\.GITHUB_TOKEN/.test(String(step.with['github-token'] ?? ''));
      const posts =
        !config.logOnly && String(step.with['log-only']) !== 'true' && (step.uses || step.run.includes('--post'));
      const missing = usesOwnToken && posts ? missingPermissions(granted, config) : '';
      if (missing && granted) found.push(say('fail', `may not post. Add ${missing} to its \`permissions\`.`));
      else if (missing)
        found.push(
          say('warn', `relies on the repository's default permissions. Add ${missing} under \`permissions\`.`),
        );
      if ('paths' in trigger || 'paths-ignore' in trigger) {
        found.push(
          say(
            'warn',
            'has a path filter, so as a required check it can stay pending. Remove it, and use `skip` in the config.',
          ),
        );
      }
      if (job.concurrency['cancel-in-progress'] || workflow.concurrency['cancel-in-progress']) {
        found.push(
          say('warn', 'cancels runs, and a cancelled run can block a required check. Set `cancel-in-progress: false`.'),
        );
      }
      if (job['timeout-minutes'] < 20 && (step.with.provider ?? config.provider) !== 'none') {
        found.push(say('warn', 'can be stopped before a slow model run publishes. Set `timeout-minutes: 20`.'));
      }
      return found.length > 0 ? found : say('ok', `reviews pull requests${posts ? '' : ', in log-only mode'}.`);
    });
  });
}

function readWorkflow(text: string) {
  try {
    return workflowSchema.safeParse(load(text)).data;
  } catch {
    return undefined;
  }
}

function missingPermissions(granted: z.output<typeof common.permissions>, { checkRun, memory }: Config): string {
  if (granted === 'write-all') return '';
  const scopes = typeof granted === 'object' ? granted : { contents: granted === 'read-all' ? 'read' : 'none' };
  const writes = ['pull-requests', ...(checkRun ? ['checks'] : []), ...(memory.enabled ? ['issues'] : [])];
  const missing = writes.filter((scope) => scopes[scope] !== 'write').map((scope) => `\`${scope}: write\``);
  return [...(scopes.contents && scopes.contents !== 'none' ? [] : ['`contents: read`']), ...missing].join(' and ');
}
