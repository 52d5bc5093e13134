import { UserError } from '../core/errors.js';

/** A fault in a config file. Lines and columns count from 1. */
export class ConfigError extends UserError {
  override readonly name = 'ConfigError';

  /** The `extends` entry for another repository through which the fault was reached, if any. */
  via?: string;

  constructor(
    readonly file: string,
    readonly line: number,
    readonly column: number,
    readonly reason: string,
  ) {
    super(`${file}:${line}:${column}: ${reason}`);
  }
}

/** A fault at an offset in the settings' text, before it is known which file or input that text came from. */
export class SettingError extends Error {
  constructor(
    readonly offset: number,
    reason: string,
  ) {
    super(reason);
  }
}

/** The keys and indexes that lead to a setting. */
export type SettingPath = readonly PropertyKey[];
