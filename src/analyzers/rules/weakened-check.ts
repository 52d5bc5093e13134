import type { RuleDoc } from './rule.js';

const TEST = "test('adds tax', () => {\n  expect(total(100)).toBe(120);\n});";

export const weakenedCheck: RuleDoc = {
  id: 'weakened-check',
  severity: 'minor',
  title: 'A check is weakened',
  // A finding repeats the first line.
  rationale: `A green build now proves less than it did before this change, so a person has to approve it.

The rule reports, at most once in a file:

- a test that ran before and is now skipped or expected to fail;
- a test that loses assertions, or is removed, while the code under test stays;
- assertions that are newly wrapped in a \`try\` whose handler ignores their failure, and an expected error that such a \`try\` makes optional;
- a CI step that gains \`continue-on-error\`, \`|| true\`, \`set +e\` or \`if: false\`, and a step that ran tests and is removed;
- a test command that gains an option such as \`--deselect\`, and tests that are turned off in Gradle or CMake;
- a coverage threshold that is lowered or removed, a strictness setting that is turned off, and a linter's rule that goes
  from error to off;
- a whole file that is newly exempted from the linter or the type checker.

A test that moved, was rewritten or went with its feature is not reported. Neither is a new test that starts out
skipped, a skip of an empty test or by a subclass's new method, a test whose copy stays beside it or that asserted
only constants, a threshold that moves to another file without falling, a new file that is copied with its exemption,
three or more files that are deleted together (for a pipeline, three or more pipelines), an exclusion that comes with
the first coverage threshold, a switch that keeps its old default on a move to TypeScript 6, strictness that a
pipeline still demands, or a step such as an upload, whose failure says nothing about the change.
Where a tool's settings gain or lose more than ten lines, only a lowered number or strictness that goes from on to off is reported.

A skip under a condition is reported only when the condition asks where the tests run (the operating system, the runtime
or its version, CI or an environment variable), when it is constant, or when the reason admits a failure, flakiness or a
to-do. One that asks for a service, a capability, a library's version or a parameter of the test is not. Nor is it
reported when the change also brings in a platform, version or job, or takes another skip out of the file.

A skip that replaces a line with the same reason or arguments is only respelled, unless that line failed the test. A skip
in a helper, or in the set-up of a class that has no tests, is not reported.

A lost assertion or test is not reported when the change also edits code that the test may run, even if that edit is
the bug which it caught. The rule judges this by the names that the test and the edited files share, so a large change
can hide a loss by chance. An assertion that is commented out is reported all the same. So is a test that is left with
none, unless the change removes 50 lines of code or more.
An assertion that only becomes looser is beyond this rule.`,
  advice: 'If the check was failing, mend the cause. If this is deliberate, say why.',
  languages: ['tests in every language that has rules', 'CI pipelines', 'coverage, linter and type-checker settings'],
  examples: {
    fires: [
      { path: 'test/cart.test.js', before: TEST, code: TEST.replace('test(', 'test.skip(') },
      {
        path: '.github/workflows/ci.yml',
        before: 'steps:\n  - run: npm test',
        code: 'steps:\n  - run: npm test || true',
      },
      { path: '.coveragerc', before: '[report]\nfail_under = 90', code: '[report]\nfail_under = 60' },
    ],
    silent: [
      { path: 'test/cart.test.js', before: TEST, code: TEST.replace('toBe(120)', 'toBeCloseTo(120)') },
      { path: '.coveragerc', before: '[report]\nfail_under = 90', code: '[report]\nfail_under = 95' },
    ],
  },
};
