import type { SecretLintRuleContext, SecretLintRuleCreator, SecretLintSourceCode } from '@secretlint/types';
import type { TextRange } from './match.js';

/**
 * The rules of secretlint's recommended preset that we run, each with the text without which it cannot match.
 * Its comment filter is left out, so that a change cannot silence the scan. So are its rules for private keys and
 * URLs, which need a whole file and do not say which part is the secret: private-keys.ts and urls.ts stand in for them.
 */
const RULES: Readonly<Record<string, { name: string; hint: RegExp }>> = {
  '1password': { name: '1Password token', hint: /ops_ey/ },
  anthropic: { name: 'Anthropic API key', hint: /sk-ant-/ },
  aws: { name: 'AWS secret access key', hint: /(?:CCESS|ccess)_?(?:KEY|[Kk]ey)/ },
  databricks: { name: 'Databricks token', hint: /dapi[\dA-Fa-f]{8}/ },
  docker: { name: 'Docker token', hint: /dckr_pat_/ },
  figma: { name: 'Figma token', hint: /figd_/ },
  github: { name: 'GitHub token', hint: /gh[pousr]_\w{36}|github_pat_/ },
  gitlab: { name: 'GitLab token', hint: /glpat-/ },
  grafana: { name: 'Grafana token', hint: /glc_|glsa_/ },
  groq: { name: 'Groq API key', hint: /gsk_/ },
  'hashicorp-vault': { name: 'Vault token', hint: /hv[sbr]\./ },
  huggingface: { name: 'Hugging Face token', hint: /hf_[A-Za-z]{34}/ },
  linear: { name: 'Linear API key', hint: /lin_api_/ },
  notion: { name: 'Notion token', hint: /ntn_\d/ },
  npm: { name: 'npm token', hint: /npm_\w{36}/ },
  openai: { name: 'OpenAI API key', hint: /T3BlbkFJ/ },
  sendgrid: { name: 'SendGrid API key', hint: /SG\.\w/ },
  shopify: { name: 'Shopify token', hint: /shp(?:pa|ca|at|ss)_/ },
  slack: { name: 'Slack credential', hint: /xox[bpaor]-|xapp-|hooks\.slack/ },
  vercel: { name: 'Vercel token', hint: /vc[piark]_/ },
};

export const SECRETLINT_HINTS = Object.values(RULES).map((rule) => rule.hint.source);

export async function findWithSecretlint(text: string): Promise<(TextRange & { kind: string; name: string })[]> {
  const wanted = Object.entries(RULES).filter(([, rule]) => rule.hint.test(text));
  if (wanted.length === 0) return [];
  const preset = await import('@secretlint/secretlint-rule-preset-recommend');
  return wanted.flatMap(([kind, { name }]) =>
    preset.rules
      .filter((rule) => rule.meta.id === `@secretlint/secretlint-rule-${kind}`)
      .flatMap((rule) => runRule(rule, text))
      .map((span) => ({ ...span, kind, name })),
  );
}

/** Without secretlint's runner, whose profiler keeps a record of every call for the life of the process. */
function runRule(rule: SecretLintRuleCreator, text: string): TextRange[] {
  const spans: TextRange[] = [];
  const context: SecretLintRuleContext = {
    sharedOptions: {},
    createTranslator: () => (messageId, data) => ({ message: '', messageId: String(messageId), data }),
    ignore: () => {},
    report: ({ message, range }) => {
      // The AWS rule's range starts at the variable's name; every rule hands the value itself to its message.
      const value = String(Object.values(message.data ?? {})[0]);
      const start = text.indexOf(value, range[0]);
      spans.push({ start, end: start + value.length });
    },
  };
  // These rules read nothing else of a source. With no path, the npm rule would take any text for a package.json.
  const source = { content: text, filePath: 'text' } as SecretLintSourceCode;
  rule.create(context, {}).file?.(source);
  return spans;
}
