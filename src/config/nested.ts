import { posix } from 'node:path';
import { braceExpand } from 'minimatch';
import { findFault } from './check.js';
import type { Layer } from './layers.js';
import { readSettings } from './parse.js';
import { type Config, configSchema } from './schema.js';

const NESTED_KEYS = ['instructions', 'rules', 'customRules', 'rubrics', 'skip'];

/**
 * Adds a subfolder's config to the settings, as entries that hold for that folder alone. Outer folders come first, so
 * that the innermost has the last word.
 */
export async function withNested(config: Config, path: string, text: string, ruleIds: readonly string[]) {
  const { settings, given, errorAt } = readSettings(text, path, configSchema);
  const foreign = Object.keys(given).find((key) => !NESTED_KEYS.includes(key));
  if (foreign) {
    const reason = `"${foreign}" belongs in the root's config; a subfolder's sets only ${NESTED_KEYS.join(', ')}`;
    throw errorAt({ path: [foreign], part: 'key', reason });
  }
  const all = { ...config, customRules: [...config.customRules, ...settings.customRules] };
  const fault = await findFault(settings, ruleIds, all);
  if (fault) throw errorAt(fault);

  const folder = `/${posix.dirname(path).replace(/[\\*?[\]{}]/g, '\\$&')}/`;
  const beneath = (key: string, globs: readonly string[]) =>
    globs.map((glob) => {
      if (!braceExpand(glob).some((form) => form.split('/').includes('..'))) return within(folder, glob);
      throw errorAt({ path: [key], part: 'key', reason: `${key} has a path with "..", which leaves this folder` });
    });
  const scoped = <Item extends { paths?: string[] }>(key: string, items: readonly Item[]) =>
    items.map((item) => ({ ...item, paths: item.paths?.length ? beneath(key, item.paths) : [folder] }));
  const { instructions, rules } = settings;
  const added = {
    skip: beneath('skip', settings.skip),
    pathInstructions: instructions.trim() ? [{ paths: [folder], instructions }] : [],
    overrides: Object.keys(rules).length > 0 ? [{ paths: [folder], rules }] : [],
    customRules: scoped('customRules', settings.customRules),
    rubrics: scoped('rubrics', settings.rubrics),
  };
  const layer: Layer = {
    name: path,
    values: Object.fromEntries(Object.entries(added).filter(([, list]) => list.length > 0)),
  };
  return {
    layer,
    config: {
      ...config,
      skip: [...config.skip, ...added.skip],
      pathInstructions: [...config.pathInstructions, ...added.pathInstructions],
      overrides: [...config.overrides, ...added.overrides],
      customRules: replacingBeneath(folder, config.customRules, added.customRules),
      rubrics: replacingBeneath(folder, config.rubrics, added.rubrics),
    },
  };
}

/** As in .gitignore: a pattern with an inner slash starts at the folder, and one without applies at any depth. */
function within(folder: string, glob: string): string {
  const pattern = glob.replace(/^!/, '').trim();
  const start = pattern.replace(/\/+$/, '').includes('/') ? '' : '**/';
  return `${glob.startsWith('!') ? '!' : ''}${folder}${start}${pattern.replace(/^\.?\//, '')}`;
}

/** An item with the id of an outer one takes its place, in this folder only. */
function replacingBeneath<Item extends { id: string; paths?: string[] }>(folder: string, outer: Item[], inner: Item[]) {
  const ids = new Set(inner.map(({ id }) => id));
  const yielding = (item: Item) => ({ ...item, paths: [...(item.paths ?? ['**']), `!${folder}`] });
  return [...outer.map((item) => (ids.has(item.id) ? yielding(item) : item)), ...inner];
}
