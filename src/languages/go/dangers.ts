import { scriptAmong } from '../commands.js';
import { isString } from '../nodes.js';
import type { Dangers } from '../pack.js';
import { HAS_SQL, SQL_CANDIDATES } from '../patterns.js';

export const dangers: Dangers = {
  'sql-concat': {
    candidates: SQL_CANDIDATES,
    requires: HAS_SQL,
    // A context or a destination comes first.
    inputs: ({ call }) => [
      call?.args.find((each) => !/ctx|context|^&/i.test(each.text.slice(0, 12)) || isString(each)),
    ],
  },
  'shell-injection': {
    candidates: /\bCommand(Context)?\(/g,
    requires: /exec/,
    inputs: ({ call, callee, file }) =>
      call && /^exec\.Command(Context)?$/.test(callee) ? scriptAmong(call.args, file) : [],
  },
  'tls-verification-off': {
    candidates: /\bInsecureSkipVerify\s*[:=]\s*true\b/g,
    isSafe: ({ file, match: { index } }) =>
      /Verify(PeerCertificate|Connection)\b/.test(file.text.slice(Math.max(0, index - 1000), index + 1000)),
  },
  'focused-test': {
    candidates: /(?<![\w.]|func )F(It|Describe|DescribeTable|Context|When|Entry)\("/g,
    requires: /ginkgo|FDescribe|FIt/,
  },
  'no-inner-html': { candidates: /(?<=template\.)HTML\(/g, calls: /(^|\.)template\.HTML$/ },
  'empty-catch': { candidates: /\berr != nil \{\s*\}(?! else)/g },
  'debug-output': { candidates: /(?<![\w.])(fmt\.Print(f|ln)?|print(ln)?|spew\.Dump)\(/g },
};
