import { fileTypeOf } from './languages.js';
import type { Language, Script } from './pack.js';

/** Consecutive lines of a file. */
export interface Passage {
  text: string;
  /** The number of lines in the file before the passage. */
  offset: number;
  isWholeFile: boolean;
}

/** The code of a passage, ready for the parser. */
export interface Code {
  language: Language;
  grammar: string;
  text: string;
  isWholeFile: boolean;
  /** From a line of `text` to the line of the file, both counted from 1. */
  lineInFile(line: number): number;
}

const LONE_RETURN = /\r(?!\n)/g;

/** Git and most grammars end a line only at a line feed, so code after a carriage return would pass for a comment. */
function breakAtReturns({ text, lines }: Script): Script {
  if (text.search(LONE_RETURN) < 0) return { text, lines };
  const broken = text
    .split('\n')
    .flatMap((line, index) => line.split(/\r(?!$)/).map(() => lines?.[index] ?? index + 1));
  return { text: text.replace(/\r(?!\n|$)/g, '\n'), lines: broken };
}

export function firstLineOf([first]: readonly Passage[]): string | undefined {
  return first?.offset === 0 ? first.text.slice(0, 200).split('\n', 1)[0] : undefined;
}

/** Undefined for a file in no known language. */
export function scriptOf(path: string, passage: Passage, firstLine = firstLineOf([passage])): Code | undefined {
  const type = fileTypeOf(path, firstLine);
  if (!type) return undefined;
  const { language } = type;
  const extracted: Script = type.extract?.(passage.text) ?? { text: passage.text };
  const { text, lines } = language.endsLineAtReturn ? breakAtReturns(extracted) : extracted;
  const whole = passage.isWholeFile ? text : (language.mendFragment?.(text) ?? text);
  return {
    language,
    grammar: (extracted.grammar ?? type.grammar).name,
    text: language.rewrite?.(whole) ?? whole,
    // A component's markup is left out.
    isWholeFile: passage.isWholeFile && !type.extract,
    lineInFile: (line) => passage.offset + (lines ? (lines[Math.min(line, lines.length) - 1] ?? 0) : line),
  };
}
