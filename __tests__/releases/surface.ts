// The names that users' workflows and scripts rely on, read in the same way from a release and from the current code.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { runCli } from '../support/run.js';

const unique = (names: string[]) => [...new Set(names)].sort();
const matches = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, name]) => name);

/** Every field of some JSON with its type, such as `.findings[].line: number`. A null says nothing of the type. */
export function fieldsOf(value, path = ''): string[] {
  if (value === null) return [path];
  if (Array.isArray(value)) return unique([path, ...value.flatMap((item) => fieldsOf(item, `${path}[]`))]);
  if (typeof value !== 'object') return [path, `${path}: ${typeof value}`];
  return [path, ...Object.entries(value).flatMap(([key, field]) => fieldsOf(field, `${path}.${key}`))];
}

/** The keys that a JSON Schema allows, and the values of those that have a fixed choice. */
function keysOf(schema, root, path = ''): string[] {
  if (typeof schema !== 'object') return [];
  const target = schema.$ref
    ?.split('/')
    .slice(1)
    .reduce((node, key) => node[key], root);
  const parts = [target, schema.items, schema.additionalProperties, schema.anyOf, schema.allOf, schema.oneOf].flat();
  return [
    ...(schema.enum ?? []).map((value) => `${path}: ${value}`),
    ...parts.flatMap((part) => keysOf(part, root, path)),
    ...Object.entries(schema.properties ?? {}).flatMap(([key, property]) => {
      const inner = path ? `${path}.${key}` : key;
      return [inner, ...keysOf(property, root, inner)];
    }),
  ];
}

/** Each command and each of its flags, found by following the help. */
async function commandsOf(bundle: string, words: string[] = []): Promise<string[]> {
  const { stdout } = await runCli([...words, '--help'], { bundle });
  const section = (heading: string) => stdout.split(`\n${heading}:\n`)[1]?.split('\n\n')[0] ?? '';
  const flags = matches(section('Options'), /^ {2}((?:-\w, )?--[\w-]+)/gm).flatMap((names) => names.split(', '));
  const found = flags.map((flag) => [...words, flag].join(' '));
  for (const command of matches(section('Commands'), /^ {2}(\w[\w-]*)/gm).filter((name) => name !== 'help')) {
    found.push([...words, command].join(' '), ...(await commandsOf(bundle, [...words, command])));
  }
  return found;
}

/** `root` holds action.yml and the config's schema. */
export async function surfaceOf(root: string, bundle: string) {
  const action = load(readFileSync(join(root, 'action.yml'), 'utf8'));
  const schema = JSON.parse(readFileSync(join(root, 'ai-review.schema.json'), 'utf8'));
  return {
    inputs: Object.keys(action.inputs),
    outputs: Object.keys(action.outputs),
    commands: await commandsOf(bundle),
    configKeys: unique(keysOf(schema, schema)),
  };
}
