import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { buildClientSchema, executeSync, parse, validate } from 'graphql';
import { authenticate, signedIn } from './access.js';
import { graphqlRoot } from './graphql-root.js';
import type { Json } from './openapi.js';
import { type Answer, type Prepared, refusalAnswer } from './rest.js';
import { Refusal, type World } from './world.js';

// The package's entry point builds the schema a second time, and its `exports` hide the file.
const packages = dirname(createRequire(import.meta.url).resolve('@octokit/openapi/package.json'));
const introspection = JSON.parse(readFileSync(join(packages, '../graphql-schema/schema.json'), 'utf8'));
const schema = buildClientSchema(introspection.data ?? introspection, { assumeValid: true });

export function prepareGraphql(world: World, body: Json): Prepared {
  const isWrite = /^\s*mutation\b/.test(body.query);
  const carryOut: Prepared['carryOut'] = (authorization, complain) => {
    try {
      return execute(graphqlRoot(world, signedIn(authenticate(world, authorization))), body, complain);
    } catch (error) {
      return refusalAnswer(error);
    }
  };
  return { operation: isWrite ? 'graphql-mutation' : 'graphql', isWrite, carryOut };
}

/** Errors come with status 200. Any but a refusal means that the query or the answer breaks the schema. */
function execute(rootValue: object, { query, variables }: Json, complain: (problem: string) => void): Answer {
  const document = parse(query);
  const invalid = validate(schema, document);
  const { data, errors = [] } =
    invalid.length > 0
      ? { data: undefined, errors: invalid }
      : executeSync({ schema, document, rootValue, variableValues: variables });
  const reported = errors.map(({ message, path, originalError }) => {
    if (!(originalError instanceof Refusal)) complain(message);
    const status = originalError instanceof Refusal ? originalError.status : 0;
    return { type: { 403: 'FORBIDDEN', 404: 'NOT_FOUND' }[status], path, message };
  });
  return { status: 200, body: { data, errors: reported.length > 0 ? reported : undefined } };
}
