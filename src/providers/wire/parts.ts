import * as z from 'zod';

/** Servers leave counts out, or send zero when they do not know. */
export const tokenCount = z.number().positive().optional().catch(undefined);

/** Any field that a server may omit or get wrong without spoiling the reply. */
export const ifValid = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);

/** The items that fit a schema, from a list of mixed kinds. */
export function itemsOf<Schema extends z.ZodType>(schema: Schema, items: readonly unknown[]): z.output<Schema>[] {
  return items.flatMap((item) => {
    const parsed = schema.safeParse(item);
    return parsed.success ? [parsed.data] : [];
  });
}
