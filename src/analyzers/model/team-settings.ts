import { type Guideline, governs } from '../../config/guidelines.js';
import { ruleSettings } from '../../config/rule-settings.js';
import type { Config } from '../../config/schema.js';
import { CATEGORIES } from '../../core/answer.js';
import { globMatcher } from '../../core/globs.js';
import { digest } from '../../core/text.js';
import { REVIEWER_BRIEF } from './prompt/reviewer.js';

/** What the team has said that bears on any of these paths. */
export function teamSettingsFor(paths: readonly string[], config: Config, guidelines: readonly Guideline[]) {
  const applies = (entry: { paths?: string[] }) => !entry.paths || paths.some(globMatcher(entry.paths));
  return {
    pathInstructions: config.pathInstructions.filter(applies),
    rubrics: config.rubrics.filter(applies),
    policyFiles: guidelines.filter((guideline) => paths.some(governs(guideline))),
  };
}

/** The team's own words on how to review this file. */
export function teamTextFor(
  path: string,
  config: Config,
  guidelines: readonly Guideline[],
  guidance: readonly string[],
): string {
  const { pathInstructions, policyFiles } = teamSettingsFor([path], config, guidelines);
  const texts = [...pathInstructions.map((entry) => entry.instructions), ...policyFiles.map((file) => file.text)];
  return [config.instructions, ...texts, ...guidance].join('\n');
}

/** Changes whenever a setting that shapes this file's review does, so that the file is read again. */
export function settingsDigest(
  path: string,
  config: Config,
  guidelines: readonly Guideline[],
  model = config.model,
): string {
  const { provider, language, instructions, suggestions, review } = config;
  const settingOf = ruleSettings(config);
  return digest([
    [REVIEWER_BRIEF, provider, model, language, instructions, suggestions],
    [
      review.mode,
      review.verify,
      review.linkedIssues,
      review.mode !== 'diff' && config.context,
      review.mode === 'deep' && config.deep,
    ],
    teamSettingsFor([path], config, guidelines),
    // The policy step has been applied to what is cached.
    [...CATEGORIES, 'rubric'].map((category) => settingOf(category, path)),
    ...(review.effort ? [review.effort] : []),
  ]);
}
