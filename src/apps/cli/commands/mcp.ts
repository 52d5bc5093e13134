import type { Command } from 'commander';
import { reviewChange } from '../../../index.js';
import { describeError } from '../../../render/failure.js';
import { secretsOf } from '../../../review/setup.js';
import { type CacheOptions, withCacheOptions, withChange } from '../change.js';
import type { Io } from '../io.js';
import { addCommand, type HostFlags, type SettingsOptions, withHostFlags, withSettingsOptions } from '../options.js';

export function addMcpCommand(program: Command, io: Io): void {
  const command = addCommand(
    program,
    'mcp',
    'serve reviews of this repository to a coding agent, by the Model Context Protocol on standard input and output',
    'mcp --cache --provider anthropic',
  );
  withHostFlags(withCacheOptions(withSettingsOptions(command))).action(
    async (options: CacheOptions & SettingsOptions & HostFlags) => {
      const { serve } = await import('../../mcp/server.js');
      await serve({
        version: program.version() ?? '',
        review: ({ paths, ...flags }, progress) =>
          withChange({ ...options, ...flags }, { ...io, progress }, async (change, request) => {
            return (await reviewChange(change, { ...request, paths })).report;
          }),
        pullRequestFindings: async (number) => (await import('../pull-request.js')).readFindings(number, options, io),
        describeError: (error) => describeError(error, secretsOf(io)),
      });
    },
  );
}
