import { unique } from '../../../core/collections.js';

/** What a path from a model may stand for, the literal reading first: a real folder can be called `a`. */
export function pathReadings(written: string): string[] {
  const bare = written
    .trim()
    .replace(/^([`"'])(.*)\1$/, '$2')
    .replace(/:\d+(?:[-:]\d+)?$/, '')
    .replaceAll('\\', '/')
    .replace(/^(?:\.?\/)+/, '');
  return unique([written, bare, bare.replace(/^[ab]\//, '')]);
}

export function lookUpPath<Value>(written: string, byPath: ReadonlyMap<string, Value>): [string, Value] | undefined {
  for (const path of pathReadings(written)) {
    const value = byPath.get(path);
    if (value !== undefined) return [path, value];
  }
  return undefined;
}
