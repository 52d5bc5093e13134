// The change that releases are recorded on. Recordings depend on these texts, so add to them and change none.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../support/repository.js';
import { answer } from '../support/scenario.js';

/** For each source, a problem that stays open, one that is fixed and one that is dismissed. */
export const PROBLEMS = [
  ['rule', 'open', 'eval(order.formula)', 'Number(order.formula)'],
  ['rule', 'fixed', 'eval(order.coupon)', 'JSON.parse(order.coupon)'],
  ['rule', 'dismissed', 'eval(order.script)', 'String(order.script)'],
  ['model', 'open', 'order.total / order.items.length', 'order.meanPrice', 'An order without items gives NaN'],
  ['model', 'fixed', 'order.customer.address.city', 'order.town', 'A guest has no address, so this throws'],
  ['model', 'dismissed', 'order.refunds[0].amount', 'order.repaid', 'An order without refunds throws'],
  ['sarif', 'open', 'order.weight == 0', 'order.isWeightless', 'The weight is compared loosely'],
  ['sarif', 'fixed', 'order.status == 1', 'order.isPaid', 'The status is compared loosely'],
  ['sarif', 'dismissed', 'order.channel == 2', 'order.isByPhone', 'The channel is compared loosely'],
].map(([source, status, bad, good, title]) => ({
  source,
  status,
  bad,
  good,
  title,
  path: `src/${source}-${status}.js`,
}));

/** The files of all the problems, with those mended that `isMended` picks. */
export const filesWith = (isMended: (problem: (typeof PROBLEMS)[number]) => boolean) =>
  Object.fromEntries(
    PROBLEMS.map((problem) => [
      problem.path,
      `export function read(order) {\n  return ${isMended(problem) ? problem.good : problem.bad};\n}\n`,
    ]),
  );

export const isFixed = ({ status }) => status === 'fixed';

/** A model that reports each of its problems whose code is added in what it is shown. */
export function shopModel({ prompt }) {
  const added = prompt.split('\n').filter((line) => /^[\s\d]*\+/.test(line));
  const seen = PROBLEMS.filter(({ source, bad }) => source === 'model' && added.some((line) => line.includes(bad)));
  return answer(
    seen.map(({ path, bad, good, title }) => ({
      path,
      line: 2,
      severity: 'major',
      category: 'bug',
      title,
      body: `Reading \`${bad}\` is not safe for every order. Use \`${good}\`.`,
      quote: `return ${bad};`,
      failure: `A new customer opens the order page. ${title}, and the page shows an error.`,
      fix: `  return ${good};`,
    })),
  );
}

/** The path of a linter's SARIF log about these files. */
export function lint(files: Record<string, string>) {
  const results = PROBLEMS.filter(({ source, path, bad }) => source === 'sarif' && files[path].includes(bad)).map(
    ({ path, title }) => ({
      ruleId: 'loose',
      message: { text: title },
      locations: [{ physicalLocation: { artifactLocation: { uri: path }, region: { startLine: 2 } } }],
    }),
  );
  const path = join(temporaryFolder(), 'lint.sarif');
  writeFileSync(path, JSON.stringify({ version: '2.1.0', runs: [{ tool: { driver: { name: 'lint' } }, results }] }));
  return path;
}

/** The arguments of a command-line review of the pull request's head. */
export const localReview = (modelUrl: string) => [
  ...'review --base main --head feature --format json --provider openai-compatible --model any'.split(' '),
  ...['--base-url', modelUrl, '--sarif', lint(filesWith(isFixed))],
];
