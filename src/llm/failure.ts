/** Each kind of failure: a few words on why, and the way out. */
const KINDS = {
  setup: ['the model is not set up', ''],
  key: ['the key was rejected', 'Check `api-key` or the credentials in the environment, and what they may use.'],
  'sign-in': ['the cloud gave no credentials', 'Check the step or the profile that signs in to it, or set `api-key`.'],
  workspace: ['the key needs a workspace', 'Set ANTHROPIC_WORKSPACE_ID to the id of one that the key may use.'],
  quota: ['the quota is used up', 'Add credit with the provider, or name `fallbackModels`.'],
  'not-found': [
    'the model or endpoint was not found',
    'Check `model`, and that `base-url` is the root of the API (it usually ends in /v1).',
  ],
  unreachable: ['the server could not be reached', 'Check `base-url` and any proxy, then try again.'],
  outage: ['the provider failed', 'Try again later, or name `fallbackModels`.'],
  'rate-limit': ['the provider is rate limiting', 'Try again later, or name `fallbackModels`.'],
  timeout: ['the model timed out', 'Try again, or raise AI_REVIEW_TIMEOUT_SECONDS for a slow model.'],
  rejected: ['the request was rejected', 'Check `provider`, `model` and `base-url`.'],
  'not-a-reply': ['the response was not a model reply', 'Check that `provider` and `base-url` belong together.'],
  'too-long': [
    "too long for the model's context",
    'Use a model with a larger context (with Ollama, raise OLLAMA_CONTEXT_LENGTH), or `skip` the file.',
  ],
  'no-tools': ['the model cannot call tools', 'Use another model for deep mode.'],
  refused: ['the model refused', 'Name another model in `fallbackModels`, or `skip` the file.'],
  'cut-off': [
    'the answer was cut off',
    'Raise `review.maxOutputTokens`, lower `review.effort`, or use a model that can give longer answers.',
  ],
  unreadable: ['the answer was not readable', 'Use a more capable model, or name one in `fallbackModels`.'],
  'token-cap': ['the token cap was reached', 'Raise `budget.maxTokensPerPr`, or make the change smaller.'],
  'dollar-cap': ['the dollar cap was reached', 'Raise `budget.maxDollarsPerPr`, or make the change smaller.'],
} as const;

export type FailureKind = keyof typeof KINDS;

/** A model gave no usable answer. The message is a few words on why. */
export class ModelFailure extends Error {
  override readonly name = 'ModelFailure';

  constructor(
    readonly kind: FailureKind,
    /** More about the cause, already redacted. */
    readonly detail = '',
  ) {
    super(KINDS[kind][0]);
  }

  get isCap(): boolean {
    return this.kind === 'token-cap' || this.kind === 'dollar-cap';
  }

  /** One line: the cause and the way out. */
  get advice(): string {
    if (this.kind === 'setup') return this.detail;
    const cause = this.message.charAt(0).toUpperCase() + this.message.slice(1);
    return `${cause}${this.detail && ` (${this.detail})`}. ${KINDS[this.kind][1]}`;
  }
}

/** For `catch`: a model's failure becomes a value, while a bug stays an exception. */
export function asFailure(error: unknown): ModelFailure {
  if (error instanceof ModelFailure) return error;
  throw error;
}
