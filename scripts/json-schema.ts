import * as z from 'zod';
import { OFF_WORDS } from '../src/config/normalise.js';
import { configSchema, KEY_ALIASES } from '../src/config/schema.js';
import { SEVERITY_ALIASES } from '../src/core/finding.js';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** The settings in their one canonical spelling. */
export const strictSchema: JsonSchema = z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7' });

/** For editors: they complete the canonical spelling, and do not underline the others that the reader takes. */
export function editorSchema(): JsonSchema {
  return { $schema: strictSchema.$schema, title: 'ai-review configuration', ...loosen(strictSchema, '#') };
}

function loosen(schema: JsonSchema, pointer: string): JsonSchema {
  const { description, default: preset } = schema;
  return { description, default: preset, anyOf: [...forms(schema, `${pointer}/anyOf/0`), { type: 'null' }] };
}

/** The first form is the canonical one, and stands at `pointer`. */
function forms(schema: JsonSchema, pointer: string): JsonSchema[] {
  if (schema.anyOf) return [{ anyOf: schema.anyOf.map((option, n) => loosen(option, `${pointer}/anyOf/${n}`)) }];
  if (schema.enum) return choices(schema.enum.map(String));
  switch (schema.type) {
    case 'object':
      return [mapping(schema, pointer)];
    case 'array':
      return [
        { type: 'array', items: loosen(schema.items as JsonSchema, `${pointer}/items`) },
        { $ref: `${pointer}/items` },
      ];
    case 'boolean':
      return [{ type: 'boolean' }, anyCase(['true', 'false', 'yes', 'no', 'on', 'off'])];
    case 'string':
      return [{ type: 'string' }, { type: 'number' }];
    default: {
      const { type, minimum, exclusiveMinimum, maximum } = schema;
      const limit = maximum === Number.MAX_SAFE_INTEGER ? undefined : maximum;
      return [
        { type, minimum, exclusiveMinimum, maximum: limit },
        { type: 'string', pattern: '^\\d[\\d_]*(\\.\\d+)?$' },
      ];
    }
  }
}

function mapping({ properties, additionalProperties, required }: JsonSchema, pointer: string): JsonSchema {
  if (!properties) {
    const values = loosen(additionalProperties as JsonSchema, `${pointer}/additionalProperties`);
    return { type: 'object', additionalProperties: values };
  }
  const fields = Object.entries(properties as Record<string, JsonSchema>);
  const otherSpellings = fields.flatMap(([name]) => {
    const aliases = [...KEY_ALIASES].filter(([, meant]) => meant === name).map(([alias]) => alias);
    const separated = name.replace(/[A-Z]/g, (letter) => `[_-]${letter.toLowerCase()}`);
    const patterns = separated === name ? aliases : [separated];
    return patterns.map((pattern) => [`^${pattern}$`, { $ref: `${pointer}/properties/${name}` }]);
  });
  return {
    type: 'object',
    properties: Object.fromEntries(
      fields.map(([name, field]) => [name, loosen(field, `${pointer}/properties/${name}`)]),
    ),
    patternProperties: otherSpellings.length > 0 ? Object.fromEntries(otherSpellings) : undefined,
    additionalProperties: false,
    required,
  };
}

function choices(words: string[]): JsonSchema[] {
  const aliases = Object.keys(SEVERITY_ALIASES).filter((alias) => words.includes(SEVERITY_ALIASES[alias] ?? ''));
  const canBeOff = words.some((word) => OFF_WORDS.includes(word));
  if (!canBeOff) return [{ enum: words }, anyCase([...words, ...aliases])];
  return [{ enum: words }, anyCase([...new Set([...words, ...aliases, 'off', 'no'])]), { const: false }];
}

/** JSON Schema has no flag for letter case. */
function anyCase(words: string[]): JsonSchema {
  const either = words.join('|').replaceAll('-', '[_-]');
  return {
    type: 'string',
    pattern: `^(${either.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`)})$`,
  };
}
