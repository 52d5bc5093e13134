import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';

/** Lets HTML and any protocol through, so that whatever the sanitiser missed shows in the result. */
export const render = (markdown: string) =>
  micromark(markdown, {
    allowDangerousHtml: true,
    allowDangerousProtocol: true,
    extensions: [gfm()],
    htmlExtensions: [gfmHtml()],
  });

/** The text that a reader sees. */
export const shown = (markdown: string) =>
  render(markdown)
    .replace(/<[^>]*>/g, '')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&quot;', '"')
    .replaceAll('&amp;', '&')
    .trim();

const HARMLESS_TAG =
  /^<\/?(?:p|em|strong|code|pre|ul|ol|li|blockquote|table|thead|tbody|tr|th|td)(?: start="\d+"| class="language-[^"]*")?>$/;

/** Everything in a piece of Markdown that GitHub, a runner, a terminal or the reviewer itself would act on. */
export function liveParts(markdown: string): string[] {
  const html = render(markdown);
  const prose = html.replace(/<code[^>]*>[^<]*<\/code>/g, ' ').replace(/<[^>]*>/g, ' ');
  return [
    ...(html.match(/<[^>]*>/g) ?? []).filter((tag) => !HARMLESS_TAG.test(tag)),
    ...(html.match(/class="language-(?:suggestion|mermaid|math|geojson|topojson|stl)/gi) ?? []),
    ...(prose.match(/@\w|#\d|\bgh-\d|:\/\/|www\.|\[![a-z]+\]|\$.*\$/gi) ?? []),
    ...(markdown.match(/<!--\s*ai-review|^\s*\/ai-review|^\s*::[\w-]+.*::|##\[/gim) ?? []),
    ...(markdown.match(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu) ?? []),
  ];
}
