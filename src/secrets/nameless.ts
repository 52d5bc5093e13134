import type { Hunk } from '../core/change.js';
import { isChosen } from './assigned-values.js';
import type { Match } from './match.js';
import { allowsBareValues } from './paths.js';
import { looksRandom } from './values.js';

/** A line that holds nothing but a value, whose name stands on an earlier line. */
const LONE_VALUE =
  /^(?<lead>\s*(?:(?<field>["'<]?value["']?[:>=] ?)|default += |password |\|\| |\?\? |or )?(?<quote>["'`])?)(?<value>[^\s"'`<]{4,})["'`]?(?:<\/value>| ?\/>|[,;)]{1,2})?\s*$/i;

/** The value on a hunk's first line, where its name would be above the hunk. `text` starts with the heading's line. */
export function findNameless(text: string, { heading, lines: [first] }: Hunk, path: string): Match[] {
  if (!first || Math.max(first.oldLine ?? 0, first.newLine ?? 0) <= 1) return [];
  const { lead = '', field, quote, value = '' } = LONE_VALUE.exec(text.split('\n', 2)[1] ?? '')?.groups ?? {};
  const isText = quote !== undefined || (allowsBareValues(path) && !/[:=]/.test(value));
  // In settings, an unchanged value without its name tells a reader nothing, so nothing is lost if it was no secret.
  const isUseless = field !== undefined && first.kind === 'context' && allowsBareValues(path) && value.length >= 6;
  const isRandom = value.length >= 12 && looksRandom(value) && (isText || /^[\w+/-]+=*$/.test(value));
  if (!isUseless && !isRandom && !(isText && isChosen(value) && !/[./]/.test(value))) return [];
  const start = heading.length + 1 + lead.length;
  return [{ kind: 'password', name: 'Password', start, end: start + value.length, confidence: 'possible' }];
}
