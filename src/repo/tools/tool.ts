import * as z from 'zod';
import type { Tool } from '../../core/context.js';

/** A mistake in a tool's arguments, which the model is told about. */
export class ToolError extends Error {}

/** Models send numbers as strings too, and null or nothing for what they leave out. */
export const optionalCount = z.preprocess(
  (value) => (typeof value === 'string' ? Number(value) : (value ?? null)),
  z.number().int().min(0).nullable(),
);
export const query = z.string().trim().min(1).max(500);

export function defineTool<Shape extends Record<string, z.ZodType>>(
  name: string,
  description: string,
  shape: Shape,
  answer: (input: z.output<z.ZodObject<Shape>>, room: number) => Promise<string>,
): Tool {
  const schema = z.object(shape);
  const properties = Object.entries(shape).map(([key, type]) => [
    key,
    // Providers differ in the keywords that they accept, so the schema has only types and descriptions.
    { type: type.safeParse(null).success ? ['integer', 'null'] : 'string', description: type.description },
  ]);
  return {
    name,
    description,
    parameters: {
      type: 'object',
      properties: Object.fromEntries(properties),
      required: Object.keys(shape),
      additionalProperties: false,
    },
    async run(input, room = 0) {
      const parsed = schema.safeParse(input);
      if (!parsed.success) {
        const problems = parsed.error.issues.map(({ path, message }) => `${path.join('.') || 'arguments'}: ${message}`);
        return { text: `Bad arguments. ${problems.join('; ')}`, isError: true };
      }
      try {
        return { text: await answer(parsed.data, room), isError: false };
      } catch (error) {
        if (error instanceof ToolError) return { text: error.message, isError: true };
        throw error;
      }
    },
  };
}

export function numbered(lines: readonly string[], firstLine: number): string[] {
  return lines.map((line, index) => `${firstLine + index}: ${line}`);
}

/** As many leading lines as fit, and always one. The rest of `maxBytes` is left for a closing remark. */
export function fitting(lines: readonly string[], maxBytes: number): string[] {
  let bytes = 200;
  return lines.filter((line, index) => {
    bytes += Buffer.byteLength(line) + 1;
    return index === 0 || bytes <= maxBytes;
  });
}
