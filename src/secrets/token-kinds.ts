import type { Confidence } from './match.js';

interface TokenKind {
  kind: string;
  name: string;
  /** Literal text in every such token, for the quick first look. */
  hint: RegExp;
  pattern: RegExp;
  /** The most that the shape alone can prove. */
  confidence: Confidence;
}

/** A token that starts with `prefix` and is not part of a longer word or of a run of base64. */
function prefixed(kind: string, name: string, prefix: RegExp, rest: RegExp, confidence: Confidence = 'certain') {
  const pattern = new RegExp(`(?<![A-Za-z0-9+])(?:${prefix.source})(?:${rest.source})(?![A-Za-z0-9+])`, 'g');
  return { kind, name, hint: prefix, pattern, confidence };
}

function marked(kind: string, name: string, hint: RegExp, pattern: RegExp, confidence: Confidence = 'certain') {
  return { kind, name, hint, pattern, confidence };
}

/** Kinds that secretlint lacks, and looser forms of some that it has. Every repetition is bounded. */
export const TOKEN_KINDS: readonly TokenKind[] = [
  prefixed('age', 'age secret key', /AGE-SECRET-KEY-1/, /[A-Z0-9]{58}/, 'likely'),
  prefixed('anthropic', 'Anthropic API key', /sk-ant-/, /[a-z]{3,5}\d\d-[\w-]{32,200}/),
  prefixed('atlassian', 'Atlassian token', /ATATT3/, /[\w=-]{100,300}/),
  prefixed('aws', 'AWS access key id', /AKIA|ASIA/, /[A-Z0-9]{16}/),
  marked(
    'aws',
    'AWS secret access key',
    /AKIA|ASIA/,
    /(?<=A[KS]IA[A-Z0-9]{16}[,:\s"']{1,8})[A-Za-z0-9/+]{40}(?![\w/+])/g,
  ),
  marked('azure', 'Azure storage key', /AccountKey=/, /(?<=AccountKey=)[A-Za-z0-9+/]{86}==/g),
  marked('azure', 'Azure shared access key', /SharedAccessKey=/, /(?<=SharedAccessKey=)[A-Za-z0-9+/]{43}=/g),
  marked('azure', 'Azure client secret', /\dQ~/, /(?<![\w~.-])[\w~.-]{3}\dQ~[\w~.-]{31,34}(?![\w~])/g),
  prefixed('digitalocean', 'DigitalOcean token', /do[opr]_v1_/, /[a-f0-9]{64}/),
  marked(
    'discord',
    'Discord webhook',
    /\/api\/webhooks\//,
    /(?<=discord(?:app)?\.com\/api\/webhooks\/\d{17,20}\/)[\w-]{60,80}/g,
  ),
  prefixed('doppler', 'Doppler token', /dp\.(?:pt|st|sa|ct)\./, /(?:[\w-]{1,40}\.)?[A-Za-z0-9]{40,44}/),
  prefixed('github', 'GitHub token', /gh[pousr]_/, /[A-Za-z0-9]{30,255}/),
  prefixed('github', 'GitHub token', /github_pat_/, /\w{50,255}/),
  prefixed('gitlab', 'GitLab token', /gl(?:rt|dt|ptt|cbt)-/, /[\w-]{20,128}/),
  prefixed('google', 'Google API key', /AIza/, /[\w-]{35}/),
  prefixed('google', 'Google OAuth client secret', /GOCSPX-/, /[\w-]{28}/),
  prefixed('google', 'Google access token', /ya29\./, /[\w.-]{50,2000}/, 'likely'),
  marked('jwt', 'JSON Web Token', /\.eyJ/, /(?<![\w-])eyJ[\w-]{10,4000}\.eyJ[\w-]{4,16000}\.[\w-]{20,1400}/g, 'likely'),
  marked('mailchimp', 'Mailchimp API key', /-us\d/, /\b[a-f0-9]{32}-us\d{1,2}\b/g),
  prefixed('netlify', 'Netlify token', /nfp_/, /[A-Za-z0-9]{36}/),
  prefixed('openrouter', 'OpenRouter API key', /sk-or-v1-/, /[a-f0-9]{64}/),
  prefixed('openai', 'OpenAI API key', /sk-(?:proj|svcacct|admin)-/, /[\w-]{32,250}/),
  prefixed('api-key', 'API key', /sk-/, /[A-Za-z0-9]{32,64}/),
  prefixed('perplexity', 'Perplexity API key', /pplx-/, /[A-Za-z0-9]{48}/),
  prefixed('postman', 'Postman API key', /PMAK-/, /[a-f0-9]{24}-[a-f0-9]{34}/),
  prefixed('pypi', 'PyPI token', /pypi-AgE/, /[\w-]{60,1000}/),
  prefixed('rubygems', 'RubyGems API key', /rubygems_/, /[a-f0-9]{48}/),
  prefixed('sentry', 'Sentry token', /sntry[su]_/, /[\w+/=]{60,400}/),
  prefixed('square', 'Square token', /sq0(?:atp|csp)-/, /[\w-]{22,43}/),
  prefixed('stripe', 'Stripe secret key', /[sr]k_live_/, /[A-Za-z0-9]{20,247}/),
  prefixed('stripe', 'Stripe test key', /[sr]k_test_/, /[A-Za-z0-9]{20,247}/, 'likely'),
  prefixed('stripe', 'Webhook signing secret', /whsec_/, /[A-Za-z0-9+/]{32,64}/, 'likely'),
  prefixed('supabase', 'Supabase secret', /sbp_|sb_secret_/, /[\w-]{31,40}/),
  prefixed('tailscale', 'Tailscale key', /tskey-/, /[a-z]{3,8}-[A-Za-z0-9]{8,20}-[A-Za-z0-9]{20,64}/),
  marked('telegram', 'Telegram bot token', /\d:AA/, /(?<!\d)\d{8,10}:AA[\w-]{33}(?![\w-])/g),
  marked('terraform', 'Terraform token', /\.atlasv1\./, /\b[A-Za-z0-9]{14}\.atlasv1\.[\w-]{60,90}/g),
  marked('twilio', 'Twilio API key', /SK[a-f0-9]{8}/, /\bSK[a-f0-9]{32}\b/g),
  prefixed('xai', 'xAI API key', /xai-/, /[A-Za-z0-9]{80}/),
  marked('token', 'Bearer token', /Bearer /, /(?<=\bBearer )[\w.~+/-]{20,2000}={0,2}/g, 'likely'),
  marked(
    'token',
    'URL signature',
    /sig=|Signature=/,
    /(?<=[?&;](?:sig|X-Amz-Signature)=)[\w%+/=-]{30,200}/g,
    'possible',
  ),
];
