import { lstat, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { CONFIG_PATHS } from '../config/load.js';
import { messageOf, UserError } from '../core/errors.js';
import { API_KEY_SECRET, commandsWorkflow, DEFAULT_ACTION, reviewWorkflow, starterConfig } from './templates.js';

export interface InitOptions {
  root: string;
  /** Post reviews from the start. Otherwise the project starts log-only. */
  comments: boolean;
  commands: boolean;
  /** Where the Action is published, as OWNER/REPO@REF. */
  action?: string;
}

const REVIEW_PATH = '.github/workflows/ai-review.yml';
const COMMANDS_PATH = '.github/workflows/ai-review-commands.yml';

/** Writes the files that are not there yet, and returns what to tell the user. */
export async function initProject({ root, comments, commands, action = DEFAULT_ACTION }: InitOptions): Promise<string> {
  if (!/^[\w.-]+\/[\w./-]+@[\w./+-]+$/.test(action)) {
    throw new UserError(`--action must look like OWNER/REPO@REF, not ${JSON.stringify(action)}.`);
  }
  const options = { action, logOnly: !comments };
  const files = new Map([[REVIEW_PATH, reviewWorkflow(options)]]);
  if (commands) files.set(COMMANDS_PATH, commandsWorkflow(options));
  files.set(CONFIG_PATHS[0], starterConfig(action));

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
  const steps = remainingSteps(written, { comments, commands, action }).map((step, index) => `${index + 1}. ${step}`);
  return `${[...lines, '', 'Next:', ...steps].join('\n')}\n`;
}

function remainingSteps(written: string[], { comments, commands, action }: Required<Omit<InitOptions, 'root'>>) {
  const workflows = commands ? 'both workflows' : 'the workflow';
  const isLogOnly = !comments && written.includes(REVIEW_PATH);
  const mayBeLogOnly = !comments || !written.includes(REVIEW_PATH);
  return [
    action === DEFAULT_ACTION &&
      written.length > 0 &&
      'Replace OWNER in these files with the account that holds your copy of ai-review.',
    written.length > 0 &&
      `Commit them and open a pull request.${isLogOnly ? " Reviews appear in the job's summary; nothing is posted." : ''}`,
    `To add a model, name its provider in ${CONFIG_PATHS[0]} and store its key: gh secret set ${API_KEY_SECRET}`,
    mayBeLogOnly && `To turn comments on, remove the log-only line from ${workflows}.`,
    'To make it a required check, add "ai-review" to the status checks of your branch (Settings > Rules > Rulesets).',
    !commands && 'To dismiss findings by comment, run: ai-review init --commands',
  ].filter((step) => typeof step === 'string');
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
