import { selectFiles } from '../change/select/select.js';
import { ruleSettings } from '../config/rule-settings.js';
import type { ChangedFile } from '../core/change.js';
import { Ledger } from '../core/ledger.js';
import type { Report } from '../core/report.js';
import { pathsWithMaskedCode } from '../secrets/redact.js';
import { analyze } from './analyze.js';
import type { Background } from './background.js';
import { openContext } from './context.js';
import { coverageOf, rowsOfUnchecked } from './coverage.js';
import { decide, reasonsForPeople } from './decide.js';
import { historyOf } from './history.js';
import { reviewWithModel } from './model/stage.js';
import { nextState } from './next-state.js';
import { applyPolicy } from './policy/policy.js';
import { buildReport } from './report.js';
import type { Run } from './setup.js';
import type { State } from './state.js';
import { ChangeMap } from './track/code-map.js';
import { earlierFindings, pathsWithOpenFindings } from './track/earlier.js';
import { track } from './track/track.js';

export interface Review {
  report: Report;
  ledger: Ledger;
  /** The change's files, as they were treated. */
  files: ChangedFile[];
  /** What the next run on this change starts from. */
  state: State;
  changeDigest: string;
}

/** Select → analyze → policy → track → decide. It writes nothing anywhere. */
export async function runReview(run: Run, background: Background): Promise<Review> {
  const { settings, parser } = run;
  const { config } = settings;
  const { pullRequest, memory, history: first = historyOf() } = background;
  const dismissers = { dismissBy: config.dismissBy, author: pullRequest?.author };

  const selection = await selectFiles(run.change, config, {
    trustNewHeaders: !pullRequest?.isFork,
    pathsWithOpenFindings: pathsWithOpenFindings(first.state),
  });
  const change = { ...run.change, files: selection.files };
  const reviewed = selection.reviewed.map(({ file }) => file);
  const diff = new ChangeMap(change.files, { isTracked: background.history !== undefined });
  const settingOf = ruleSettings(config);
  const trustsAuthor = !pullRequest || (!pullRequest.isFork && config.dismissBy === 'write');
  const policy = { change, reviewed, settingOf, trustsAuthor, parser };

  const context = await openContext({ change, reviewed, config, parser, cacheDir: run.cacheDir });
  const analyses = [...(await analyze({ change, reviewed, settings, parser }, settingOf, run)), context.breakage];
  const scanned = await applyPolicy(analyses, policy);

  const masked = run.session && config.autoApprove.enabled ? await pathsWithMaskedCode(reviewed, run.knownSecrets) : [];
  const forPeople = reasonsForPeople({ settings, selection, scanned, masked });
  const known = { analyses, findings: scanned.kept, forPeople, records: earlierFindings([first], diff, dismissers) };
  const model = await reviewWithModel({ ...run, change }, background, { reviewed, diff, context, known });
  const claimed = await applyPolicy([model], policy);

  const history = (await background.refreshHistory?.()) ?? first;
  const earlier = earlierFindings([first, history], diff, dismissers);
  const rows = [...analyses, model].flatMap((analysis) => analysis.rows);
  const ledger = new Ledger([...rows, ...rowsOfUnchecked(selection.skipped, earlier, config)]);
  const findings = [...scanned.kept, ...claimed.kept];
  const silenced = [...scanned.silenced, ...claimed.silenced];
  const tracked = track(earlier, { diff, ledger, findings, silenced, model, history, dismissers, memory });

  const coverage = coverageOf(ledger);
  const { records } = tracked;
  const { assessments } = model;
  const decision = decide({
    config,
    files: change.files,
    records,
    coverage,
    assessments,
    forPeople,
    pullRequest,
    history,
  });
  const state = nextState(history.state, { records, model, diff, ledger, silenced: claimed.silenced });
  const notes = [...(change.notes ?? []), ...[...analyses, context, model].flatMap((each) => each.notes ?? [])];
  const results = { change, selection, ledger, tracked, model, state, silenced: scanned.silenced, notes };
  const report = buildReport({ ...decision, coverage }, results, { history, memory });
  return { report, ledger, state, files: change.files, changeDigest: diff.digest };
}
