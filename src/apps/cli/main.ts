import { Command, CommanderError } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { COMMANDS } from './commands/registry.js';
import { EXIT, processIo } from './io.js';
import { printError } from './result.js';

const io = processIo();
const program = new Command('ai-review')
  .description('Reviews a change with deterministic rules and, if you name one, your own model.')
  .version(manifest.version)
  .addHelpText('after', '\nExit codes: 0 nothing blocks, 1 something blocks, 2 could not run or failing coverage.')
  .addHelpText('after', '\nExample:\n  ai-review review --base main')
  .exitOverride();
for (const add of COMMANDS) add(program, io);

try {
  await program.parseAsync();
} catch (error) {
  // Commander has printed its own message, or the help that was asked for.
  if (!(error instanceof CommanderError)) await printError(error, io);
  io.exitWith(error instanceof CommanderError && error.exitCode === 0 ? EXIT.pass : EXIT.error);
}
