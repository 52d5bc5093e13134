import type { Command } from 'commander';
import type { Io } from '../io.js';
import { addCommand, HOST_FLAG, REPO_FLAG, withSettingsOptions } from '../options.js';

export function addDoctorCommand(program: Command, io: Io): void {
  const description = 'check git, the config, the model and the repository, with a few small requests';
  withSettingsOptions(addCommand(program, 'doctor', description, 'doctor', 'doctor --provider anthropic --mode deep'))
    .option(...REPO_FLAG)
    .option(...HOST_FLAG)
    .action(async (options) => (await import('../doctor.js')).doctor(options, io));
}
