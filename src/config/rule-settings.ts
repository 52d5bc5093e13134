import type { Severity } from '../core/finding.js';
import { globMatcher } from '../core/globs.js';
import type { Config } from './schema.js';

export type RuleSetting = Severity | 'off';

/**
 * What the config says about a rule in one file, or undefined where the rule's default stands. The last matching
 * entry of `overrides` that names the rule wins, then `rules`.
 */
export function ruleSettings(config: Config): (rule: string, path: string) => RuleSetting | undefined {
  const layers = [
    { covers: () => true, settings: byLowerCaseId(config.rules) },
    ...config.overrides.map(({ paths, rules }) => ({ covers: globMatcher(paths), settings: byLowerCaseId(rules) })),
  ]
    .filter(({ settings }) => settings.size > 0)
    .reverse();
  return (rule, path) => {
    for (const { covers, settings } of layers) {
      const name = namesOf(rule.toLowerCase()).find((name) => settings.has(name));
      if (name !== undefined && covers(path)) return settings.get(name);
    }
    return undefined;
  };
}

function byLowerCaseId(rules: Config['rules']): Map<string, RuleSetting> {
  return new Map(Object.entries(rules).map(([id, setting]) => [id.toLowerCase(), setting]));
}

/** Most specific first: `eslint/react/no-danger`, `react/no-danger`, `eslint/react`, `eslint`. */
function namesOf(rule: string): string[] {
  const parts = rule.split('/');
  const families = parts.slice(1).map((_, index) => parts.slice(0, -1 - index).join('/'));
  // A kind of secret is no name on its own: `npm: off` is about a tool.
  const withoutTool = parts.length > 1 && parts[0] !== 'secret' ? [parts.slice(1).join('/')] : [];
  return [rule, ...withoutTool, ...families];
}
