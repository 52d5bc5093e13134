import { balanceBackticks, blank, reopenBlockComment } from '../fragment.js';
import type { Grammar, Language, Script } from '../pack.js';
import { dangers } from './dangers.js';
import { examples } from './examples.js';
import { syntax } from './syntax.js';

/** The space before `<T>(…)` on a new line. Without a semicolon there, the grammar joins it to the member above. */
const GENERIC_SIGNATURE = /[ \t](?=<[A-Z])(?<=^[ \t]{1,40})/gm;
/** A tag may hold a `>` in quotes, as in `generics="T extends Map<string, number>"`. */
const TAG_OR_COMMENT = /<!--|<[a-z][\w-]{0,40}(?=[\s>])(?:"[^"]{0,500}"|'[^']{0,500}'|[^>"']){0,500}>/gi;
const ASKS_FOR_JSX = /<script\s[^>]{0,500}lang=["']?[jt]sx/i;

const js: Grammar = { name: 'javascript', wasm: 'tree-sitter-javascript/tree-sitter-javascript.wasm' };
const tsx: Grammar = { name: 'tsx', wasm: 'tree-sitter-typescript/tree-sitter-tsx.wasm' };
const ts: Grammar = {
  name: 'typescript',
  wasm: 'tree-sitter-typescript/tree-sitter-typescript.wasm',
  mend: (text) => text.replace(GENERIC_SIGNATURE, ';'),
};

/** A component with all but its scripts blanked. A hunk that shows no tag at the start of a line is inside a script. */
function scriptsOf(text: string): Script {
  const firstTag = /^[ \t]*<[a-z!]|<\/?script\b|^<\//im.exec(text);
  if (!firstTag) return { text };
  let end =
    firstTag[0].toLowerCase() === '</script' || text.startsWith('</script', firstTag.index) ? firstTag.index : 0;
  let kept = text.slice(0, end);
  const tags = new RegExp(TAG_OR_COMMENT);
  tags.lastIndex = end;
  for (let tag = tags.exec(text); tag; tag = tags.exec(text)) {
    const { 0: opening, index } = tag;
    // Other tags are passed over whole, since an attribute may hold what looks like the start of a comment.
    if (opening.endsWith('/>') || !/^<(!--|script[\s>])/i.test(opening)) continue;
    const start = index + opening.length;
    const isComment = opening === '<!--';
    const length = text.slice(start).search(isComment ? /-->/ : /<\/script\b/i);
    const body = text.slice(start, length < 0 ? undefined : start + length);
    kept += blank(text.slice(end, start)) + (isComment ? blank(body) : body);
    end = start + body.length;
    tags.lastIndex = end;
  }
  return { text: kept, grammar: ASKS_FOR_JSX.test(text) ? tsx : undefined };
}

/** A variable that the markup binds to an input is set from outside the script, as a property is. */
function svelteScriptsOf(component: string): Script {
  const bound = new Set(component.match(/(?<=\bbind:(value|textContent|innerText)=\{)\w+(?=\})/g));
  const { text, grammar } = scriptsOf(component);
  const exported = (all: string, indent: string, name: string) =>
    bound.has(name) ? `${indent}export let ${name}` : all;
  return { text: text.replace(/^([ \t]*)let (\w+)/gm, exported), grammar };
}

export const javascript: Language = {
  name: 'javascript',
  files: [
    { title: 'JavaScript', grammar: js, path: /\.([cm]?js|jsx)$/i, interpreter: /^(node(js)?|zx)$/ },
    { title: 'TypeScript', grammar: ts, path: /\.[cm]?ts$/i, interpreter: /^(deno|bun|tsx|ts-node)$/ },
    { title: 'TypeScript', grammar: tsx, path: /\.tsx$/i },
    { title: 'Vue', grammar: ts, path: /\.vue$/i, extract: scriptsOf },
    { title: 'Svelte', grammar: ts, path: /\.svelte$/i, extract: svelteScriptsOf },
  ],
  paths: { build: /(^|\/)(gulp|grunt)file\.\w+$/i, manifest: /(^|\/)package\.json$/ },
  syntax,
  lineComment: '//',
  longQuote: /`/g,
  endsLineAtReturn: true,
  mendFragment: (text) => balanceBackticks(reopenBlockComment(text)),
  modules: () => import('./modules/system.js'),
  dangers,
  examples,
};
