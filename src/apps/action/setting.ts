import { warning } from '@actions/core';
import type { Environment } from '../../core/fetch.js';
import { terminalSafe } from '../../core/plain-text.js';
import type { Inputs } from './inputs.js';

/** What the runner gives a step. */
export interface ActionSetting {
  env: Environment;
  inputs: Inputs;
}

export const warn = (line: string): void => warning(terminalSafe(line));
