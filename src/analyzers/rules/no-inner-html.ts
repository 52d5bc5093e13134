import type { Node } from 'web-tree-sitter';
import { calleeText, callNamedBy } from '../../languages/calls.js';
import { closest, contains, field, isCode } from '../../languages/nodes.js';
import { isValue, partsOf } from '../../languages/strings.js';
import { examplesIn, type TreeRule } from './rule.js';
import { hitOn, isCleanedBy, originText } from './values.js';

const CLEANS = /sanitiz|escape|purify|xss|clean|encode|createHTML|^esc$/i;

const TAKES_MARKUP =
  /(^|\.)(document\.write(ln)?|template\.HTML|mark_safe|Markup|bypassSecurityTrustHtml)$|^(\$|jQuery\().*\.html$/;
const CLEANS_WITHIN = /escape|sanitiz|format_html|render_to_string/i;
/** A condition which shows that the value was safe already, or is a number. */
const KNOWN_SAFE = /\bisinstance\(\w+, (SafeData|SafeString|Markup|int|float)\)|\b(is_?[sS]afe|safe_\w+)\b/;

/** The expression that this name hands to the HTML parser. */
function markupAt(name: Node): Node | undefined {
  if (name.text === '__html') return field(name.parent, 'value');
  const call = callNamedBy(name);
  if (!call) {
    const assignment = name.parent?.parent;
    return assignment?.type.endsWith('assignment_expression') ? field(assignment, 'right') : undefined;
  }
  if (call.name === 'insertAdjacentHTML') return call.args[1];
  return TAKES_MARKUP.test(calleeText(call)) ? call.args[0] : undefined;
}

function isGuarded(node: Node): boolean {
  const branch = closest(node, (ancestor) => field(ancestor, 'condition') !== undefined);
  const [condition, body] = [field(branch, 'condition')?.text.slice(0, 300) ?? '', field(branch, 'consequence')];
  return body !== undefined && contains(body, node) && KNOWN_SAFE.test(condition) && !/^(not |\(?!)/.test(condition);
}

export const noInnerHtml: TreeRule = {
  id: 'no-inner-html',
  severity: 'minor',
  title: 'A non-constant value is inserted as HTML',
  rationale: "Markup in the value becomes part of the page, so it can run a script in the user's session.",
  advice: 'Insert it as text (`textContent`, `format_html`, a plain template value), or sanitise it first.',
  languages: ['JavaScript', 'TypeScript', 'Python', 'Go'],
  relaxedInTests: true,
  reach: 30,
  requires: /HTML|[_.]html|TrustHtml|mark_safe|Markup|document\.write/,
  candidates: {
    javascript:
      /\b((inner|outer)HTML\s*\+?=(?!=)|insertAdjacentHTML\s*\(|__html\s*:)|(?<=document\.)write(ln)?\s*\(|(?<=\.)(html|bypassSecurityTrustHtml)\((?!\))/g,
    python: /\b(mark_safe|Markup)\(/g,
    go: /(?<=template\.)HTML\(/g,
  },
  check(leaf, file) {
    const markup = isCode(leaf) ? markupAt(leaf) : undefined;
    const parts = markup ? partsOf(markup, file) : [];
    const values = parts
      .filter(isValue)
      .filter((value) => !isCleanedBy(CLEANS, value) && !CLEANS_WITHIN.test(originText(value)));
    return values.length > 0 && !isGuarded(leaf) ? hitOn(leaf, file, values, parts) : undefined;
  },
  examples: {
    fires: [
      ...examplesIn(
        'src/view.js',
        'title.innerHTML = `<b>${name}</b>`;',
        "list.insertAdjacentHTML('beforeend', row);",
        "$('#title').html('<b>' + name + '</b>');",
      ),
      ...examplesIn('src/Post.tsx', 'const post = <div dangerouslySetInnerHTML={{ __html: body }} />;'),
      ...examplesIn('app/views.py', 'mark_safe(f"<b>{name}</b>")', 'Markup(f"<b>{name}</b>")'),
      ...examplesIn('web/view.go', 'func bio(text string) any {\n\treturn template.HTML(text)\n}'),
    ],
    silent: [
      ...examplesIn(
        'app/views.py',
        'if isinstance(title, SafeData):\n    title = mark_safe(title.title())',
        'mark_safe("".join(format_html("<li>{}</li>", item) for item in items))',
        'label = _("Select all")\nmark_safe(f"<b>{label}</b>")',
        'def banner():\n    return "<hr>"\n\nsafe = mark_safe(banner)',
      ),
      ...examplesIn(
        'src/view.js',
        "list.innerHTML = '';",
        'post.innerHTML = DOMPurify.sanitize(body);',
        'context.html(page);',
        'const markup = post.innerHTML;',
        "icon.innerHTML = open ? '&minus;' : '&plus;';",
        'total.innerHTML = `<b>${price.toFixed(2)}</b>`;',
      ),
    ],
  },
};
