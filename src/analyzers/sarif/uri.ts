import { posix } from 'node:path';
import { unescape as decodePercent } from 'node:querystring';
import type { ArtifactLocation, ToolRun } from './log.js';

/** Bases can refer to each other in a circle. */
const DEEPEST_BASE = 10;

/** The file that a location names: absolute, or relative where the log does not say to what. */
export function pathOf(location: ArtifactLocation, run: ToolRun): string | undefined {
  let current = location.uri ? location : run.artifacts?.[location.index ?? -1]?.location;
  if (!current?.uri) return undefined;
  let path = fromUri(current.uri);
  for (let depth = 0; depth < DEEPEST_BASE && current?.uriBaseId && !posix.isAbsolute(path); depth++) {
    current = run.originalUriBaseIds?.[current.uriBaseId];
    path = posix.join(fromUri(current?.uri ?? ''), path);
  }
  return path;
}

function fromUri(uri: string): string {
  return normalisePath(decodePercent(uri.replace(/^file:(?:\/\/localhost(?=\/))?/i, '')));
}

/** One spelling for every system: forward slashes, and `C:\src` as `/c:/src`. */
export function normalisePath(path: string): string {
  const slashed = path
    .replaceAll('\\', '/')
    .replace(/^\/*([a-z]):(?=\/)/i, (_, drive: string) => `/${drive.toLowerCase()}:`);
  return posix.normalize(slashed).normalize('NFC');
}
