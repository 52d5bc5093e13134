/** A shorter line, such as `else {`, is as likely to be prose. */
const MIN_QUOTED_LINE_LENGTH = 12;

/** Markers outlive the code and are hard to inspect, so they keep names but no statements. */
export function withoutSource(
  text: string,
  code: readonly string[] = [],
  standIn: (piece: string) => string | undefined = () => undefined,
): string {
  const quoted = code
    .map((line) => line.trim().replace(/[;,{]$/, ''))
    .filter((line) => line.length >= MIN_QUOTED_LINE_LENGTH);
  const hide = (piece: string) => standIn(piece) ?? '…';
  const prose = text
    .replace(/(```|~~~)[\s\S]*?(\1|$)/g, hide)
    .replace(/`([^`\n]*)`/g, (span, inner: string) =>
      inner.length > 20 && /[\s=]/.test(inner) ? `\`${hide(inner)}\`` : span,
    );
  return quoted.reduce((rest, line) => rest.replaceAll(line, hide), prose);
}
