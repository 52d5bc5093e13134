import { messageOf } from '../core/errors.js';
import { truncate } from '../core/text.js';
import type { SettingPath } from './error.js';
import { quoted } from './messages.js';
import { modelsIn, namesResource, RESOURCE_REFUSAL } from './model-names.js';
import type { Config } from './schema.js';
import { isSlipFor } from './spelling.js';

/** As JavaScript writes one. Plain text between slashes, such as `/tmp/`, is taken to be a path. */
const REGEX_LITERAL = /^\/([^/\\]|\\.){1,1000}\/[gim]*$/;

export interface Fault {
  path: SettingPath;
  part?: 'key';
  reason: string;
}

/** The first fault that the schema cannot see, because it lies between settings. `all` is every layer together, if known. */
export async function findFault(config: Config, ruleIds: readonly string[], all?: Config): Promise<Fault | undefined> {
  const known = [...ruleIds, ...(all ?? config).customRules.map(({ id }) => id)];
  return (
    takenId(config, 'customRules', ruleIds) ??
    takenId(config, 'rubrics', []) ??
    resourceName(config, all ?? config) ??
    (all && (misspeltRule(config, known) ?? capWithoutPrices(config, all))) ??
    (await badPattern(config))
  );
}

function takenId(config: Config, list: 'customRules' | 'rubrics', builtIn: readonly string[]): Fault | undefined {
  const seen = new Set<string>();
  for (const [index, { id }] of config[list].entries()) {
    const path = [list, index, 'id'];
    if (builtIn.includes(id)) return { path, reason: `the id ${quoted(id)} is a built-in rule's; choose another` };
    if (seen.has(id)) return { path, reason: `the id ${quoted(id)} is used twice in ${list}; choose another` };
    seen.add(id);
  }
  return undefined;
}

/** Any other name may belong to a tool whose SARIF is imported, so only a slip of the keyboard is refused. */
function misspeltRule(config: Config, known: readonly string[]): Fault | undefined {
  const tables = [
    { path: ['rules'], rules: config.rules },
    ...config.overrides.map(({ rules }, index) => ({ path: ['overrides', index, 'rules'], rules })),
  ];
  const legal = new Set(known.map((id) => id.toLowerCase()));
  for (const { path, rules } of tables) {
    for (const id of Object.keys(rules)) {
      const [head = id, ...rest] = id.split('/');
      if (legal.has(id.toLowerCase()) || legal.has(head.toLowerCase())) continue;
      const meant = known.find((name) => isSlipFor(head, name));
      if (!meant) continue;
      const reason = `unknown rule ${quoted(id)}; did you mean ${quoted([meant, ...rest].join('/'))}?`;
      return { path: [...path, id], part: 'key', reason };
    }
  }
  return undefined;
}

/** The provider may come from another layer than the name. */
function resourceName(config: Config, all: Config): Fault | undefined {
  const refused = modelsIn(all)
    .filter(namesResource)
    .map(({ model }) => model);
  const found = modelsIn(config).find(({ model }) => refused.includes(model));
  return found && { path: found.path, reason: `the model ${RESOURCE_REFUSAL}` };
}

function capWithoutPrices(config: Config, { budget }: Config): Fault | undefined {
  if (config.budget.maxDollarsPerPr === undefined) return undefined;
  if (budget.priceIn !== undefined && budget.priceOut !== undefined) return undefined;
  const reason = 'budget.maxDollarsPerPr needs budget.priceIn and budget.priceOut, in dollars per million tokens';
  return { path: ['budget', 'maxDollarsPerPr'], part: 'key', reason };
}

async function badPattern({ customRules }: Config): Promise<Fault | undefined> {
  if (customRules.length === 0) return undefined;
  const { RE2JS } = await import('re2js');
  for (const [index, { id, pattern }] of customRules.entries()) {
    const path = ['customRules', index, 'pattern'];
    if (REGEX_LITERAL.test(pattern) && /[\\^$*+?([|]|\/[gim]+$/.test(pattern)) {
      const remedy = 'remove them, and write (?i) for the i flag or [/] for a real slash';
      return { path, reason: `the pattern of ${quoted(id)} stands between slashes; ${remedy}` };
    }
    try {
      RE2JS.compile(pattern);
    } catch (error) {
      const cause = truncate(messageOf(error).replace('error parsing regexp: ', '').replace(/\s+/g, ' '), 80);
      const remedy = 'use RE2 syntax, which has no look-around and no back-references';
      const reason = `the pattern of ${quoted(id)} does not compile (${cause}); ${remedy}`;
      return { path, reason };
    }
  }
  return undefined;
}
