import { selectFiles } from '../change/select/select.js';
import type { Report } from '../core/report.js';
import { digest } from '../core/text.js';
import { SyntaxParser } from '../languages/parser.js';
import { conclude } from './conclude.js';
import { noModelReview } from './model-review.js';
import { buildReport } from './report.js';
import { noHistory, type ReviewRequest, type Run } from './request.js';
import { scanChange, survey } from './scan.js';
import type { State } from './state.js';
import { ChangeMap, patchDigest } from './track/code-map.js';

export interface Review {
  report: Report;
  /** What the next run on this pull request starts from. */
  state: State;
  changeDigest: string;
}

/** Select files → rules → model → validate → gate → track → decide. It writes nothing anywhere. */
export async function reviewChange(request: ReviewRequest): Promise<Review> {
  const run = await startRun(request);
  const stage = run.session && (await import('./model-stage.js'));
  const assignment = run.session && (await stage?.assignFiles(run, run.session));

  const surroundings = await survey(run, Boolean(assignment?.paths.length) && !run.modelWithheld);
  const scan = await scanChange(run, surroundings.breakage);
  let model = stage && assignment ? await stage.consultModel(assignment, surroundings, scan.known) : noModelReview();

  if (stage && assignment) {
    const { soleObstacles } = conclude(run, run.history, scan, model);
    if (soleObstacles.length > 0) model = await stage.reconsider(assignment, scan.known, model, soleObstacles);
  }

  const history = (await run.refreshHistory?.()) ?? run.history;
  const conclusion = conclude(run, history, scan, model);
  const report = buildReport(run, { history, scan, model, surroundings, conclusion });
  return { report, state: conclusion.state, changeDigest: run.changeDigest };
}

export async function startRun(request: ReviewRequest): Promise<Run> {
  const { settings, pullRequest } = request;
  const open = request.history?.state.findings.filter(({ status }) => status === 'open') ?? [];
  const selection = await selectFiles(request.change, settings.config, {
    trustNewHeaders: !pullRequest?.isFork,
    pathsWithOpenFindings: open.map(({ path }) => path),
  });
  const change = { ...request.change, files: selection.files };
  return {
    ...request,
    change,
    history: request.history ?? noHistory(),
    selection,
    parser: new SyntaxParser(),
    map: new ChangeMap(change.files),
    // Only a pull request has other runs to compare with.
    changeDigest: pullRequest ? digest(change.files.map(patchDigest).sort(), 8) : '',
  };
}
