import type { Node } from 'web-tree-sitter';
import { itemsOf, scriptAmong, wordsOf } from '../commands.js';
import { anyOf } from '../matches.js';
import { closest, field, is, isFunction } from '../nodes.js';
import type { Dangers } from '../pack.js';
import { EMPTY_CATCH, HAS_SQL, SQL_CANDIDATES } from '../patterns.js';
import { interpreters } from './interpreters.js';

const READS_PRIMITIVE = /^(read(Boolean|Byte|Char|Short|Int|Long|Float|Double|UTF|Fully)?|available|close)$/;

/** A stream that stays in its function and gives only numbers and strings makes no objects. */
function readsOnlyPrimitives(leaf: Node): boolean {
  const variable = closest(leaf, (node) => is(node, 'declaration'));
  const name = field(variable, 'name');
  const uses = closest(leaf, isFunction)
    ?.descendantsOfType('identifier')
    .filter((node) => node.text === name?.text && !node.equals(name));
  return uses?.length ? uses.every((use) => READS_PRIMITIVE.test(field(use.parent, 'name')?.text ?? '')) : false;
}

export const dangers: Dangers = {
  'no-eval': interpreters,
  'sql-concat': { candidates: SQL_CANDIDATES, requires: HAS_SQL },
  'shell-injection': {
    candidates: /\b(exec|ProcessBuilder|command)\s*\(/g,
    requires: /exec|ProcessBuilder|"-l?c"/,
    inputs({ call, callee, file }) {
      const isRuntime = call?.name === 'exec' && /^(runtime|rt)$|getRuntime\(\)$/.test(call.receiver?.text ?? '');
      if (!call || (!isRuntime && !/^ProcessBuilder$|\.command$/.test(callee))) return [];
      // Runtime.exec starts no shell, but splits a single string into arguments.
      const [first] = call.args;
      return isRuntime && first && !itemsOf(first, file) ? [first] : scriptAmong(wordsOf(call.args, file), file);
    },
  },
  'tls-verification-off': {
    candidates: anyOf([
      /\b(NoopHostnameVerifier|TrustAllStrategy|InsecureTrustManagerFactory)(\.INSTANCE|\(\))\s*[,)]/,
      /\bALLOW_ALL_HOSTNAME_VERIFIER\s*[,)]/,
      /\b((set(Default|SSL)?H|h)ostnameVerifier\(|loadTrustMaterial\((null,)?)\s*\([\w\s,[\]]{1,80}\)\s*->\s*true\b/,
      /\bverify\([^(){}]{0,80}\bSSLSession \w+\)\s*\{\s*return true;/,
      /\bcheckServerTrusted\([^(){}]{0,200}\)[\w\s.,]{0,80}\{\s*(\/\/.*\n\s*){0,4}\}/,
    ]),
  },
  'unsafe-deserialization': {
    candidates: /(?<=new )(ObjectInputStream|XMLDecoder)\s*\(/g,
    calls: /^(ObjectInputStream|XMLDecoder)$/,
    isSafe: ({ leaf, file }) => file.text.includes('ObjectInputFilter') || readsOnlyPrimitives(leaf),
    isDeliberate: () => true,
  },
  'empty-catch': { candidates: EMPTY_CATCH },
  'debug-output': { candidates: /\b(System\.(out|err)\.print(f|ln)?\s*\(|printStackTrace\(\))/g },
};
