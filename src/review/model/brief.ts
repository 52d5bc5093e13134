import type { Brief, EarlierFinding } from '../../analyzers/model/brief.js';
import { elideFiles } from '../../analyzers/model/elide.js';
import { loadGuidelines } from '../../config/guidelines.js';
import { type ChangedFile, diffLines } from '../../core/change.js';
import { Ledger } from '../../core/ledger.js';
import type { ModelSession } from '../../llm/session.js';
import { redactFiles } from '../../secrets/redact.js';
import type { Background } from '../background.js';
import type { Run } from '../setup.js';
import type { Location } from '../track/locate.js';
import type { ModelInput } from './types.js';

/** Gathers what the model may be told. `briefFor` narrows it to the files that one pass reads. */
export async function prepareBrief(run: Run, session: ModelSession, background: Background, input: ModelInput) {
  const { reviewed, context, known } = input;
  const [files, { guidelines }] = await Promise.all([
    redactFiles(reviewed, run.knownSecrets).then((redacted) => elideFiles(redacted, run.change)),
    loadGuidelines(
      run.change.trusted,
      run.settings.config,
      reviewed.map(({ path }) => path),
    ),
  ]);
  const ledger = new Ledger(known.analyses.flatMap(({ rows }) => rows));

  async function briefFor(paths: ReadonlySet<string>, locations: ReadonlyMap<string, Location>): Promise<Brief> {
    return {
      files: files.filter(({ path }) => paths.has(path)),
      otherPaths: files.map(({ path }) => path).filter((path) => !paths.has(path)),
      title: background.title,
      description: background.description,
      guidance: background.memory?.guidance ?? [],
      issues: await background.linkedIssues?.(),
      guidelines,
      after: run.change.after,
      codeContext: await context.forModel(session.embed),
      earlier: earlierClaims(background, input, locations).map((claim) => withRemovedCode(claim, files)),
      checksOn: (path) => ledger.checksOn(path),
    };
  }
  return { files, guidelines, briefFor };
}

function earlierClaims(
  { history }: Background,
  { diff, known }: ModelInput,
  locations: ReadonlyMap<string, Location>,
): EarlierFinding[] {
  return known.records
    .filter((record) => record.source === 'model')
    .map((record) => {
      const { id, severity, title, status, dismissal } = record;
      const location = locations.get(id);
      const { line, endLine, side } = location ?? record;
      const path = (location?.map ?? diff.homeOf(record))?.file.path ?? record.path;
      const note = dismissal?.note ? [`${dismissal.by}: ${dismissal.note}`] : [];
      const replies = [...(history?.replies.get(id) ?? []), ...note];
      const evidence = record.evidence?.map((place) => ({ path: place.path, line: place.line }));
      const text = history?.texts.get(id);
      // Markers of the first release keep the failure within the body.
      const failure = text?.failure ?? text?.body ?? record.body;
      return { id, path, line, endLine, side, severity, title, status, replies, evidence, failure };
    });
}

function withRemovedCode(claim: EarlierFinding, files: readonly ChangedFile[]): EarlierFinding {
  const { path, side, line, endLine = line } = claim;
  const file = side === 'LEFT' && files.find((each) => each.path === path);
  if (!file) return claim;
  const removed = diffLines(file).filter(
    ({ kind, oldLine = 0 }) => kind === 'del' && line <= oldLine && oldLine <= endLine,
  );
  return { ...claim, removedCode: removed.map(({ text }) => text).join('\n') };
}
