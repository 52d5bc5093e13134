import { dump } from 'js-yaml';
import type { Config } from '../config/schema.js';
import { terminalSafe } from '../core/plain-text.js';

/** The effective settings, as a config file that reads back to the same settings. */
export function renderConfig(config: Config): string {
  return terminalSafe(dump(config, { noRefs: true, skipInvalid: true, lineWidth: 120 }));
}
