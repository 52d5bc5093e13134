const { readFileSync } = require('node:fs');
const Ajv = require('ajv');
const addFormats = require('ajv-formats');

// Every program that a test starts pays for the size of this process, so the webhooks and examples are left out.
const description = JSON.parse(readFileSync(require.resolve('@octokit/openapi/generated/api.github.com.json'), 'utf8'));
for (const holder of [description, description.components])
  for (const part of ['x-webhooks', 'examples']) delete holder[part];

/** Literal segments win over parameters: `/issues/comments/1` is not `/issues/{number}/1`. */
function operationsNamed(ids) {
  const paths = Object.keys(description.paths).sort((a, b) => a.split('{').length - b.split('{').length);
  return paths.flatMap((path) =>
    Object.entries(description.paths[path])
      .filter(([, spec]) => ids.includes(spec.operationId))
      .map(([method, spec]) => {
        const pattern = new RegExp(
          `^${path.replace(/\{(\w+)\}/g, (_, name) => `(?<${name}>${name === 'path' ? '.+' : '[^/]+'})`)}$`,
        );
        return { id: spec.operationId, method: method.toUpperCase(), pattern, spec };
      }),
  );
}

function follow(node) {
  if (!node?.$ref) return node;
  const [, , section, name] = node.$ref.split('/');
  return follow(description.components[section][name]);
}

const jsonSchemaOf = (holder) => follow(holder)?.content?.['application/json']?.schema;

const ajv = new Ajv({ strict: false, logger: false, validateSchema: false, inlineRefs: false, code: { optimize: 0 } });
addFormats(ajv);
const registered = new Set();
const validators = new Map();

/** OpenAPI 3.0 says `nullable` where JSON Schema has a null type. Named schemas are added as they are met. */
function toJsonSchema(schema) {
  if (typeof schema !== 'object') return schema;
  if (schema.$ref) {
    const name = schema.$ref.split('/').at(-1);
    if (!registered.has(name)) {
      registered.add(name);
      ajv.addSchema(toJsonSchema(follow(schema)), name);
    }
    return { $ref: name };
  }
  const { nullable, example: _example, discriminator: _discriminator, ...converted } = schema;
  for (const key of ['items', 'additionalProperties']) converted[key] &&= toJsonSchema(converted[key]);
  for (const key of ['allOf', 'anyOf', 'oneOf']) converted[key] &&= converted[key].map(toJsonSchema);
  converted.properties &&= Object.fromEntries(
    Object.entries(converted.properties).map(([name, property]) => [name, toJsonSchema(property)]),
  );
  return nullable ? { anyOf: [converted, { type: 'null' }] } : converted;
}

/** The parts of a schema that describe an object: all of `allOf`, and every choice of the others. */
function partsOf(schema, choices) {
  const own = follow(schema);
  const nested = [...(own.allOf ?? []), ...choices([...(own.oneOf ?? []), ...(own.anyOf ?? [])])];
  return [own, ...nested.flatMap((part) => partsOf(part, choices))];
}

const propertyOf = (parts, name) => parts.map((part) => part.properties?.[name]).find(Boolean);

/** The description allows unknown fields everywhere, but here one can only be a misspelling. */
function unknownFields(schema, value, place) {
  if (typeof value !== 'object' || value === null) return [];
  const parts = partsOf(schema, (all) => all);
  if (Array.isArray(value)) {
    const items = parts.find((part) => part.items)?.items;
    return items ? value.flatMap((item) => unknownFields(items, item, `${place}[]`)) : [];
  }
  if (!parts.some((part) => part.properties)) return [];
  return Object.entries(value).flatMap(([name, field]) => {
    const property = propertyOf(parts, name);
    return property ? unknownFields(property, field, `${place}.${name}`) : [`${place}.${name} is not described`];
  });
}

function problemsWith(schema, value, place) {
  const validate = validators.get(schema) ?? ajv.compile(toJsonSchema(schema));
  validators.set(schema, validate);
  const invalid = validate(value) ? [] : [ajv.errorsText(validate.errors, { dataVar: place })];
  return [...invalid, ...unknownFields(schema, value, place)];
}

function requestProblems({ spec }, given, body) {
  const described = (spec.parameters ?? []).map(follow);
  const problems = Object.entries(given).flatMap(([name, text]) => {
    const schema = described.find((parameter) => parameter.name === name)?.schema;
    if (!schema) return [`parameter ${name} is not described`];
    return problemsWith(schema, follow(schema).type === 'integer' ? Number(text) : text, name);
  });
  const schema = jsonSchemaOf(spec.requestBody);
  if (body === undefined) return spec.requestBody?.required ? [...problems, 'the body is missing'] : problems;
  return [...problems, ...(schema ? problemsWith(schema, body, 'request') : ['no body is described'])];
}

/** Any route can answer with these, though few of them say so. */
const UNIVERSAL_STATUSES = [401, 403, 404, 410, 422];

/** Adds the required fields that say nothing here, such as URL templates, and checks the whole. */
function describedAnswer({ spec }, status, given) {
  if (!spec.responses[status]) {
    return { body: given, problems: UNIVERSAL_STATUSES.includes(status) ? [] : [`status ${status} is not described`] };
  }
  const schema = jsonSchemaOf(spec.responses[status]);
  if (!schema) return { body: given, problems: [] };
  const body = completed(schema, given);
  return { body, problems: problemsWith(schema, body, 'answer') };
}

const FILLERS = {
  uri: 'https://example.com/',
  email: 'test@example.com',
  'date-time': '2026-01-01T00:00:00Z',
  string: '',
  integer: 0,
  number: 0,
  boolean: false,
};

function completed(schema, value) {
  const parts = partsOf(schema, (choices) => choices.slice(0, 1));
  const { type, format, items, enum: allowed } = Object.assign({}, ...parts);
  if (value === undefined) {
    if (parts[0].nullable) return null;
    if (type === 'array') return [];
    if (type in FILLERS) return allowed?.[0] ?? FILLERS[format] ?? FILLERS[type];
  } else if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return items ? value.map((item) => completed(items, item)) : value;

  const given = Object.keys(value ?? {}).filter((name) => value[name] !== undefined);
  const names = new Set([...given, ...parts.flatMap((part) => part.required ?? [])]);
  return Object.fromEntries([...names].map((name) => [name, completed(propertyOf(parts, name) ?? {}, value?.[name])]));
}

module.exports = { operationsNamed, requestProblems, describedAnswer };
