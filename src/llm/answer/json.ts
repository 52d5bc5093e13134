import { parseJson } from '../../core/text.js';

const TAG_NAMES = 'think|thinking|thought|reasoning';
/** A tag in a code span is being talked about. */
const NOT_QUOTED = '(?!(?<=`)<[/a-z]{1,10}>`)';
const OPENS_WITH_THINKING = new RegExp(`^\\s*<(?:${TAG_NAMES})>`, 'i');
const END_OF_THINKING = new RegExp(`${NOT_QUOTED}</(?:${TAG_NAMES})>`, 'i');

/** The text without the thinking that some models put before their answer. */
export function withoutThinking(text: string): string {
  const end = END_OF_THINKING.exec(text);
  if (end) return text.slice(end.index + end[0].length);
  return OPENS_WITH_THINKING.test(text) ? '' : text;
}

export interface FoundJson {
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
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    found.rest += text.slice(position, mark.index);
    if (mark[0] === '{') {
      marks.lastIndex = endOfJson(text, mark.index);
      const source = text.slice(mark.index, marks.lastIndex);
      const value = parseJson(source);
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

/** Where the object that starts here closes, or the first place at which it plainly is not JSON. */
function endOfJson(text: string, start: number): number {
  let depth = 0;
  let stringStart = -1;
  for (let index = start; index < text.length; index++) {
    const character = text.charAt(index);
    if (stringStart >= 0) {
      if (character === '\n') return stringStart + 1;
      if (character === '\\') index++;
      else if (character === '"') stringStart = -1;
    } else if (character === '"') stringStart = index;
    else if (character === '<' || character === '`') return index;
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) return index + 1;
  }
  return stringStart >= 0 ? stringStart + 1 : text.length;
}
