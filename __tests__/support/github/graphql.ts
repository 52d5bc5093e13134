import { authenticate, signedIn } from './access.js';
import { graphqlRoot } from './graphql-root.js';
import { type Json, runQuery } from './openapi.js';
import { type Answer, type Prepared, refusalAnswer } from './rest.js';
import { Refusal, type World } from './world.js';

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
  const { data, errors = [] } = runQuery(query, variables, rootValue);
  const reported = errors.map(({ message: wrapped, path, originalError }) => {
    // graphql wraps an error from Jest's sandbox, which is no instance of its own Error.
    const cause = originalError?.thrownValue ?? originalError;
    const message = cause?.message ?? wrapped;
    if (!(cause instanceof Refusal)) complain(message);
    const status = cause instanceof Refusal ? cause.status : 0;
    return { type: { 403: 'FORBIDDEN', 404: 'NOT_FOUND' }[status], path, message };
  });
  return { status: 200, body: { data, errors: reported.length > 0 ? reported : undefined } };
}
