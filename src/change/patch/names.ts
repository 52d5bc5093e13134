import { unquotePath } from '../git/quoting.js';

const NO_FILE = '/dev/null';
/** `diff -N` dates a missing file at the start of Unix time, in the local time zone. */
const EPOCH = /\t(1970-01-01|1969-12-31) |\t\w{3} (Jan {2}1|Dec 31) [\d:]{8} 19(70|69)/;
/** Longer than two paths can be. Trying each space of a longer line would take quadratic time. */
const MAX_PAIR_LENGTH = 10_000;

/** The name on a `---` or `+++` line. Undefined where that side has no file. */
export function readSideName(line: string): string | undefined {
  const name = unquotePath((line.slice(4).split('\t', 1)[0] ?? '').trimEnd());
  return name === NO_FILE || EPOCH.test(line) ? undefined : name;
}

/** The file's path, from its two names, which may each start with a prefix such as `a/` or with a copy's folder. */
export function pathFromNames(before: string | undefined, after: string | undefined): string {
  if (before === undefined || after === undefined) return (after ?? before ?? '').replace(/^([ab]|\.)\//, '');
  const [oldParts = [], newParts = []] = [before, after].map((name) => name.replace(/^\.\//, '').split('/'));
  const lastDifference = newParts.findLastIndex((part, index) => part !== oldParts[index]);
  const isSameFile = oldParts.length === newParts.length && lastDifference < newParts.length - 1;
  if (isSameFile) return newParts.slice(lastDifference + 1).join('/');
  return newParts.slice(oldParts[0] === 'a' && newParts[0] === 'b' ? 1 : 0).join('/');
}

/** The path in `BEFORE<separator>AFTER`. Names can hold the separator too, so it looks for the cut where they agree. */
export function pathFromPair(pair: string, separator: string): string {
  const text = pair.slice(0, MAX_PAIR_LENGTH);
  const withoutPrefix = (name: string) => name.slice(name.indexOf('/') + 1);
  const cuts: [string | undefined, string | undefined][] = [];
  for (let at = text.indexOf(separator); at >= 0; at = text.indexOf(separator, at + 1)) {
    const [before = '', after = ''] = [text.slice(0, at), text.slice(at + separator.length)].map(unquotePath);
    if (before === after || withoutPrefix(before) === withoutPrefix(after)) return pathFromNames(before, after);
    cuts.push([before === NO_FILE ? undefined : before, after === NO_FILE ? undefined : after]);
  }
  if (text.endsWith(' ')) return pathFromPair(text.trimEnd(), separator);
  const [before, after] = cuts.find(([, name]) => name?.startsWith('b/')) ?? cuts[0] ?? [text, text];
  return pathFromNames(before, after);
}
