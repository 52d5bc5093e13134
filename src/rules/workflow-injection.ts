import { anyOf, locate } from './matches.js';
import { examplesIn, type TextRule } from './rule.js';

const EXPRESSION = /\$\{\{(?:[^}$]|\}(?!\})){0,500}\}\}/g;

/** Free text that whoever opens an issue, a pull request or a comment can choose. */
const EVENT_TEXT = anyOf(
  [
    /github\.head_ref\b/,
    /github\.event\.(issue|pull_request|discussion|comment|review|review_comment)\.(title|body)\b/,
    /github\.event\.pull_request\.head\.(ref|label|repo\.(default_branch|description|homepage))\b/,
    /github\.event\.(workflow_run\.)?(head_commit|commits\S{1,8})\.(message|(author|committer)\.(name|email))\b/,
    /github\.event\.workflow_run\.(head_branch|display_title|pull_requests\S{1,8}\.head\.ref)\b/,
    /github\.event\.pages\S{1,8}\.(page_name|title)\b/,
    /toJSON\(\s*github(\.event(\.(issue|pull_request|comment|head_commit|commits))?)?\s*\)/,
  ],
  'i',
);
/** Uses that yield only true or false, whatever the text. */
const TESTS =
  /\b(contains|startsWith|endsWith)\([^()]*\)|[\w.]{1,100}\s*[=!]=\s*[\w.]*|[=!]=\s*[\w.]+|[\w.]{1,100}\s*&&/gi;
const KEY = /^([\s-]*)["']?([\w-]+)["']?:(\s|$)/;

/** For each line, whether it belongs to the value of a `run:` or of github-script's `script:`. */
function scriptLines(text: string): boolean[] {
  let scriptIndent: number | undefined;
  let variablesIndent: number | undefined;
  return text.split('\n').map((line) => {
    const indent = line.search(/\S/);
    if (scriptIndent !== undefined && (indent < 0 || indent > scriptIndent)) return true;
    scriptIndent = undefined;
    const [, lead, key] = KEY.exec(line) ?? [];
    if (lead === undefined || (variablesIndent !== undefined && lead.length > variablesIndent)) return false;
    variablesIndent = key === 'env' || key === 'outputs' ? lead.length : undefined;
    if (key === 'run' || key === 'script') scriptIndent = lead.length;
    return scriptIndent !== undefined;
  });
}

export const workflowInjection: TextRule = {
  id: 'workflow-injection',
  severity: 'major',
  title: "Event text is pasted into a workflow's script",
  rationale:
    "The expression is expanded before the script runs, so a crafted title or branch name runs as code with the job's token and secrets.",
  advice: 'Pass the value through `env:` and use it as a quoted variable, such as `"$TITLE"`.',
  languages: ['GitHub workflows and actions'],
  appliesTo: (path) => /(^|\/)(\.github\/workflows\/[^/]+|action)\.ya?ml$/.test(path),
  find(text) {
    const isScript = scriptLines(text);
    return [...locate(text, EXPRESSION)]
      .filter((match) => isScript[match.line - 1])
      .filter((match) => EVENT_TEXT.test(match.text.replace(/\['([\w-]+)'\]/g, '.$1').replace(TESTS, '')))
      .map((match) => ({ lines: [match.line], code: match.text }));
  },
  examples: {
    fires: examplesIn(
      '.github/workflows/triage.yml',
      'steps:\n  - run: echo "${{ github.event.issue.title }}"',
      'steps:\n  - name: Push\n    run: |\n      git fetch\n\n      git push origin ${{ github.head_ref || github.ref_name }}',
    ),
    silent: examplesIn(
      '.github/workflows/triage.yml',
      'steps:\n  - run: echo "$TITLE"\n    env:\n      TITLE: ${{ github.event.issue.title }}',
      'steps:\n  - run: gh pr view ${{ github.event.pull_request.number }}',
      "steps:\n  - run: echo ${{ contains(github.event.pull_request.title, 'WIP') }}",
    ),
  },
};
