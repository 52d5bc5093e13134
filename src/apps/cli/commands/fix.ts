import { type Command, Option } from 'commander';
import { withCacheOptions, withChangeOptions } from '../change.js';
import type { Io } from '../io.js';
import { addCommand, pullRequestNumber, withHostFlags, withResultOptions } from '../options.js';

export function addFixCommand(program: Command, io: Io): void {
  const pr = new Option('--pr <number>', "take a pull request's open findings, and call no model");
  const command = addCommand(
    program,
    'fix',
    "apply findings' fixes to the working tree, without staging them",
    'fix',
    'fix 3fa91c --dry-run',
    'fix --pr 42',
  )
    .argument('[ids...]', 'only these findings')
    .option('--dry-run', 'print a patch for git apply, and change nothing', false)
    .addOption(pr.argParser(pullRequestNumber).conflicts(['base', 'head', 'staged', 'workingTree', 'diff', 'sarif']));
  withHostFlags(withCacheOptions(withResultOptions(withChangeOptions(command)))).action(async (ids, options) =>
    (await import('../fix.js')).fix(ids, options, io),
  );
}
