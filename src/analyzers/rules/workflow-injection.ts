import { anyOf, type Located, locate, textBefore } from '../../languages/matches.js';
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
/** How far above an expression its step may start. */
const MAX_STEP = 8000;
const VARIABLE = /^\$\{\{\s*env\.(\w+)\s*\}\}$/;
const KEY = /^([\s-]*)["']?([\w-]+)["']?:(\s|$)/;

/** For each line, whether it belongs to the value of a `run:` or of github-script's `script:`. */
function scriptLines(text: string): boolean[] {
  let scriptIndent: number | undefined;
  let variablesIndent: number | undefined;
  let jobIndent: number | undefined;
  let previousKey: string | undefined;
  return text.split('\n').map((line) => {
    const indent = line.search(/\S/);
    if (scriptIndent !== undefined && (indent < 0 || indent > scriptIndent)) return true;
    scriptIndent = undefined;
    const [, lead, key] = KEY.exec(line) ?? [];
    if (lead === undefined || (variablesIndent !== undefined && lead.length > variablesIndent)) return false;
    variablesIndent = key === 'env' || key === 'outputs' ? lead.length : undefined;
    if (previousKey === 'jobs') jobIndent = lead.length;
    previousKey = key;
    // A job may be named `run` too.
    if ((key === 'run' || key === 'script') && lead.length !== jobIndent) scriptIndent = lead.length;
    return scriptIndent !== undefined;
  });
}

/** In github-script, `toJSON` gives a complete JavaScript literal, unless it stands inside another one. */
function isScriptLiteral(text: string, match: Located): boolean {
  if (!/^\$\{\{\s*toJSON\([^()]*\)\s*\}\}$/i.test(match.text)) return false;
  const above = text.slice(Math.max(0, match.index - MAX_STEP), match.index);
  const key = [...above.matchAll(/^[ \t-]*(run|script):/gm)].at(-1);
  if (key?.[1] !== 'script') return false;
  const action = [...above.slice(0, key.index).matchAll(/^[ \t-]*uses: (.*)/gm)].at(-1)?.[1];
  const isInTemplate = above.slice(key.index).split('`').length % 2 === 0;
  const isInQuotes = /["']/.test(textBefore(text, match).replace(/"[^"]*"|'[^']*'/g, ''));
  // A hunk may not show the step's action, and other actions hand their `script` to a shell.
  return (
    (action?.includes('github-script') ?? /\b(const|let|var) /.test(above.slice(key.index))) &&
    !isInTemplate &&
    !isInQuotes
  );
}

function yieldsEventText(expression: string): boolean {
  return EVENT_TEXT.test(expression.replace(/\['([\w-]+)'\]/g, '.$1').replace(TESTS, ''));
}

/** The variables that are set to event text. `${{ env.NAME }}` pastes it in just the same. */
function carriersIn(text: string): Set<string | undefined> {
  const settings = [...text.matchAll(/^ {1,40}(\w+): +["']?(\$\{\{.{0,500})/gm)];
  return new Set(settings.filter(([, , value = '']) => yieldsEventText(value)).map(([, name]) => name));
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
    const carriers = carriersIn(text);
    return [...locate(text, EXPRESSION)]
      .filter((match) => isScript[match.line - 1] && !isScriptLiteral(text, match))
      .filter((match) => yieldsEventText(match.text) || carriers.has(VARIABLE.exec(match.text)?.[1]))
      .map((match) => ({ lines: [match.line], code: match.text }));
  },
  examples: {
    fires: examplesIn(
      '.github/workflows/triage.yml',
      'steps:\n  - run: echo "${{ github.event.issue.title }}"',
      'env:\n  TITLE: ${{ github.event.issue.title }}\nsteps:\n  - run: echo "${{ env.TITLE }}"',
      'steps:\n  - name: Push\n    run: |\n      git fetch\n\n      git push origin ${{ github.head_ref || github.ref_name }}',
      'steps:\n  - uses: actions/github-script@v7\n    with:\n      script: |\n        const title = `${{ toJSON(github.event.issue.title) }}`;',
      'steps:\n  - uses: appleboy/ssh-action@v1\n    with:\n      script: |\n        echo ${{ toJSON(github.event.issue.title) }}',
      'steps:\n  - run: echo ${{ toJSON(github.event.issue.title) }}',
    ),
    silent: examplesIn(
      '.github/workflows/triage.yml',
      'steps:\n  - run: echo "$TITLE"\n    env:\n      TITLE: ${{ github.event.issue.title }}',
      'jobs:\n  run:\n    steps:\n      - with:\n          ref: ${{ github.head_ref }}',
      'steps:\n  - uses: actions/github-script@v7\n    with:\n      script: |\n        const title = ${{ toJSON(github.event.issue.title) }};',
      'steps:\n  - run: gh pr view ${{ github.event.pull_request.number }}',
      "steps:\n  - run: echo ${{ contains(github.event.pull_request.title, 'WIP') }}",
    ),
  },
};
