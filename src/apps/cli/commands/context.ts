import type { Command } from 'commander';
import { previewChange } from '../../../index.js';
import { withChange, withChangeOptions } from '../change.js';
import type { Io } from '../io.js';
import { addCommand, withSettingsOptions } from '../options.js';

export function addContextCommand(program: Command, io: Io): void {
  const command = addCommand(
    program,
    'context',
    'print what a review would send to the model, and its size, sending nothing',
    'context --base main --mode context',
  ).argument('[paths...]', 'only these files and folders');
  withSettingsOptions(withChangeOptions(command)).action((paths: string[], options) =>
    withChange(options, io, async (change, request) => io.print(await previewChange(change, { ...request, paths }))),
  );
}
