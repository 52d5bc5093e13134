// Apart from the schema, since a pull request's fetch asks for these files before the schema has loaded.

export const CONFIG_PATHS = ['.ai-review.yml', '.ai-review.yaml'] as const;

export const DEFAULT_POLICY_FILES = ['REVIEW.md', 'AGENTS.md', 'CLAUDE.md'];
