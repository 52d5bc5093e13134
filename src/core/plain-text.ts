// biome-ignore lint/suspicious/noControlCharactersInRegex: matching them is the point
const ESCAPE_SEQUENCE = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)/g;
const ODD_LINE_BREAK = /[\r\v\f\u0085\u2028\u2029]/g;
/** Joiners and variation selectors stay, since emoji and some scripts need them; beside a command they go too. */
const UNSEEN = /(?![\n\t]|\u200c|\u200d|\p{Variation_Selector})[\p{Cc}\p{Default_Ignorable_Code_Point}]/gu;
const JOINERS_BY_COMMAND = /(?<=^|[\s:#])\p{Default_Ignorable_Code_Point}+(?=[\s:#[])/gu;
const COMMAND_OPENER = /(?<!\S):{2,}(?=[^\s:].*?::)/g;

/** GitHub's parser miscounts very long runs of backticks, which would let text out of its code span or block. */
const LONG_BACKTICK_RUN = /(?<=`{16})`+/g;

/** Text that cannot steer a terminal or issue a workflow command. Line feeds and tabs stay. */
export function terminalSafe(text: string): string {
  return text
    .replace(ESCAPE_SEQUENCE, '')
    .replace(/\r$/gm, '')
    .replace(ODD_LINE_BREAK, ' ')
    .replace(UNSEEN, '')
    .replace(JOINERS_BY_COMMAND, '')
    .replace(COMMAND_OPENER, (colons) => [...colons].join(' '))
    .replaceAll('##[', '## [');
}

/** Markers and commands are read from a comment's source, where being inside code is no protection. */
export function withoutSignals(text: string): string {
  return text.replace(/<!--(?=[\s/-]*ai.?review)/gi, '<! --').replace(/^([^\S\n]*)(?=\/ai-review)/gim, '$1\\');
}

/** Any text as inline code. Not for a table cell, which a `|` ends even inside code. */
export function codeSpan(text: string): string {
  const code = terminalSafe(text.replaceAll('\n', ' ')).replace(LONG_BACKTICK_RUN, '') || ' ';
  const ticks = backticksAround(code, 1);
  const padding = /^`|`$|^ .* $/.test(code) && code.trim() ? ' ' : '';
  return withoutSignals(`${ticks}${padding}${code}${padding}${ticks}`);
}

/** Any text as a fenced block that it cannot close. */
export function codeBlock(text: string, language = ''): string {
  const code = withoutSignals(terminalSafe(text).replace(LONG_BACKTICK_RUN, ''));
  const fence = backticksAround(code, 3);
  return `${fence}${language}\n${code}\n${fence}`;
}

function backticksAround(code: string, atLeast: number): string {
  let ticks = '`'.repeat(atLeast);
  while (code.includes(ticks)) ticks += '`';
  return ticks;
}
