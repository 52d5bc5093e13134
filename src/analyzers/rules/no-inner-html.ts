import type { Node } from 'web-tree-sitter';
import { childOf, closest, contains } from '../../languages/nodes.js';
import { fromPacks, type TreeRule } from './rule.js';
import { hitOn, inputsAt, isCleanedBy, originText } from './values.js';

const CLEANS = /sanitiz|escape|purify|xss|clean|encode|createHTML|^esc$/i;
const CLEANS_WITHIN = /escape|sanitiz|format_html|render_to_string/i;
/** A condition which shows that the value was safe already, or is a number. */
const KNOWN_SAFE = /\bisinstance\(\w+, (SafeData|SafeString|Markup|int|float)\)|\b(is_?[sS]afe|safe_\w+)\b/;

function isGuarded(node: Node): boolean {
  const branch = closest(node, (ancestor) => childOf(ancestor, 'condition') !== undefined);
  const [condition, body] = [childOf(branch, 'condition')?.text.slice(0, 300) ?? '', childOf(branch, 'consequence')];
  return body !== undefined && contains(body, node) && KNOWN_SAFE.test(condition) && !/^(not |\(?!)/.test(condition);
}

export const noInnerHtml: TreeRule = {
  ...fromPacks('no-inner-html'),
  severity: 'minor',
  title: 'A non-constant value is inserted as HTML',
  rationale: "Markup in the value becomes part of the page, so it can run a script in the user's session.",
  advice: 'Insert it as text (`textContent`, `format_html`, a plain template value), or sanitise it first.',
  relaxedInTests: true,
  reach: 30,
  check(site, danger) {
    const { parts, values: all } = inputsAt(site, danger);
    const values = all.filter((value) => !isCleanedBy(CLEANS, value) && !CLEANS_WITHIN.test(originText(value)));
    return values.length > 0 && !isGuarded(site.leaf) ? hitOn(site.leaf, site.file, values, parts) : undefined;
  },
};
