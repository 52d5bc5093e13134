import * as z from 'zod';
import { findJson } from '../../providers/wire/json.js';
import { itemsOf } from '../../providers/wire/parts.js';
import type { AnswerFormat } from '../../providers/wire/protocol.js';

// One schema does two jobs. What it puts out is what the model is asked for; what it takes in is far looser.

export const text = z.string().regex(/\S/);

/** Models write ids as numbers as readily as strings. */
export const identifier = z.preprocess((value) => (typeof value === 'number' ? String(value) : value), text);

/** Also reads "12", "L12", "12-15" and "8/10". */
export function numeric(schema: z.ZodNumber) {
  const leadingNumber = (value: string) => Number.parseFloat(value.trim().replace(/^L/i, ''));
  return z.preprocess((value) => (typeof value === 'string' ? leadingNumber(value) : value), schema);
}

export const yesOrNo = z.preprocess(
  (value) => (typeof value === 'string' ? z.stringbool().safeParse(value.trim()).data : value),
  z.boolean(),
);

/** One of some words, in any letter case, or another name for one. */
export function oneOf<const Words extends readonly string[]>(words: Words, aliases: Record<string, string> = {}) {
  const spellings = new Map([...words.map((word) => [word.toLowerCase(), word] as const), ...Object.entries(aliases)]);
  const spell = (value: unknown) =>
    typeof value === 'string' ? spellings.get(value.trim().toLowerCase().replace(/[ -]/g, '_')) : value;
  return z.preprocess(spell, z.enum(words));
}

/** A list that loses its bad items one by one. */
export function listOf<Item extends z.ZodType>(item: Item) {
  const isGood = (value: unknown) => itemsOf(item, [value]).length > 0;
  return z.preprocess((value) => [value].flat().filter(isGood), z.array(item)).catch([]);
}

const PORTABLE_KEYWORDS = ['type', 'properties', 'items', 'enum', 'anyOf'];

/** The subset of JSON Schema that every provider takes: all keys required, no others allowed, no bounds. */
export function formatOf(name: string, schema: z.ZodType): AnswerFormat {
  const { $schema: _, ...portable } = z.toJSONSchema(schema, {
    override({ jsonSchema: node }) {
      for (const keyword of Object.keys(node)) if (!PORTABLE_KEYWORDS.includes(keyword)) delete node[keyword];
      if (node.properties) Object.assign(node, { required: Object.keys(node.properties), additionalProperties: false });
    },
  });
  return { name, schema: portable };
}

/** The last object in the text that fits the schema. */
export function readLast<Schema extends z.ZodType>(schema: Schema, answer: string): z.output<Schema> | undefined {
  return itemsOf(schema, findJson(answer).objects).at(-1);
}
