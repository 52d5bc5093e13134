import { posix } from 'node:path';
import type { Config } from '../../config/schema.js';
import type { Tree } from '../../core/change.js';
import { unique } from '../../core/collections.js';
import { globMatcher } from '../../core/globs.js';
import { digest } from '../../core/text.js';
import { primaryModelName } from '../../llm/models.js';
import { REVIEWER_BRIEF } from './prompt/reviewer.js';

export interface PolicyFile {
  path: string;
  /** It applies to the paths that start with this: a folder and its slash, or nothing. */
  scope: string;
  /** Whole, and not yet redacted. */
  text: string;
}

/** The team's policy files, those for the whole repository first. */
export interface Policy {
  files: PolicyFile[];
}

/** A bare file name is also looked for in each folder above these paths. A name with a slash is one file, for all. */
export async function loadPolicy(trusted: Tree, config: Config, paths: readonly string[]): Promise<Policy> {
  const bareNames = config.policyFiles.filter((name) => !name.includes('/'));
  const folders = unique(paths.flatMap(foldersAbove)).sort();
  const places = [
    ...config.policyFiles.map((name) => ({ path: posix.join('.', name), scope: '' })),
    ...folders.flatMap((scope) => bareNames.map((name) => ({ path: scope + name, scope }))),
  ];
  const texts = await trusted.read(unique(places.map((place) => place.path)));
  const files = places.map((place) => ({
    ...place,
    text: (texts.get(place.path) ?? '').replaceAll('\r\n', '\n').trim(),
  }));
  return { files: files.filter((file) => file.text) };
}

function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index + 1));
}

/** What the team has said that bears on any of these paths. */
export function teamSettingsFor(paths: readonly string[], config: Config, policy: Policy) {
  const applies = (entry: { paths?: string[] }) => !entry.paths || paths.some(globMatcher(entry.paths));
  return {
    pathInstructions: config.pathInstructions.filter(applies),
    rubrics: config.rubrics.filter(applies),
    policyFiles: policy.files.filter(({ scope }) => paths.some((path) => path.startsWith(scope))),
  };
}

/** The team's own words on how to review this file. */
export function teamTextFor(path: string, config: Config, policy: Policy, guidance: readonly string[]): string {
  const { pathInstructions, policyFiles } = teamSettingsFor([path], config, policy);
  const texts = [...pathInstructions.map((entry) => entry.instructions), ...policyFiles.map((file) => file.text)];
  return [config.instructions, ...texts, ...guidance].join('\n');
}

/** Changes whenever a setting that shapes this file's review does, so that the file is read again. */
export function settingsDigest(path: string, config: Config, policy: Policy): string {
  const { provider, language, instructions, suggestions, review } = config;
  return digest([
    [REVIEWER_BRIEF, provider, primaryModelName(config), language, instructions, suggestions],
    [
      review.mode,
      review.verify,
      review.linkedIssues,
      review.mode !== 'diff' && config.context,
      review.mode === 'deep' && config.deep,
    ],
    teamSettingsFor([path], config, policy),
    ...(review.effort ? [review.effort] : []),
  ]);
}
