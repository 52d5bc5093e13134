import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { UserError } from '../../core/errors.js';
import { decodeText, parseJson } from '../../core/text.js';

// The parts of SARIF 2.1.0 that an import reads. Tools write null for what they leave out.
const text = z.string().nullish();
const integer = z.int().nullish();
const list = <Item extends z.ZodType>(item: Item) => z.array(item).nullish();

const wording = z.object({ text, markdown: text });
const wordings = z.record(z.string(), wording).nullish();
const message = wording.extend({ id: text, arguments: list(z.coerce.string()) });
const artifactLocation = z.object({ uri: text, uriBaseId: text, index: integer });
const region = z.object({ startLine: integer, endLine: integer, endColumn: integer, snippet: wording.nullish() });
const physicalLocation = z.object({ artifactLocation: artifactLocation.nullish(), region: region.nullish() });

const rule = z.object({
  id: text,
  shortDescription: wording.nullish(),
  messageStrings: wordings,
  helpUri: text,
  defaultConfiguration: z.object({ level: text }).nullish(),
});
const component = z.object({ name: z.string(), rules: list(rule), globalMessageStrings: wordings });

const result = z.object({
  ruleId: text,
  ruleIndex: integer,
  rule: z.object({ id: text, index: integer, toolComponent: z.object({ index: integer }).nullish() }).nullish(),
  kind: text,
  level: text,
  baselineState: text,
  message: message.nullish(),
  locations: list(z.object({ physicalLocation: physicalLocation.nullish() })),
  suppressions: list(z.object({ status: text })),
});

const notification = z.object({
  level: text,
  message: wording.nullish(),
  exception: z.object({ message: text }).nullish(),
});
const invocation = z.object({
  executionSuccessful: z.boolean().nullish(),
  exitCodeDescription: text,
  toolExecutionNotifications: list(notification),
  toolConfigurationNotifications: list(notification),
});

const run = z.object({
  tool: z.object({ driver: component, extensions: list(component) }),
  results: list(result),
  artifacts: list(z.object({ location: artifactLocation.nullish() })),
  originalUriBaseIds: z.record(z.string(), artifactLocation).nullish(),
  invocations: list(invocation),
});

const log = z.object({ version: z.string(), runs: z.array(z.unknown()).nullable() });

export type ToolRun = z.output<typeof run>;
export type SarifResult = z.output<typeof result>;
export type Region = z.output<typeof region>;
export type Rule = z.output<typeof rule>;
export type Component = z.output<typeof component>;
export type ArtifactLocation = z.output<typeof artifactLocation>;

export function readRuns(name: string, bytes: Uint8Array): ToolRun[] {
  const refuse = (cause: string) =>
    new UserError(`${name} ${cause}. Have the tool write SARIF 2.1.0 to this file, and nothing else.`);

  const content = decodeText(bytes);
  if (content.trim() === '') throw refuse('is empty');
  // The parser's own message is of no use here: it quotes the file, which may hold a secret.
  const json = parseJson(content);
  if (json === undefined) throw refuse('is not SARIF: it is not valid JSON');
  const outline = log.safeParse(json).data;
  if (!outline) throw refuse('is JSON but not SARIF: it needs "version" and "runs"');
  if (!outline.version.startsWith('2.1')) throw refuse('is in another version of SARIF');

  const runs = z.array(run).safeParse(outline.runs ?? []);
  if (runs.success) return runs.data;
  const place = toDotPath(['runs', ...(runs.error.issues[0]?.path ?? [])]);
  throw refuse(`is not valid SARIF: ${place} is missing or has the wrong type`);
}
