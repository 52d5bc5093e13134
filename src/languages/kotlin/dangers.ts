import { itemsOf, scriptAmong, wordsOf } from '../commands.js';
import { interpreters } from '../java/interpreters.js';
import { anyOf } from '../matches.js';
import { closest, statementOf } from '../nodes.js';
import type { Dangers } from '../pack.js';
import { EMPTY_CATCH, HAS_SQL, SQL_CANDIDATES } from '../patterns.js';
import { removing } from '../remedies.js';
import type { Call } from '../syntax.js';

/** Android's helpers take a table or an address first, and a condition later. */
const TAKES_CONDITION = /(db|database|resolver)(\(\))?[?!]*$/i;

function sqlOf({ name, receiver, args, keywords }: Call) {
  const isHelper = TAKES_CONDITION.test(receiver?.text.slice(-40) ?? '');
  if (isHelper && name === 'delete') return args[1];
  if (isHelper && /^(query|update)$/.test(name) && args.length >= 4) return args[2];
  return keywords.get('sql') ?? args[0];
}

export const dangers: Dangers = {
  'no-eval': interpreters,
  'sql-concat': {
    needsOutsideValue: true,
    candidates: anyOf(
      [
        SQL_CANDIDATES,
        /\b(compileStatement|SimpleSQLiteQuery|queryOf|sql|delete|update|createStatement)\(|"""\s*\|\s*(select|insert|update|delete)\s/,
      ],
      'gi',
    ),
    requires: anyOf([HAS_SQL, /"""\s*\||sqlite|contentResolver|\b(db|database)\.(query|update|delete)\(/], 'i'),
    calls: /\.(query|update|delete)$/,
    inputs: ({ call }) => [call && sqlOf(call)],
    // The compiler allows only constants in an annotation, such as Room's `@Query`, and in a `const val`.
    isSafe: ({ leaf }) =>
      closest(leaf, ({ type }) => type === 'annotation') !== undefined ||
      /^(\w+ )?const val /.test(statementOf(leaf).text.slice(0, 30)),
    isRoutine: ({ call }) => /^(rawQuery|execSQL)$/.test(call?.name ?? ''),
  },
  'shell-injection': {
    needsOutsideValue: true,
    candidates: /\b(exec|ProcessBuilder|command|commandLine)\s*\(/g,
    requires: /Runtime|runtime|ProcessBuilder|"-l?c"/,
    inputs({ call, file }) {
      if (!call) return [];
      if (call.name !== 'exec') return scriptAmong(wordsOf(call.args, file), file);
      const [first] = call.args;
      if (!first || !/^(runtime|rt|r)$|getRuntime\(\)$/.test(call.receiver?.text ?? '')) return [];
      // Runtime.exec starts no shell, but splits a single string into arguments.
      const words = itemsOf(first, file);
      return words ? scriptAmong(words, file) : [first];
    },
  },
  'tls-verification-off': {
    candidates: anyOf([
      /\b(NoopHostnameVerifier|TrustAllStrategy|InsecureTrustManagerFactory)(\.INSTANCE|\(\))/,
      /(?<=[(=]\s?[\w.]{0,80})\bALLOW_ALL_HOSTNAME_VERIFIER\b/,
      /\b(\w{0,12}[hH]ostnameVerifier|loadTrustMaterial(\(null\))?|TrustStrategy)\s*\(?\s*\{[\w\s,:?<>]{1,100}->\s*true\s*\}/,
      /\bverify\([^(){}]{0,80}\bSSLSession\??\s*\)(\s*:\s*Boolean)?\s*(=\s*true\b|\{\s*return true\s*\})/,
      /\bcheckServerTrusted\([^(){}]{0,200}\)\s*(=\s*Unit\b|\{\s*(\/\/.*\n\s*){0,4}\})/,
      /(?<=\bonReceivedSslError\([^(){}]{0,200}\)\s{0,9}\{\s{0,40}\w{1,30}[?!]{0,2}\.)proceed\(\)/,
    ]),
  },
  'unsafe-deserialization': {
    candidates: /\b(ObjectInputStream|XMLDecoder)\s*\(/g,
    inputs: ({ call }) => [call?.args[0]],
    isSafe: ({ file }) => /ObjectInputFilter/i.test(file.text) || !/\bread(Object|Unshared)\b/.test(file.text),
    isDeliberate: () => true,
  },
  'focused-test': {
    // Kotest runs only the tests whose names start with `f:`.
    candidates: /"f:(?=[^"\n]{1,200}"(\)|\.config\([^\n]{0,200}\))?\s*(should\s*)?\{)/g,
    requires: /\bkotest\b|\b(String|Fun|Should|Describe|Behavior|Free|Word|Feature|Expect)Spec\b/,
    fix: removing(/f:\s*/),
  },
  'empty-catch': {
    candidates: EMPTY_CATCH,
    // An error named `_` is said to be of no interest.
    isSafe: ({ match }) => /\(\s*(_|ignored?\w*|expected)\s*:/.test(match.text),
  },
  'debug-output': {
    candidates: /(?<![\w.]|fun )print(ln)?\(|\bSystem\.(out|err)\.print(f|ln)?\(|\bprintStackTrace\(\)/g,
    // A program with a `main` prints by design, and so does a file that declares its own `print`.
    isSafe: ({ file }) => /\bfun (main|print(ln)?)\(/.test(file.text),
  },
};
