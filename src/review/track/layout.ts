import { digest } from '../../core/text.js';
import { grammarFor } from '../../languages/languages.js';
import { isIndentationMeaningful } from '../../languages/path-kind.js';

const STRING_OR_SPACE = /((["'`])(?:\\.|(?!\2).)*\2?)|\s+/g;

/** A digest of code with the layout that can change what it does, which is all that some fixes touch. */
export function layoutDigest(path: string, lines: readonly string[]): string {
  // In an unknown language, such as a shell's, any space may count.
  const isFreeForm = grammarFor(path) !== undefined;
  const keepsIndentation = !isFreeForm || isIndentationMeaningful(path);
  const essential = lines.map((line) => {
    const code = line.trim();
    const indentation = keepsIndentation ? line.slice(0, line.indexOf(code)) : '';
    return indentation + (isFreeForm ? code.replace(STRING_OR_SPACE, '$1') : code);
  });
  return digest(essential, 4);
}
