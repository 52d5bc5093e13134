import type { Node } from 'web-tree-sitter';
import { calleeText, callTaking } from '../../languages/calls.js';
import { anyOf, linesOf, textFrom } from '../../languages/matches.js';
import {
  ancestorsOf,
  closest,
  contains,
  enclosingFunctionName,
  field,
  isCode,
  isComment,
  isString,
} from '../../languages/nodes.js';
import { examplesIn, TREE_LANGUAGES, type TreeRule } from './rule.js';

const SENDS_REQUESTS = /requests|httpx|session|client|\b(get|post|put|patch|delete|head|request|send|stream)$/i;
const OPTS_OUT =
  /insecure|verif(?!ied)|unsafe|self_?signed|ssl_?mode|trust_?all|skip|validate|unauthorized|cert_reqs|check_?host/i;
const IN_DEVELOPMENT = /^(?!\(?(!|not ))[^!]*\b((is_?)?dev(elopment)?|debug|localhost)\b|!==? ?.production/i;
const VERIFIES_ITSELF = /Verify(PeerCertificate|Connection)\b/;
const CHOSEN = 'It seems to happen only when a setting asks for it. Make sure that verification stays the default.';

/** Whether a condition around the node, or the name of its function, shows that somebody asks for this. */
function isOptIn(node: Node): boolean {
  const conditions = [...ancestorsOf(node)].map(
    (ancestor) =>
      field(ancestor, /switch_statement|_case$/.test(ancestor.type) ? 'value' : 'condition') ??
      field(ancestor, 'condition'),
  );
  const texts = conditions.map((condition) => condition?.text.slice(0, 300) ?? '');
  return (
    texts.some((text) => OPTS_OUT.test(text)) || /insecure|unverified|no_?verify/i.test(enclosingFunctionName(node))
  );
}

function isForDevelopment(node: Node): boolean {
  return [...ancestorsOf(node)].some((ancestor) => {
    const branch = field(ancestor, 'consequence');
    return (
      branch && contains(branch, node) && IN_DEVELOPMENT.test(field(ancestor, 'condition')?.text.slice(0, 300) ?? '')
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
  id: 'tls-verification-off',
  severity: 'major',
  title: 'TLS certificate verification is switched off',
  rationale: 'The connection accepts any certificate, so anyone on the network path can pose as the server.',
  advice: 'Leave verification on. For a private or self-signed certificate, add its authority to the trusted ones.',
  languages: TREE_LANGUAGES,
  relaxedInTests: true,
  reach: 2,
  candidates: {
    javascript: anyOf([
      /\b(rejectUnauthorized|strictSSL)['"]?\s*[:=]\s*false\b(?!\s*\|)/,
      /\bNODE_TLS_REJECT_UNAUTHORIZED(['"]\])?\s*[:=]\s*['"`]?0/,
      /\bcheckServerIdentity\s*:\s*\([\w\s,]{0,80}\)\s*=>\s*(undefined\b|null\b|\{\s*\})/,
    ]),
    python: anyOf([
      /\b(verify|verify_ssl|verify_certs|check_hostname)\s*=\s*False\b/,
      /\b(verify_mode|cert_reqs)\s*=\s*(ssl\.|['"])?CERT_NONE\b/,
      /\bssl=False(?<=\b(session|client)\.(get|post|put|patch|delete|request|ws_connect)\([^()]{0,300})/,
      /\b_create_unverified_context\b|\bTCPConnector\(ssl=False/,
    ]),
    go: /\bInsecureSkipVerify\s*[:=]\s*true\b/g,
    java: anyOf([
      /\b(NoopHostnameVerifier|TrustAllStrategy|InsecureTrustManagerFactory)(\.INSTANCE|\(\))\s*[,)]/,
      /\bALLOW_ALL_HOSTNAME_VERIFIER\s*[,)]/,
      /\b((set(Default|SSL)?H|h)ostnameVerifier\(|loadTrustMaterial\((null,)?)\s*\([\w\s,[\]]{1,80}\)\s*->\s*true\b/,
      /\bverify\([^(){}]{0,80}\bSSLSession \w+\)\s*\{\s*return true;/,
      /\bcheckServerTrusted\([^(){}]{0,200}\)[\w\s.,]{0,80}\{\s*(\/\/.*\n\s*){0,4}\}/,
    ]),
  },
  check(leaf, file, match) {
    if (!isSwitch(leaf)) return undefined;
    const holder = leaf.parent;
    if (holder?.type === 'property_signature') return undefined;
    if (file.language === 'python' && holder) {
      // A default or a plain variable changes no connection.
      const isVariable =
        holder.type === 'assignment' && !/^\s*[,)]/.test(textFrom(file.text, match).slice(match.text.length));
      if (isVariable || holder.type.endsWith('default_parameter')) return undefined;
      const call = callTaking(field(holder, 'value') ?? leaf);
      if (leaf.text === 'verify' && call && !SENDS_REQUESTS.test(calleeText(call))) return undefined;
    }
    // On a server the option is about its clients' certificates, which are often optional.
    if (/\brequestCert\b/.test(closest(leaf, ({ type }) => type === 'object')?.text ?? '')) return undefined;
    const nearby = file.text.slice(Math.max(0, match.index - 1000), match.index + 1000);
    if (VERIFIES_ITSELF.test(nearby)) return undefined;
    return {
      lines: linesOf(match),
      code: match.text,
      doubt: isOptIn(leaf) || isForDevelopment(leaf) ? CHOSEN : undefined,
    };
  },
  examples: {
    fires: [
      ...examplesIn(
        'src/client.js',
        'const agent = new https.Agent({ rejectUnauthorized: false });',
        'const ssl = isDev ? false : { rejectUnauthorized: false };',
        "process.env['NODE_TLS_REJECT_UNAUTHORIZED'] = '0';",
      ),
      ...examplesIn(
        'app/client.py',
        'requests.get(url, verify=False)',
        'context.verify_mode = ssl.CERT_NONE',
        'await session.get(url, ssl=False)',
      ),
      ...examplesIn('api/client.go', 'var config = &tls.Config{InsecureSkipVerify: true}'),
      ...examplesIn(
        'src/Client.java',
        'void open() { connection.setHostnameVerifier((host, session) -> true); }',
        'class Any { public boolean verify(String host, SSLSession session) { return true; } }',
      ),
    ],
    lowered: [
      ...examplesIn('src/client.js', 'if (options.insecure) {\n  agent.rejectUnauthorized = false;\n}'),
      ...examplesIn(
        'api/options.go',
        'func set(name string) {\n\tswitch name {\n\tcase "insecure":\n\t\tconfig.InsecureSkipVerify = true\n\t}\n}',
      ),
      ...examplesIn('app/client.py', 'if settings.DEBUG:\n    session.verify = False'),
      ...examplesIn('apitest/client.go', 'var config = &tls.Config{InsecureSkipVerify: true}'),
    ],
    silent: [
      ...examplesIn(
        'src/client.js',
        "const hint = 'never set rejectUnauthorized: false';",
        'https.createServer({ requestCert: true, rejectUnauthorized: false });',
      ),
      ...examplesIn('src/client.ts', 'interface Lenient { rejectUnauthorized: false }'),
      ...examplesIn('app/client.py', 'def load(path, verify=False):\n    return archive.open(path, verify=False)'),
      ...examplesIn('api/client.go', 'var config = &tls.Config{InsecureSkipVerify: true, VerifyConnection: checkPin}'),
    ],
  },
};
