import { examplesIn, type RuleDoc } from './rule.js';

export const invalidConfig: RuleDoc = {
  id: 'invalid-config',
  severity: 'major',
  title: 'This change makes the ai-review config invalid',
  rationale: 'Reviews read the config from the base branch, so once this is merged every other review fails.',
  advice: 'Run `ai-review config` to check the file, and correct it.',
  languages: ['.ai-review.yml'],
  examples: {
    fires: [
      ...examplesIn('.ai-review.yml', 'minSeverty: major'),
      { path: '.ai-review.yml', before: 'rules:\n  no-eval: minor', code: 'rules:\n  no-eval: sometimes' },
    ],
    silent: examplesIn('.ai-review.yml', 'min_severity: Major', '# Nothing is set yet.'),
  },
};
