import type { ChangedFile, Hunk } from '../core/change.js';
import { digest } from '../core/text.js';
import { holdsExamples } from '../languages/path-kind.js';
import { findSecrets } from './find.js';
import { HunkText } from './lines.js';
import { type Match, partsOf } from './match.js';
import { startsContainers } from './paths.js';
import { findTokens } from './tokens.js';
import { looksRandom } from './values.js';

/** A credential that a change adds. It does not hold the value. */
export interface AddedSecret {
  kind: string;
  name: string;
  line: number;
  endLine: number;
  /** A private key among tests or examples: nearly always made for them, and nothing in it can tell. */
  isTestKey: boolean;
  /** Only loosely tied to the name of a credential. */
  isSuspected?: boolean;
  /** Equal for equal values. A weak password could be guessed from it, so it is never shown or stored. */
  valueDigest: string;
}

/** At most one for each line. */
export async function findAddedSecrets(file: ChangedFile): Promise<AddedSecret[]> {
  const secrets: AddedSecret[][] = [];
  for (const hunk of file.hunks) secrets.push(await scanHunk(hunk, file.path));
  return secrets.flat().sort((a, b) => a.line - b.line);
}

/** A provider's token in a name that the change gives to a file. */
export async function findSecretInName(file: ChangedFile): Promise<AddedSecret | undefined> {
  const { path, oldPath, status } = file;
  if (status !== 'added' && status !== 'renamed') return undefined;
  const match = (await findTokens(path)).find(
    ({ confidence, start, end }) => confidence === 'certain' && !oldPath?.includes(path.slice(start, end)),
  );
  if (!match) return undefined;
  const valueDigest = digest(path.slice(match.start, match.end));
  return { kind: match.kind, name: match.name, line: 1, endLine: 1, isTestKey: false, valueDigest };
}

async function scanHunk(hunk: Hunk, path: string): Promise<AddedSecret[]> {
  if (!hunk.lines.some((line) => line.kind === 'add')) return [];
  const side = HunkText.after(hunk.lines);
  const matches = await findSecrets(side.text, path, { eager: false });
  if (matches.length === 0) return [];

  const amongExamples = holdsExamples(path);
  const secrets: AddedSecret[] = [];
  const reportedLines = new Set<number>();
  for (const match of withoutExcused(matches)) {
    if (match.confidence !== 'certain' && amongExamples) continue;
    const isChosenPassword = match.kind === 'password' && !looksRandom(side.text.slice(match.start, match.end));
    if (isChosenPassword && startsContainers(path)) continue;
    const added = partsOf(match)
      .map((part) => side.locate(part).line)
      .flatMap(({ kind, newLine }) => (kind === 'add' && newLine !== undefined ? newLine : []));
    const [line] = added;
    if (line === undefined || reportedLines.has(line)) continue;
    for (const number of added) reportedLines.add(number);
    const isTestKey = match.kind === 'private-key' && amongExamples;
    const valueDigest = digest(
      partsOf(match)
        .map(({ start, end }) => side.text.slice(start, end))
        .join(''),
    );
    const { kind, name, confidence } = match;
    const isSuspected = confidence === 'suspected';
    secrets.push({ kind, name, line, endLine: added.at(-1) ?? line, isTestKey, isSuspected, valueDigest });
  }
  return secrets;
}

/** What a specific kind knows to be an example does not come back as a value assigned to `token`. */
function withoutExcused(matches: Match[]): Match[] {
  const excused = new Set<number>();
  return matches.filter(({ start, confidence }) => {
    if (confidence === 'possible') excused.add(start);
    return !excused.has(start);
  });
}
