import { dump } from 'js-yaml';
import { isSection, type Layer, sourcesOf } from '../config/layers.js';
import type { Config } from '../config/schema.js';
import { terminalSafe } from '../core/plain-text.js';
import { oneLine } from '../core/text.js';

const yaml = (value: unknown) => dump(value, { noRefs: true, skipInvalid: true, lineWidth: 120 });

/** The effective settings as a config file, each with a comment that names where it came from. */
export function renderConfig(config: Config, layers: readonly Layer[] = []): string {
  const render = (section: object, above: readonly string[]): string =>
    Object.entries(section)
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => {
        if (isSection(value) && Object.keys(value).length > 0) {
          return `${key}:\n${render(value, [...above, key]).replace(/^(?=.)/gm, '  ')}`;
        }
        const sources = sourcesOf([...above, key], layers);
        const comment = sources.length > 0 ? ` # from ${oneLine(sources.join(', '))}` : '';
        return yaml({ [key]: value }).replace('\n', () => `${comment}\n`);
      })
      .join('');
  return terminalSafe(`# A setting without a comment has its default value.\n${render(config, [])}`);
}
