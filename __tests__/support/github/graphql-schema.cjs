const { readFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { buildClientSchema, executeSync, parse, validate } = require('graphql');

// The package's entry point builds the schema a second time, and its `exports` hide the file.
const packages = dirname(require.resolve('@octokit/openapi/package.json'));
const introspection = JSON.parse(readFileSync(join(packages, '../graphql-schema/schema.json'), 'utf8'));
const schema = buildClientSchema(introspection.data ?? introspection, { assumeValid: true });

const queries = new Map();

/** Checks a query against GitHub's schema, and runs it if it is valid. */
exports.runQuery = (query, variableValues, rootValue) => {
  if (!queries.has(query)) {
    const document = parse(query);
    queries.set(query, { document, errors: validate(schema, document) });
  }
  const { document, errors } = queries.get(query);
  return errors.length > 0 ? { errors } : executeSync({ schema, document, rootValue, variableValues });
};
