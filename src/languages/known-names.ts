// What a name says about a value in any language. Each pack adds the names of its own libraries.
import type { Node } from 'web-tree-sitter';
import { anyOf } from './matches.js';
import { syntaxOf } from './nodes.js';
import type { Names } from './syntax.js';

export const UPPER_CASE = /^_*[A-Z][A-Z0-9_]+$/;

const SHARED: Names = {
  harmless: anyOf(
    [
      /^(parse(Int|Float|Long|Double)|int|float|len|size|length|count|round|floor|ceil|now|getpid|getTime)$/,
      /^(get\w{0,20}(Size|Count|Offset|Limit)|u?int\d+|number_format|strftime|uuid4|randomUUID|hexdigest)$/,
    ],
    '',
  ),
  passing:
    /^(str|String|string|toString|trim|strip|dedent|concat|append|repeat|join|to(Lower|Upper)Case|lower|upper|encode|decode|freeze|resolve|dirname|Path|min|max|abs|_|gettext)$/,
  picking: /^(get(OrDefault|Value|Code|Name)?|name)$/,
  appending: /^(push|append|add|extend|write)$/,
  walking: /^(map|flatMap|forEach)$/,
  containing: /^(includes|has|contains)$/,
  printf: /^sprintf$/,
  formatting: /^(format|formatted|[sS]printf|concat)$/,
  library: /^(path|String|Object|Math)$/,
  constant: UPPER_CASE,
  input: anyOf(
    [
      /\b(req|request|ctx)\.(query|body|params|args|form|values|json|data|headers|cookies|files|GET|POST|get_json)/,
      /\.(getParameter|getHeader)\(|\bevent\.(queryString|path)Parameters/,
      /\b(searchParams|user_?[iI]nput|untrusted|(raw_)?input\()/,
    ],
    '',
  ),
  setting: /^(\w+\.)?(config|settings)\./,
};

/** Whether the node's text, or the given part of it, is on a list of shared names or of its language's. */
export function isNamed(list: keyof Names, node: Node, text = node.text): boolean {
  return SHARED[list]?.test(text) || (syntaxOf(node).names[list]?.test(text) ?? false);
}
