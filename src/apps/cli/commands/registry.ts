import type { Command } from 'commander';
import type { Io } from '../io.js';
import { addContextCommand } from './context.js';
import { addDoctorCommand } from './doctor.js';
import { addEvalCommand } from './eval.js';
import { addFixCommand } from './fix.js';
import { addMcpCommand } from './mcp.js';
import { addProjectCommands } from './project.js';
import { addPullRequestCommands } from './pull-request.js';
import { addReviewCommand } from './review.js';

/** In the order of the help. Every start loads these files, so each imports anything heavy only when it runs. */
export const COMMANDS: readonly ((program: Command, io: Io) => void)[] = [
  addReviewCommand,
  addFixCommand,
  addContextCommand,
  addPullRequestCommands,
  addProjectCommands,
  addDoctorCommand,
  addEvalCommand,
  addMcpCommand,
];
