import type { Node } from 'web-tree-sitter';
import { linesOf } from '../../languages/matches.js';
import {
  ancestorsOf,
  childOf,
  closest,
  contains,
  enclosingFunctionName,
  isCode,
  isComment,
  isString,
} from '../../languages/nodes.js';
import { fromPacks, type TreeRule } from './rule.js';

const OPTS_OUT =
  /insecure|verif(?!ied)|unsafe|self_?signed|ssl_?mode|trust_?all|skip|validate|unauthorized|cert_reqs|check_?(host|cert)|cert(ificate)?_?check|(accept|allow)_?(invalid|untrusted)|ignore_?(ssl|tls|cert)/i;
const IN_DEVELOPMENT =
  /^(?!\(?(!|not ))[^!]*\b((is_?)?dev(elopment)?|debug|localhost|environment\(.local|isLocal)\b|!==? ?.production/i;
const CHOSEN = 'It seems to happen only when a setting asks for it. Make sure that verification stays the default.';

/** Whether a condition around the node, or the name of its function, shows that somebody asks for this. */
function isOptIn(node: Node): boolean {
  const conditions = [...ancestorsOf(node)].map(
    (ancestor) => childOf(ancestor, 'subject') ?? childOf(ancestor, 'condition'),
  );
  const texts = conditions.map((condition) => condition?.text.slice(0, 300) ?? '');
  return (
    texts.some((text) => OPTS_OUT.test(text)) ||
    /insecure|unverified|(no|without|add)_?verify/i.test(enclosingFunctionName(node))
  );
}

function isForDevelopment(node: Node): boolean {
  return [...ancestorsOf(node)].some((ancestor) => {
    const branch = childOf(ancestor, 'consequence');
    return (
      branch && contains(branch, node) && IN_DEVELOPMENT.test(childOf(ancestor, 'condition')?.text.slice(0, 300) ?? '')
    );
  });
}

/** The match is code, or starts with a quoted key that is all of its string. */
function isSwitch(leaf: Node): boolean {
  if (isCode(leaf)) return true;
  const literal = isComment(leaf) ? undefined : closest(leaf, isString);
  return /^.\w+.$/.test(literal?.text ?? '');
}

export const tlsVerificationOff: TreeRule = {
  ...fromPacks('tls-verification-off'),
  severity: 'major',
  title: 'TLS certificate verification is switched off',
  rationale: 'The connection accepts any certificate, so anyone on the network path can pose as the server.',
  advice: 'Leave verification on. For a private or self-signed certificate, add its authority to the trusted ones.',
  relaxedInTests: true,
  reach: 2,
  check({ leaf, match }) {
    if (!isSwitch(leaf)) return undefined;
    const doubt = isOptIn(leaf) || isForDevelopment(leaf) ? CHOSEN : undefined;
    // Formatters change `FALSE` to `false`, and `=>` to a colon.
    return { lines: linesOf(match), code: match.text.toLowerCase().replace(/\W/g, ''), doubt };
  },
};
