import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

// biome-ignore lint/suspicious/noExplicitAny: the description, and the payloads checked against it, are free-form JSON.
export type Json = any;

/** GitHub's schemas take a second to load and compile, so a Jest worker keeps them from one test file to the next. */
function loadOnce(file: string) {
  const require = globalThis.jestWorker?.require ?? createRequire(import.meta.url);
  return require(fileURLToPath(new URL(file, import.meta.url)));
}

export const { operationsNamed, requestProblems, describedAnswer } = loadOnce('rest-schema.cjs');
export const { runQuery } = loadOnce('graphql-schema.cjs');
