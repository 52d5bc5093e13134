import type { Command } from 'commander';
import { reviewChange } from '../../../index.js';
import { type CacheOptions, type ChangeOptions, withCacheOptions, withChange, withChangeOptions } from '../change.js';
import type { Io } from '../io.js';
import { addCommand, type ResultOptions, type SettingsOptions, withResultOptions } from '../options.js';
import { printResult } from '../result.js';

export function addReviewCommand(program: Command, io: Io): void {
  const command = addCommand(
    program,
    'review',
    'review this branch with its uncommitted work, or the change that the flags name',
    'review',
    'review --base main --format json',
    'review src/billing --cache --format agent',
    'review --diff change.patch --provider anthropic',
  ).argument('[paths...]', 'review only these files and folders');
  withCacheOptions(withResultOptions(withChangeOptions(command))).action(
    (paths: string[], options: ChangeOptions & CacheOptions & SettingsOptions & ResultOptions) =>
      withChange(options, io, async (change, request) =>
        printResult(await reviewChange(change, { ...request, paths }), { ...options, paths }, io),
      ),
  );
}
