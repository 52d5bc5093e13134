import { jsonrepair } from 'jsonrepair';
import { parseJson } from '../../core/text.js';

const TAG_NAMES = 'think|thinking|thought|reasoning';
/** A tag in a code span is being talked about. */
const NOT_QUOTED = '(?!(?<=`)<[/a-z]{1,10}>`)';
const OPENS_WITH_THINKING = new RegExp(`^\\s*<(?:${TAG_NAMES})>`, 'i');
const END_OF_THINKING = new RegExp(`${NOT_QUOTED}</(?:${TAG_NAMES})>`, 'i');

/** The time that a repair takes can grow with the square of the text, so both are bounded. */
const MOST_REPAIRS = 4;
const LONGEST_REPAIR = 40_000;

/** The text without the thinking that some models put before their answer. */
export function withoutThinking(text: string): string {
  const end = END_OF_THINKING.exec(text);
  if (end) return text.slice(end.index + end[0].length);
  return OPENS_WITH_THINKING.test(text) ? '' : text;
}

interface FoundJson {
  /** The outermost JSON objects, in order. */
  objects: unknown[];
  /** All the other text: prose, and JSON that is broken. */
  rest: string;
}

/**
 * Finds JSON objects in prose or fences, in one pass. Thinking is passed over, whether it has both tags, only the
 * closing one (the chat template opened it) or only the opening one (it never ended). A tag in a JSON string is text.
 */
export function findJson(reply: string): FoundJson {
  const text = OPENS_WITH_THINKING.test(reply) ? withoutThinking(reply) : reply;
  const marks = new RegExp(`\\{(?=\\s{0,200}")|${NOT_QUOTED}<(/?)(?:${TAG_NAMES})>`, 'gi');
  let found: FoundJson = { objects: [], rest: '' };
  let beforeThinking: FoundJson | undefined;
  let position = 0;
  let repairsLeft = MOST_REPAIRS;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    found.rest += text.slice(position, mark.index);
    if (mark[0] === '{') {
      marks.lastIndex = endOfJson(text, mark.index);
      const source = text.slice(mark.index, marks.lastIndex);
      let value = parseJson(source);
      if (value === undefined && repairsLeft-- > 0) {
        const end = endOfJson(text, mark.index, { acrossLines: true });
        value = parseSloppy(text.slice(mark.index, end));
        if (value !== undefined) marks.lastIndex = end;
      }
      if (value === undefined) found.rest += source;
      else found.objects.push(value);
    } else if (mark[1]) {
      found = beforeThinking ?? { objects: [], rest: '' };
      beforeThinking = undefined;
    } else if (!beforeThinking) {
      beforeThinking = found;
      found = { objects: [], rest: '' };
    }
    position = marks.lastIndex;
  }
  found.rest += text.slice(position);
  return beforeThinking ?? found;
}

/**
 * Mends slips of punctuation, such as a raw newline or a stray backslash in a string. A repair that closes what was cut
 * off, or drops words or an ellipsis, could turn half an answer into one that reports nothing, so it is refused.
 */
function parseSloppy(source: string): unknown {
  if (source.length > LONGEST_REPAIR || !source.endsWith('}')) return undefined;
  // Left to the library, `\d` would lose its backslash, and a quote of code would no longer match.
  const escaped = source.replace(/\\(["\\/bfnrt]|u[\da-fA-F]{4})?/g, (whole, valid) => (valid ? whole : '\\\\'));
  const substance = (json: string) => json.replace(/\\[bfnrt\\]|[\s"'\\,]/g, '');
  try {
    const repaired = jsonrepair(escaped);
    return substance(repaired) === substance(escaped) ? parseJson(repaired) : undefined;
  } catch {
    return undefined;
  }
}

/** Where the object that starts here closes, or the first place at which it plainly is not JSON. */
function endOfJson(text: string, start: number, { acrossLines = false } = {}): number {
  let depth = 0;
  let stringStart = -1;
  for (let index = start; index < text.length; index++) {
    const character = text.charAt(index);
    if (stringStart >= 0) {
      if (character === '\n' && !acrossLines) return stringStart + 1;
      if (character === '\\') index++;
      else if (character === '"') stringStart = -1;
    } else if (character === '"') stringStart = index;
    else if (character === '<' || character === '`') return index;
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) return index + 1;
  }
  return stringStart >= 0 ? stringStart + 1 : text.length;
}
