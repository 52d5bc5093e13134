import type { Hunk } from '../core/change.js';
import { isChosen } from './assigned-values.js';
import type { Match } from './match.js';
import { allowsBareValues } from './paths.js';
import { looksRandom } from './values.js';

/** A line that holds nothing but a value, whose name stands on an earlier line. */
const LONE_VALUE =
  /^(?<lead>\s*(?:(?<field>["'<]?value["']?[:>=] ?)|default += |password |\|\| |\?\? |or )?(?<quote>["'`])?)(?<value>[^\s"'`<]{4,})["'`]?(?:<\/value>| ?\/>|[,;)]{1,2})?\s*$/i;

/** The value that a hunk starts with, comments aside, whose name would be above it. `text` starts with the heading's line. */
export function findNameless(text: string, { lines }: Hunk, path: string): Match[] {
  const at = lines.findIndex((line) => line.kind !== 'context' || !/^\s*#/.test(line.text));
  const first = lines[at];
  if (!first || Math.max(first.oldLine ?? 0, first.newLine ?? 0) <= at + 1) return [];
  const rows = text.split('\n', at + 2);
  const { lead = '', field, quote, value = '' } = LONE_VALUE.exec(rows[at + 1] ?? '')?.groups ?? {};
  const isText = quote !== undefined || (allowsBareValues(path) && !/[:=]/.test(value));
  // In settings, an unchanged value without its name tells a reader nothing, so nothing is lost if it was no secret.
  const isUseless = field !== undefined && first.kind === 'context' && allowsBareValues(path) && value.length >= 6;
  const isRandom = value.length >= 12 && looksRandom(value) && (isText || /^[\w+/-]+=*$/.test(value));
  if (!isUseless && !isRandom && !(isText && isChosen(value) && !/[./]/.test(value))) return [];
  const start = rows.slice(0, at + 1).join('\n').length + 1 + lead.length;
  return [{ kind: 'password', name: 'Password', start, end: start + value.length, confidence: 'possible' }];
}
