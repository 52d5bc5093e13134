import { readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { getInput } from '@actions/core';
import type { Environment } from '../../core/fetch.js';
import { readNamedFile } from '../../core/files.js';
import { remoteReader } from '../../hosts/registry.js';

/** An input has no default of its own, so that an unset one leaves the config file's setting alone. */
export function readInputs(env: Environment) {
  const optional = (name: string) => getInput(name) || undefined;
  return {
    host: optional('host'),
    token: optional('github-token'),
    apiKey: optional('api-key'),
    baseUrl: optional('base-url'),
    number: getInput('pr-number'),
    instance: getInput('id'),
    sarif: getInput('sarif'),
    configToken: optional('config-token'),
    config: {
      input: optional('config'),
      readRemote: remoteReader(optional('host'), env, optional('config-token') ?? optional('github-token') ?? ''),
      path: optional('config-path'),
      overrides: {
        provider: optional('provider'),
        model: optional('model'),
        mode: optional('mode'),
        effort: optional('effort'),
        logOnly: optional('log-only'),
        failOnCoverage: optional('fail-on-coverage'),
      },
    },
  };
}

export type Inputs = ReturnType<typeof readInputs>;

/** The `sarif` input: files or folders of them, on separate lines or between commas. */
export async function readSarifInput(input: string, workspace: string) {
  const typed = input
    .split(/[\n,]/)
    .map((name) => name.trim())
    .filter(Boolean);
  const names = await Promise.all(typed.map((name) => sarifFilesAt(name, workspace)));
  return Promise.all(names.flat().map((name) => readNamedFile(workspace, name, 'SARIF file')));
}

async function sarifFilesAt(name: string, workspace: string): Promise<string[]> {
  const entries = await readdir(resolve(workspace, name)).catch(() => []);
  const logs = entries.filter((entry) => /\.sarif(\.json)?$/.test(entry)).sort();
  return logs.length > 0 ? logs.map((entry) => join(name, entry)) : [name];
}
