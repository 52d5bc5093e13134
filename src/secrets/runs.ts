import type { TextRange } from './match.js';

/**
 * Finds runs of at least `length` ASCII characters that each match `character`. It tests the far end of a run first,
 * so it skips most of ordinary code, where a regular expression would start again at every letter.
 */
export function runFinder(character: RegExp, length: number): (text: string) => TextRange[] {
  const allowed = Uint8Array.from({ length: 128 }, (_, code) => Number(character.test(String.fromCharCode(code))));
  const isAllowed = (code: number) => code < 128 && allowed[code] === 1;
  return (text) => {
    const runs: TextRange[] = [];
    let start = 0;
    while (start + length <= text.length) {
      let index = start + length - 1;
      while (index >= start && isAllowed(text.charCodeAt(index))) index--;
      if (index < start) {
        index = start + length;
        while (index < text.length && isAllowed(text.charCodeAt(index))) index++;
        runs.push({ start, end: index });
      }
      start = index + 1;
    }
    return runs;
  };
}
