import { DEFAULT_ACTION, schemaLine } from '../src/apps/init/templates.js';
import { type JsonSchema, strictSchema } from './json-schema.js';

const INTRODUCTION = `# Configuration

<!-- Written by \`npm run docs\` from src/config/schema.ts and scripts/configuration-page.ts. -->

Settings live in \`.ai-review.yml\` (or \`.ai-review.yaml\`) at the root of the repository. The file and every key in it
are optional. [.ai-review.yml.example](../.ai-review.yml.example) shows the common ones in use, and \`ai-review config\`
checks your file and prints each setting with its source. For completion in an editor, start the file with:

\`\`\`yaml
${schemaLine(DEFAULT_ACTION)}
\`\`\`

## Where settings come from

Action inputs and command-line flags win over the file. The file wins over
[what it extends](rollout.md#one-policy-for-many-repositories), over the Action's input \`config\` and over the defaults.
When an input names another provider than the file does, the file's model names are not used.

- The file is read from the base branch, so a pull request cannot change the settings of its own review. An edit takes
  effect once it is merged. \`config-path\` names another path on that branch, and \`--config\` any file on disk.
- API keys and endpoints are never read from the file. See [Models](models.md).
- An invalid file stops the run with the line, the column and the cause. A pull request that repairs or deletes it is
  reviewed with the defaults, as a partial review, and one that breaks it is blocked by the \`invalid-config\` rule.
- The file must be a regular file of at most 1 MB. A symlink is not followed.

## Spelling

| What | Also accepted |
|---|---|
| Keys | \`minSeverity\`, \`min_severity\` or \`min-severity\`; \`ignore\` for \`skip\`. A key with no value is unset. |
| Choices | Any letter case; \`false\` for \`off\`, \`none\` or \`never\`. |
| Severities | \`high\`, \`medium\` and \`low\` for \`major\`, \`minor\` and \`info\`. \`critical\` and \`major\` block. |
| True and false | \`yes\`, \`no\`, \`on\` and \`off\`. |
| Lists | One item without the brackets, or a block of text with an item on each line. |

YAML anchors and merge keys (\`<<\`) work.

**Paths** match as in \`.gitignore\`: \`legacy/\` covers a folder, \`*.snap\` applies at any depth, and a later \`!pattern\`
takes files back out. YAML needs quotes around a pattern that starts with \`*\` or \`!\`.

**Rule ids** under \`rules\` are those of the [built-in rules](rules.md), of your \`customRules\` and of imported SARIF
results. \`secret\` covers every kind of secret and \`secret/aws\` one. \`eslint\` covers everything imported from that tool,
and \`eslint/no-undef\` or \`no-undef\` one rule. The most specific id wins. An id that is a letter or two away from a
built-in one is refused as a misspelling; if it is another tool's rule, write it as \`tool/rule\`.
`;

export function configurationPage(): string {
  return [INTRODUCTION, `## Keys\n\n${table(strictSchema)}`, ...sectionsUnder(strictSchema)].join('\n');
}

function sectionsUnder(schema: JsonSchema): string[] {
  return fieldsOf(schema).flatMap(([name, field]) => {
    const mapping = mappingIn(field);
    if (!mapping) return [];
    const lead = field.type === 'array' ? ' Each item has these keys.' : '';
    return [`### ${name}\n\n${field.description}${lead}\n\n${table(mapping)}`, ...sectionsUnder(mapping)];
  });
}

function fieldsOf(schema: JsonSchema): [string, JsonSchema][] {
  return Object.entries((schema.properties ?? {}) as Record<string, JsonSchema>);
}

/** The mapping with keys of its own that a setting is, or is a list of. */
function mappingIn(field: JsonSchema): JsonSchema | undefined {
  const item = (field.items ?? field) as JsonSchema;
  return (item.anyOf ?? [item]).find((option) => option.properties);
}

function table(schema: JsonSchema): string {
  const rows = fieldsOf(schema).map(([name, field]) => {
    const key = mappingIn(field) ? `[\`${name}\`](#${name.toLowerCase()})` : `\`${name}\``;
    const preset = schema.required?.includes(name) ? 'required' : presetOf(field);
    return `| ${key} | ${valuesOf(field)} | ${preset} | ${field.description} |\n`;
  });
  return `| Key | Value | Default | Meaning |\n|---|---|---|---|\n${rows.join('')}`;
}

function valuesOf(field: JsonSchema): string {
  if (field.enum) return field.enum.map((word) => `\`${word}\``).join(', ');
  const names = { string: 'text', integer: 'whole number', array: 'list', object: 'mapping', boolean: 'true or false' };
  return names[field.type as keyof typeof names] ?? String(field.type);
}

function presetOf(field: JsonSchema): string {
  if (field.default === undefined || field.default === '' || field.type === 'object') return '';
  return [field.default]
    .flat()
    .map((value) => `\`${value}\``)
    .join(', ');
}
