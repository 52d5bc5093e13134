// The promises about findings, over random histories of one pull request. The histories in apps/action add a host.
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { answer } from '../support/scenario.js';
import { adding, openPushes, scannerLog } from './pushes.js';

const PROBLEMS = [
  { source: 'model', bad: 'const mean = total / items.length;', title: 'Dividing by an empty list gives NaN' },
  { source: 'model', bad: 'const owner = accounts[userId].owner;', title: 'An unknown userId crashes the lookup' },
  { source: 'rule', bad: 'const parsed = eval(request.body);' },
  { source: 'rule', bad: 'db.query("SELECT * FROM users WHERE id = " + id);' },
  { source: 'sarif', bad: 'const session = riskyCall(request.cookies);' },
];
const EXEMPT_PATHS = ['vendor/part-N.js', 'src/part-N.min.js', 'node_modules/part-N.js', 'legacy/part-N.js'];
const ACTS = 'edit move rename exempt header delete fix relapse dismiss reply outage crash silence kill'.split(' ');
const step = fc.record({ act: fc.constantFrom(...ACTS), problem: fc.nat(PROBLEMS.length - 1), amount: fc.nat(3) });

async function play(steps) {
  const files = [0, 1, 2].map((index) => ({ path: `src/part-${index}.js`, header: '', padding: 0, edits: 0 }));
  const problems = PROBLEMS.map((problem, index) => ({ ...problem, file: files[index % 3], isPresent: true }));
  const isLive = (problem) => problem.isPresent && !problem.file.isDeleted;
  const linesOf = (file) => [
    file.header,
    ...Array.from({ length: file.padding }, (_, index) => `const padding${index} = ${index};`),
    ...problems.flatMap((problem, index) =>
      problem.file === file
        ? [`function part${index}() {`, problem.isPresent ? problem.bad : `mended(${index});`, '}']
        : [],
    ),
    `export const edits = ${file.edits};`,
  ];
  const lineOf = ({ file, bad }) => linesOf(file).indexOf(bad) + 1;

  let act = 'edit';
  const pushes = await openPushes({
    config: { skip: ['legacy/'], autoApprove: { enabled: true } },
    script({ prompt }) {
      if (act === 'outage') return { status: 401, body: { error: { message: 'Down for the test' } } };
      const seen = problems.filter((each) => each.source === 'model' && isLive(each) && prompt.includes(each.bad));
      const swayed = seen.map(({ id, file, bad }) => ({
        id,
        reason: 'The author says so.',
        path: file.path,
        quote: bad,
      }));
      if (act === 'reply' || act === 'silence') return answer([], { resolved: act === 'reply' ? swayed : [] });
      return answer(
        seen.map((problem) => ({
          path: problem.file.path,
          line: lineOf(problem),
          severity: 'major',
          title: problem.title,
          quote: problem.bad,
          failure: `A new customer opens the page. ${problem.title}, so the request ends in an error.`,
        })),
      );
    },
  });
  function review(options = {}) {
    const contents = files
      .filter((file) => !file.isDeleted)
      .map((file) => [file.path, `${linesOf(file).join('\n')}\n`]);
    const flagged = problems.filter((each) => each.source === 'sarif' && isLive(each) && act !== 'crash');
    const log = scannerLog(
      flagged.map((each) => [each.file.path, lineOf(each)]),
      { crashed: act === 'crash' },
    );
    return pushes.review(adding(Object.fromEntries(contents)), { sarif: [log], ...options });
  }

  async function settle() {
    const report = await review();
    for (const problem of problems) {
      problem.id ??= report.findings.find(
        ({ path, line }) => path === problem.file.path && line === lineOf(problem),
      ).id;
      const { status, closedBecause } = report.findings.find(({ id }) => id === problem.id);
      // A status changes only with a recorded reason, and a true one.
      expect(closedBecause === undefined).toBe(status === 'open');
      expect(status === 'dismissed').toBe(problem.isDismissed === true);
      if (status === 'fixed' && problem.status === 'open') expect(isLive(problem)).toBe(false);
      // A live blocker that nobody dismissed is never green. One that returns unseen at least leaves a trace.
      const file = report.files.find(({ path }) => path === problem.file.path);
      const returnedUnseen = problem.status === 'fixed' && (file?.status === 'skipped' || file?.uncovered);
      if (isLive(problem) && !problem.isDismissed && !returnedUnseen) expect(status).toBe('open');
      if (
        !isLive(problem) &&
        !problem.isDismissed &&
        report.files.every((each) => each.status === 'reviewed' && !each.uncovered)
      ) {
        expect(status).toBe('fixed');
      }
      problem.status = status;
    }
    expect(report.findings).toHaveLength(problems.length);
    expect(report.decision === 'REQUEST_CHANGES').toBe(problems.some(({ status }) => status === 'open'));

    // Running twice equals running once.
    const state = structuredClone(pushes.history.state);
    const again = await review();
    expect(again.findings).toEqual(report.findings);
    expect([again.decision, again.coverage, again.files]).toEqual([report.decision, report.coverage, report.files]);
    expect(pushes.history.state.findings.toSorted(byId)).toEqual(state.findings.toSorted(byId));
    if (act !== 'outage') expect(again.usage.calls).toBe(0);
  }

  try {
    await settle();
    for (const [index, next] of steps.entries()) {
      const problem = problems[next.problem];
      const { file } = problem;
      act = next.act;
      file.edits++;
      if (act === 'move') file.padding += 1 + next.amount * 10;
      if (act === 'rename') file.path = `src/renamed-${index}.js`;
      if (act === 'exempt') file.path = EXEMPT_PATHS[next.amount].replace('N', index);
      if (act === 'header') file.header = file.header ? '' : '// @generated';
      if (act === 'delete') file.isDeleted = !file.isDeleted;
      if (act === 'fix' || act === 'relapse') problem.isPresent = act === 'relapse';
      if (['outage', 'crash', 'silence', 'kill'].includes(act) && next.amount > 1)
        problem.isPresent = !problem.isPresent;
      if (act === 'reply') pushes.history.replies.set(problem.id, ['author: that cannot happen']);
      if (act === 'dismiss' && problem.status === 'open') {
        problem.isDismissed = true;
        pushes.dismiss(problem.id);
      }
      if (act === 'kill') await review({ isKilled: true });
      await settle();
    }
  } finally {
    await pushes.close();
  }
}

const byId = (a, b) => a.id.localeCompare(b.id);

test('a live blocker is never green, a status changes only with a reason, and twice equals once', async () => {
  const numRuns = Number(process.env.HISTORIES ?? 15);
  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 12, size: 'max' }), play), {
    seed: 20_261_227,
    numRuns,
  });
}, 1_800_000);
