import { lstat, mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { CONFIG_PATHS } from '../../config/files.js';
import { namesResource, RESOURCE_REFUSAL } from '../../config/model-names.js';
import { applyOverrides } from '../../config/overrides.js';
import { configSchema } from '../../config/schema.js';
import { messageOf, UserError } from '../../core/errors.js';
import { loadProviders } from '../../providers/registry.js';
import {
  API_KEY_SECRET,
  BASE_URL_VARIABLE,
  commandsWorkflow,
  DEFAULT_ACTION,
  type ModelChoice,
  reviewWorkflow,
  starterConfig,
  type WorkflowOptions,
} from './templates.js';

export interface InitOptions {
  root: string;
  /** Post reviews from the start. Otherwise the project starts log-only. */
  comments: boolean;
  commands: boolean;
  /** Where the Action is published, as OWNER/REPO@REF. */
  action?: string;
  /** With a provider, everything for a model review is written, and reviews are posted unless `logOnly` is set. */
  provider?: string;
  model?: string;
  baseUrl?: string;
  logOnly?: boolean;
}

const REVIEW_PATH = '.github/workflows/ai-review.yml';
const COMMANDS_PATH = '.github/workflows/ai-review-commands.yml';

/** Writes the files that are not there yet, and returns what to tell the user. */
export async function initProject(given: InitOptions): Promise<string> {
  const { root, action = DEFAULT_ACTION } = given;
  const model = await modelOf(given);
  const commands = given.commands || model !== undefined;
  const comments = !given.logOnly && (given.comments || model !== undefined);
  if (!/^[\w.-]+\/[\w./-]+@[\w./+-]+$/.test(action)) {
    throw new UserError(`--action must look like OWNER/REPO@REF, not ${JSON.stringify(action)}.`);
  }
  const options = { action, model, logOnly: await startsLogOnly(root, comments) };
  const files = new Map([[REVIEW_PATH, reviewWorkflow(options)]]);
  if (commands) files.set(COMMANDS_PATH, commandsWorkflow(options));
  files.set(CONFIG_PATHS[0], starterConfig(options));

  const lines: string[] = [];
  const written: string[] = [];
  for (const [path, text] of files) {
    const existing = await existingSpelling(root, path);
    if (!existing) {
      await create(root, path, text);
      written.push(path);
    }
    lines.push(existing ? `Kept ${existing}, which already exists` : `Wrote ${path}`);
  }
  const steps = remainingSteps(written, options, commands).map((step, index) => `${index + 1}. ${step}`);
  return `${[...lines, '', 'Next:', ...steps].join('\n')}\n`;
}

async function modelOf({ provider: typed, model: name, baseUrl }: InitOptions): Promise<ModelChoice | undefined> {
  const { provider } = applyOverrides(configSchema.parse({}), { provider: typed });
  if (provider === 'none') {
    if (name || baseUrl) throw new UserError('--model and --base-url need --provider.');
    return undefined;
  }
  if (namesResource({ provider, model: name })) throw new UserError(`The model ${RESOURCE_REFUSAL}.`);
  const { [provider]: loaded } = await loadProviders([provider]);
  if (baseUrl && !loaded.needsUrl) throw new UserError('--base-url goes with --provider openai-compatible.');
  return { ...loaded, provider, name, baseUrl };
}

function modelSteps(model: ModelChoice, written: string[]): string[] {
  const { provider, name, baseUrl, needsKey, needsUrl, defaultModel } = model;
  const variables = model.signIn?.variables ?? [];
  const steps = [
    variables.length > 0
      ? `Say how the workflow signs in to your cloud: ${variables.map((each) => `gh variable set ${each}`).join(', and ')}`
      : `Store your key${needsKey ? '' : ', if the server needs one'}: gh secret set ${API_KEY_SECRET}`,
    needsUrl &&
      !baseUrl &&
      `Store the server's address, which usually ends in /v1: gh variable set ${BASE_URL_VARIABLE}`,
    !defaultModel && !name && `Add "model: NAME" below each "provider:" line in these files.`,
    !written.includes(CONFIG_PATHS[0]) && `Add "extends: recommended" and "provider: ${provider}" to your config.`,
  ];
  return steps.filter((step) => typeof step === 'string');
}

/** Commands that are added later follow the review workflow that is already there. */
async function startsLogOnly(root: string, comments: boolean): Promise<boolean> {
  const existing = await existingSpelling(root, REVIEW_PATH);
  if (!existing) return !comments;
  const workflow = await readFile(join(root, existing), 'utf8').catch(() => '');
  return /^ +log-only: *['"]?true/m.test(workflow);
}

function remainingSteps(written: string[], { action, logOnly, model }: WorkflowOptions, commands: boolean): string[] {
  const steps = model ? modelSteps(model, written) : [];
  if (written.length > 0) {
    if (action === DEFAULT_ACTION) steps.push('Replace OWNER in these files with the account that hosts ai-review.');
    const effect = logOnly ? " Reviews appear in the job's summary, and nothing is posted." : '';
    steps.push(`Commit the files and open a pull request.${effect}`);
  }
  if (!model) {
    steps.push(
      `To add a model, name its provider in ${CONFIG_PATHS[0]} and store its key: gh secret set ${API_KEY_SECRET}`,
    );
  }
  if (logOnly)
    steps.push(`To turn comments on, remove the log-only line from ${commands ? 'both workflows' : REVIEW_PATH}.`);
  steps.push(
    'To make it a required check, add "ai-review" to your branch\'s status checks (Settings > Rules > Rulesets).',
  );
  if (!commands) steps.push('To dismiss findings with a comment, run: ai-review init --commands');
  return steps;
}

async function existingSpelling(root: string, path: string): Promise<string | undefined> {
  for (const spelling of [path, path.replace(/\.yml$/, '.yaml')]) {
    if (await lstat(join(root, spelling)).catch(() => false)) return spelling;
  }
  return undefined;
}

async function create(root: string, path: string, text: string): Promise<void> {
  const target = join(root, path);
  try {
    await mkdir(dirname(target), { recursive: true });
    await writeFile(target, text, { flag: 'wx' });
  } catch (error) {
    throw new UserError(`Could not write ${path} (${messageOf(error)}). Check that its folder is writable.`);
  }
}
