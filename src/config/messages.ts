import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { truncate } from '../core/text.js';
import type { SettingPath } from './error.js';
import { unwrap } from './schema.js';
import { fold, nearest } from './spelling.js';

const CREDENTIAL_KEY = /(apikey|^key|token|secret|password)$/;
const ENDPOINT_KEY = /(url|endpoint|apibase|host)$/;
const CLOUD_KEY = /(region|location|project|projectid|profile|workspace|workspaceid)$/;
const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: 'text',
  boolean: 'true or false',
  number: 'a number',
  int: 'a whole number',
  object: 'a mapping of "key: value" lines',
  record: 'a mapping such as {no-eval: off}',
};

function settingName(path: SettingPath): string {
  return toDotPath([...path]) || 'the file';
}

export function quoted(name: string): string {
  return JSON.stringify(truncate(name, 40));
}

export function unknownKey(key: string, parent: SettingPath, valid: readonly string[], root: z.ZodType): string {
  const start = `unknown key ${quoted(key)}${parent.length > 0 ? ` in ${settingName(parent)}` : ''}`;
  const spelling = nearest(key, valid);
  if (!spelling && CREDENTIAL_KEY.test(fold(key))) {
    const where = 'the api-key or github-token input, or a variable such as OPENAI_API_KEY or GITHUB_TOKEN';
    return `${quoted(key)} does not belong in this file: give credentials through ${where}, and rotate any that was committed`;
  }
  if (!spelling && ENDPOINT_KEY.test(fold(key))) {
    return `${quoted(key)} does not belong in this file: give the endpoint through the base-url input or --base-url`;
  }
  if (!spelling && CLOUD_KEY.test(fold(key))) {
    return `${quoted(key)} does not belong in this file: give it through the environment, as AWS_REGION or GOOGLE_CLOUD_PROJECT`;
  }
  const place = root instanceof z.ZodObject && properPlace(key, root);
  const guesses = [spelling && `"${spelling}"`, place].filter(Boolean).join(', or ');
  return guesses ? `${start}; did you mean ${guesses}?` : `${start}; the keys are ${valid.join(', ')}`;
}

/** Where a key belongs that is spelled well but indented wrongly, or written as `review.mode`. */
function properPlace(key: string, root: z.ZodObject): string | undefined {
  for (const [name, field] of Object.entries(root.shape)) {
    if (fold(name) === fold(key)) return `"${name}" at the top level`;
    const section = unwrap(field);
    const keys = section instanceof z.ZodObject ? Object.keys(section.shape) : [];
    const inner = keys.find((inner) => [fold(inner), fold(`${name}.${inner}`)].includes(fold(key)));
    if (inner) return `"${inner}" indented under "${name}:"`;
  }
  return undefined;
}

/** Of a union's alternatives, the fault inside the one that the value resembles. */
export function innermost(issue: z.core.$ZodIssue): z.core.$ZodIssue {
  const inner = issue.code === 'invalid_union' ? issue.errors.flat().find(({ path }) => path.length > 0) : undefined;
  return inner ? { ...inner, path: [...issue.path, ...inner.path] } : issue;
}

/** One of zod's issues, parsed with `reportInput`, as a sentence. */
export function describeIssue(issue: z.core.$ZodIssue, name = settingName(issue.path)): string {
  if (issue.input === undefined) return `${name} is missing; add it`;
  const found = `not ${describeValue(issue.input)}`;
  switch (issue.code) {
    case 'invalid_value': {
      const choices = issue.values.map(String);
      const spelling = typeof issue.input === 'string' ? nearest(issue.input, choices) : undefined;
      return `${name} must be one of ${choices.join(', ')}, ${found}${spelling ? `; did you mean "${spelling}"?` : ''}`;
    }
    case 'invalid_type':
      return `${name} must be ${TYPE_NAMES[issue.expected] ?? issue.expected}, ${found}`;
    case 'too_small':
      if (issue.origin === 'array') return `${name} is empty; add an item`;
      return `${name} must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}, ${found}`;
    case 'too_big':
      return `${name} must be at most ${issue.maximum}, ${found}`;
    case 'invalid_union':
      return `${name} must be a name or {provider, model}, ${found}`;
    default:
      return `${name} ${issue.message}`;
  }
}

function describeValue(value: unknown): string {
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a mapping';
  if (typeof value !== 'string') return String(value);
  // A long value in the wrong place may be a pasted key.
  return value.length <= 24 ? JSON.stringify(value) : 'this text';
}
