import { resolveLayers } from '../../src/config/extends.js';

/** The settings of one file that extends no other. */
export async function parseConfig(text, name, ruleIds) {
  return (await resolveLayers([{ name, text, address: { path: name } }], {}, ruleIds)).config;
}
