/** What a refusal says of a model's size, in tokens. */
export interface StatedLimits {
  /** For the prompt and the answer together. */
  window?: number;
  /** For the answer. */
  output?: number;
  /** The refusal is about the answer's allowance, whether or not it gives a number. */
  blamesAllowance: boolean;
}

const WINDOW = [
  /n_ctx\W{1,4}(\d+)/,
  /context.(?:length|size|window)(?: limit)?(?: is| of only| of)?\W{1,3}(\d+)/,
  /max_model_len\D{1,20}(\d+)|maximum model length of (\d+)/,
  /range of input length should be \[\d+, ?(\d+)/,
  /prompt is too long: \d+ tokens > (\d+)|context limit: \d+ \+ \d+ > (\d+)/,
  /max_new_tokens. must be <= (\d+)\. given/,
  /maximum number of tokens allowed \(?(\d+)/,
  /request too large.*\blimit:? (\d+)/,
];

const ALLOWANCE = /max_?(completion_?|output_?|new_?)?tokens|maximum (output )?tokens/;
const TOO_MANY = /too large|exceed|at most|less than|greater than|maximum|range|between|>|<=/;
const OUTPUT = [
  /\[\d+, ?(\d+)\]/,
  /(?:at most|less than or equal to|maximum (?:value )?(?:of|is)|limit of|greater than|between \d+ and|>|<=)\W{0,3}(\d+)/,
];

/** Smaller numbers are something else, such as a count of messages. */
const LEAST = { window: 1000, output: 256 };

/** `clues` are in lower case. */
export function limitsIn(clues: string): StatedLimits {
  const plain = clues.replace(/(?<=\d),(?=\d{3}\b)/g, '');
  const window = firstNumber(WINDOW, plain, LEAST.window);
  const blamesAllowance = ALLOWANCE.test(plain) && TOO_MANY.test(plain);
  if (window || !blamesAllowance) return { window, blamesAllowance };
  const above = firstNumber([/to (\d+) \(exclusive\)/], plain, LEAST.output);
  return { output: above ? above - 1 : firstNumber(OUTPUT, plain, LEAST.output), blamesAllowance };
}

function firstNumber(patterns: readonly RegExp[], text: string, least: number): number | undefined {
  return patterns.map((pattern) => Number(pattern.exec(text)?.slice(1).find(Boolean))).find((value) => value >= least);
}
