import * as z from 'zod';
import { SEVERITY_ALIASES } from '../core/finding.js';
import { SettingError, type SettingPath } from './error.js';
import { isSection } from './layers.js';
import { unknownKey } from './messages.js';
import { KEY_ALIASES, unwrap } from './schema.js';
import { fold } from './spelling.js';

/** Where a value stands in its file, and how it was typed. */
export interface Written {
  offset: number;
  scalar?: string;
  items?: Written[];
  entries?: Map<string, { keyOffset: number; value: Written }>;
}

interface Spot {
  path: SettingPath;
  written: Written;
  keyOffset: number;
}

const BOOLEAN_WORDS = new Map([
  ...['true', 'yes', 'on'].map((word) => [word, true] as const),
  ...['false', 'no', 'off'].map((word) => [word, false] as const),
]);
export const OFF_WORDS = ['off', 'none', 'never'];

/** Rewrites settings as people type them into the one spelling that the schema takes, and keeps their places. */
export class Normaliser {
  private readonly spots = new Map<string, Spot>();

  constructor(private readonly root: z.ZodType) {}

  normalise(value: unknown, written: Written = { offset: 0 }): unknown {
    const nothing = this.root instanceof z.ZodArray ? [] : {};
    return this.visit(this.root, value ?? nothing, { path: [], written, keyOffset: written.offset });
  }

  /** Where the setting at `path` was written; for a missing one, where its parent was. */
  offsetOf(path: SettingPath, part: 'key' | 'value' = 'value'): number {
    const spot = this.spots.get(JSON.stringify(path));
    if (!spot) return path.length > 0 ? this.offsetOf(path.slice(0, -1), 'key') : 0;
    return part === 'key' ? spot.keyOffset : spot.written.offset;
  }

  private visit(wrapped: z.core.$ZodType, value: unknown, spot: Spot): unknown {
    this.spots.set(JSON.stringify(spot.path), spot);
    const schema = unwrap(wrapped);
    if (schema instanceof z.ZodArray) return this.list(schema, value, spot);
    if (schema instanceof z.ZodUnion) {
      const option = schema.options.find((option) => option instanceof z.ZodObject === isSection(value));
      return option ? this.visit(option, value, spot) : value;
    }
    if (!isSection(value)) return scalar(schema, value, spot.written);
    if (schema instanceof z.ZodObject) return this.object(schema, value, spot);
    if (!(schema instanceof z.ZodRecord)) return value;
    const entries = Object.entries(value).filter(([, item]) => !isEmpty(item));
    return Object.fromEntries(
      entries.map(([key, item]) => [key, this.visit(schema.valueType, item, entrySpot(spot, key, key))]),
    );
  }

  private object(schema: z.ZodObject, value: Record<string, unknown>, spot: Spot): unknown {
    const result: Record<string, unknown> = {};
    const names = Object.keys(schema.shape);
    for (const [key, item] of Object.entries(value)) {
      if (key.startsWith('\u00a0')) {
        throw new SettingError(entrySpot(spot, key, key).keyOffset, 'indented with no-break spaces; use ordinary ones');
      }
      const alias = KEY_ALIASES.get(fold(key));
      const name = names.find((name) => fold(name) === fold(key) || name === alias);
      const child = entrySpot(spot, key, name ?? key);
      if (!name) throw new SettingError(child.keyOffset, unknownKey(key, spot.path, names, this.root));
      if (isEmpty(item)) continue;
      const [earlier, later] = [result[name], this.visit(schema.shape[name], item, child)];
      if (earlier === undefined) result[name] = later;
      else if (Array.isArray(earlier)) result[name] = earlier.concat(later);
      else throw new SettingError(child.keyOffset, `"${name}" is set twice, in two spellings; keep one`);
    }
    return result;
  }

  private list(schema: z.ZodArray, value: unknown, spot: Spot): unknown[] {
    const items = Array.isArray(value) ? value : itemsOf(value, spot);
    return items
      .map((item, index) => ({ item, written: spot.written.items?.[index] ?? spot.written }))
      .filter(({ item }) => !isEmpty(item))
      .map(({ item, written }, index) =>
        this.visit(schema.element, item, { path: [...spot.path, index], written, keyOffset: written.offset }),
      );
  }
}

/** One value in place of a list. A block of text holds an item a line, as in a workflow's inputs. */
function itemsOf(value: unknown, spot: Spot): unknown[] {
  if (typeof value !== 'string') return [value];
  // A comma outside a glob's braces could be part of a name, so it is not split on a guess.
  if (value.replace(/\{[^{}]*\}/g, '').includes(',')) {
    const reason = `${String(spot.path.at(-1))} holds a comma but is not a list; put its items in square brackets`;
    throw new SettingError(spot.written.offset, reason);
  }
  return value.split('\n');
}

function scalar(schema: z.core.$ZodType, value: unknown, written: Written): unknown {
  if (typeof value === 'object') return value;
  // As typed: the model `4.10` is not the number 4.1.
  const typed = (typeof value === 'string' ? value : (written.scalar ?? String(value))).trim();
  if (schema instanceof z.ZodString) return schema.meta()?.verbatim && typeof value === 'string' ? value : typed;
  if (schema instanceof z.ZodBoolean) return BOOLEAN_WORDS.get(typed.toLowerCase()) ?? value;
  if (schema instanceof z.ZodNumber)
    return /^\d[\d_]*(\.\d+)?$/.test(typed) ? Number(typed.replaceAll('_', '')) : value;
  if (schema instanceof z.ZodEnum) return choose(fold(typed), schema.options.map(String)) ?? value;
  return value;
}

function choose(word: string, choices: string[]): string | undefined {
  const meansOff = BOOLEAN_WORDS.get(word) === false;
  return choices.find(
    (choice) => fold(choice) === word || choice === SEVERITY_ALIASES[word] || (meansOff && OFF_WORDS.includes(choice)),
  );
}

function entrySpot(parent: Spot, key: string, name: string): Spot {
  const { offset } = parent.written;
  const entry = parent.written.entries?.get(key);
  return { path: [...parent.path, name], written: entry?.value ?? { offset }, keyOffset: entry?.keyOffset ?? offset };
}

function isEmpty(value: unknown): boolean {
  return value === null || value === undefined || (typeof value === 'string' && value.trim() === '');
}
