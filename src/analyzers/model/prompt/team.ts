import { firstBytes, paragraphs } from '../../../core/text.js';
import { languageRule, section } from '../../../llm/prompt-text.js';
import type { ModelSession } from '../../../llm/session.js';
import type { Brief } from '../brief.js';
import { type PolicyFile, teamSettingsFor } from '../guidelines.js';

const POLICY_BYTES = 8192;

const RUBRIC_RULE =
  'Answer each under the key `rubrics`, a list of id, reason, quote and pass. ' +
  'Set pass to false only when this change goes against what the question is there to ' +
  'ensure, and then quote the line of the diff that shows it. One that does not apply passes.';

/** The team's own instructions for these paths, from the config and the base branch. The most stable come first. */
export async function teamInstructions(session: ModelSession, brief: Brief, paths: readonly string[]) {
  const { config } = session;
  const { pathInstructions, rubrics, policyFiles } = teamSettingsFor(paths, config, brief.policy);
  const policies = await fitPolicies(session, policyFiles);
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
    text: paragraphs(...policies.map(renderPolicy), own),
    rubricIds: rubrics.map((rubric) => rubric.id),
    notes: policies
      .filter((policy) => policy.isCut)
      .map(({ path }) => `${path} was cut: the model is given at most 8 KB of policy files in all.`),
  };
}

function renderPolicy({ path, scope, text, isCut }: PolicyFile & { isCut: boolean }): string {
  const heading = `The team's policy${scope && ` for files under ${scope} only`}, from ${path}`;
  return section(heading, isCut ? [text, '[The rest of this file was cut.]'] : [text]);
}

/** Shares the space evenly, so that one long file cannot crowd out the short ones. */
async function fitPolicies(session: ModelSession, files: readonly PolicyFile[]) {
  // CLAUDE.md is often a copy of AGENTS.md.
  const distinct = files.filter(
    (file) => file === files.find(({ text, scope }) => text === file.text && file.scope.startsWith(scope)),
  );
  const policies = await Promise.all(
    distinct.map(async (file) => ({
      ...file,
      text: await session.clip(file.text, 2 * POLICY_BYTES),
      isCut: false,
    })),
  );
  let left = POLICY_BYTES;
  const shortestFirst = policies.toSorted((a, b) => Buffer.byteLength(a.text) - Buffer.byteLength(b.text));
  for (const [index, policy] of shortestFirst.entries()) {
    const kept = firstBytes(policy.text, Math.floor(left / (policies.length - index)));
    policy.isCut = kept !== policy.text;
    policy.text = kept;
    left -= Buffer.byteLength(kept);
  }
  return policies;
}
