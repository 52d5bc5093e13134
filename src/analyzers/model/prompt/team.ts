import { paragraphs } from '../../../core/text.js';
import { languageRule, section } from '../../../llm/prompt-text.js';
import type { ModelSession } from '../../../llm/session.js';
import type { Brief } from '../brief.js';
import { teamSettingsFor } from '../team-settings.js';
import { renderGuidelines } from './guidelines.js';

const RUBRIC_RULE =
  'Answer each under the key `rubrics`, a list of id, reason, quote and pass. ' +
  'Set pass to false only when this change goes against what the question is there to ' +
  'ensure, and then quote the line of the diff that shows it. One that does not apply passes.';

/** The team's own instructions for these paths, from the config and the base branch. */
export async function teamInstructions(session: ModelSession, brief: Brief, paths: readonly string[]) {
  const { config } = session;
  const { pathInstructions, rubrics, policyFiles } = teamSettingsFor(paths, config, brief.guidelines);
  const guidelines = await renderGuidelines(session, policyFiles);
  const own = paragraphs(
    languageRule(config.language),
    section("The team's instructions", [config.instructions.trim()].filter(Boolean)),
    section(
      'Instructions for some paths',
      pathInstructions.map((entry) => `- ${entry.paths.join(', ')}: ${entry.instructions}`),
    ),
    section(
      'What the team has said about earlier reviews',
      brief.guidance.map((line) => `- ${line}`),
    ),
    rubrics.length > 0 &&
      section('Rubrics', [
        RUBRIC_RULE,
        ...rubrics.map(({ id, question, paths }) => `- ${id}${paths ? ` (for ${paths.join(', ')})` : ''}: ${question}`),
      ]),
  );
  return {
    text: paragraphs(...guidelines.sections, own),
    rubricIds: rubrics.map((rubric) => rubric.id),
    notes: guidelines.notes,
  };
}
