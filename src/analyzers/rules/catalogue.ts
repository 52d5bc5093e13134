import { posix } from 'node:path';
import { closest } from 'fastest-levenshtein';
import { UserError } from '../../core/errors.js';
import { codeBlock } from '../../core/plain-text.js';
import { RULES, SCANNING_RULES } from './registry.js';
import { type Example, languageTitles, type RuleDoc } from './rule.js';
import { secret } from './secret.js';

const EXAMPLES_ON_PAGE = 2;

const PAGE_INTRODUCTION = `# Rules

<!-- Generated from src/analyzers/rules and src/languages. Edit the rule, not this page. -->

Rules need no model and no key. They look at the lines that a change adds, and at unchanged lines nearby that it makes
dangerous. Critical and major findings block.
\`ai-review rules\` lists them, and \`ai-review rules ID\` shows one with all its examples.`;

const PAGE_LANGUAGES = `## Rules by language

The rules in this table read a file's syntax. They also read the scripts in Vue and Svelte components, the code cells
of Python notebooks, and a file without a known extension whose \`#!\` line names an interpreter, or that starts
with \`<?php\`. A file in any other language gets the rules that apply to any text, and the report lists only those as
its checks.`;

const PAGE_GUIDE = `## When a rule is less severe

- Code that was only moved or reformatted never blocks, even across files. A copy is new code, and so is moved
  code whose values are renamed or now come from a request.
- In tests, fixtures, examples, docs and build files such as \`setup.py\`, the rules about unsafe code are info.
- Where the code suggests a deliberate, safe use, the finding is one step less severe and says why.
- In PHP and Kotlin, a value in a query or command blocks only if it is made from a request, a parameter, or a
  field or global variable that other code may set. Other results of calls, such as rows that are read from a database, are minor.
- In Ruby, a value in a query, a command or \`eval\` blocks if a request's text reaches it directly or through variables,
  fields and arguments. What comes back from one of the file's own methods, a lookup or a pattern's capture is minor.
  A name that a hunk or a script does not define blocks too, and so does a parameter of a method that is not private,
  unless it keeps a constant default that is not empty, or a script passes only its own values to its top-level method.
  A key or attribute of such a parameter blocks between quotes in SQL, except an attribute named like a date, time or
  count. Other fields, attributes and results of calls are minor, even where another file fills them from a request.

A severity that you set under \`rules\` or \`overrides\` applies to every finding of that rule, moved code aside:

\`\`\`yaml
rules:
  debug-output: off
overrides:
  - paths: [migrations/]
    rules: { sql-concat: info }
\`\`\`

Rules follow values within one file. With only a diff file they see only its hunks, so a constant that is defined
outside them counts as unknown unless its name is in upper case.

Rules catch slips, and do not stop an author who means to get around them. They miss a call in disguise, such as
\`globalThis["eval"]\`, a guard that is deleted, and code in templates such as \`.erb\` and \`.html\`.

## Ignore comments

\`\`\`js
// ai-review-ignore no-eval: the formula comes from our own build
const total = eval(formula);
\`\`\`

Put the comment on the line, directly above its statement or at that statement's end. Above a YAML block such as
\`run: |\`, or a continued line of a Dockerfile, it covers the whole block. It needs a reason and the id that the finding
shows, such as \`no-eval\`, an imported \`ruff/F401\` or the model's \`bug\`. Separate several ids with commas.

The summary lists each use. On a pull request from a fork, or with \`dismissBy: non-author\`, a comment silences no blocker.

## Custom rules

\`\`\`yaml
customRules:
  - id: no-moment
    pattern: from ['"]moment['"]
    message: Use date-fns for new code
    severity: minor
    paths: [src/]
\`\`\`

The pattern is tried on each added line of any text file, comments included. It uses
[RE2 syntax](https://github.com/google/re2/wiki/Syntax): \`(?i)\` works, look-around and back-references do not.`;

function groupsOf(rule: RuleDoc): { label: string; examples: readonly Example[] }[] {
  const { fires, lowered = [], silent } = rule.examples;
  const groups = [
    // Printed, a made-up credential would be reported wherever the output is kept.
    { label: 'Reported', examples: rule === secret ? [] : fires },
    { label: 'Reported as less severe', examples: rule === secret ? [] : lowered },
    { label: 'Not reported', examples: silent },
  ];
  return groups.filter(({ examples }) => examples.length > 0);
}

/** The files of an example, with invisible characters spelt out. */
function filesOf({ path, code, before, others = {} }: Example): { caption: string; path: string; text: string }[] {
  const spell = (character: string) => `<U+${character.charCodeAt(0).toString(16).toUpperCase()}>`;
  const files = [
    ...(before === undefined ? [] : [{ caption: `${path}, before`, path, text: before }]),
    { caption: before === undefined ? path : `${path}, after`, path, text: code },
    ...Object.entries(others).map(([other, text]) => ({ caption: `${other}, unchanged`, path: other, text })),
  ];
  return files.map((file) => ({ ...file, text: file.text.trimEnd().replace(/\p{Bidi_Control}/gu, spell) }));
}

function indented(text: string, width: number): string {
  return text.replace(/^(?=.)/gm, ' '.repeat(width));
}

export function renderRuleList(): string {
  const width = Math.max(...RULES.map(({ id }) => id.length));
  const rows = RULES.map(({ id, severity, title }) => `${id.padEnd(width)}  ${severity.padEnd(8)}  ${title}`);
  return `${rows.join('\n')}\n\nCritical and major findings block. Run "ai-review rules ID" for a rule's reasons and examples.\n`;
}

export function renderRule(id: string): string {
  const [family = ''] = id.trim().toLowerCase().split('/');
  const rule = RULES.find((each) => each.id === family);
  if (!rule) {
    const nearest = closest(
      family,
      RULES.map((each) => each.id),
    );
    throw new UserError(
      `There is no rule ${JSON.stringify(id)}. Did you mean "${nearest}"? "ai-review rules" lists all.`,
    );
  }
  const examples = groupsOf(rule).flatMap(({ label, examples }) => [
    `${label}:`,
    ...examples.flatMap(filesOf).map(({ caption, text }) => `  ${caption}\n${indented(text, 4)}`),
  ]);
  const heading = `${rule.id} (${rule.severity}): ${rule.title}\nApplies to: ${rule.languages.join(', ')}`;
  return `${[heading, rule.rationale, rule.advice, ...examples].join('\n\n')}\n`;
}

function pageSection(rule: RuleDoc): string {
  const examples = groupsOf(rule).map(({ label, examples }) => {
    const files = examples.slice(0, examples[0]?.others ? 1 : EXAMPLES_ON_PAGE).flatMap(filesOf);
    const items = files.map(
      ({ caption, path, text }) => `- ${caption}\n${indented(codeBlock(text, posix.extname(path).slice(1)), 2)}`,
    );
    return `${label}:\n\n${items.join('\n')}`;
  });
  const prose = [`**${rule.title}.** ${rule.rationale}`, rule.advice, `Applies to: ${rule.languages.join(', ')}.`];
  return [`## ${rule.id}`, ...prose, `<details><summary>Examples</summary>`, ...examples, '</details>'].join('\n\n');
}

/** A row for each rule that reads syntax, and a column for each language. */
function languageTable(): string {
  const titles = languageTitles();
  const rows = SCANNING_RULES.filter((rule) => !('find' in rule)).map(({ id, languages }) => [
    `\`${id}\``,
    ...titles.map((title) => (languages.includes(title) ? '✓' : '')),
  ]);
  const lines = [['Rule', ...titles], ['---', ...titles.map(() => ':-:')], ...rows];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function renderRulesPage(): string {
  const rows = RULES.map(({ id, severity, title }) => `| [\`${id}\`](#${id}) | ${severity} | ${title} |`);
  const table = ['| Rule | Severity | Finding |', '|---|---|---|', ...rows].join('\n');
  return `${[PAGE_INTRODUCTION, table, PAGE_LANGUAGES, languageTable(), PAGE_GUIDE, ...RULES.map(pageSection)].join('\n\n')}\n`;
}
