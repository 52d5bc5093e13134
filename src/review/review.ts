import type { ChangedFile } from '../core/change.js';
import type { Ledger } from '../core/ledger.js';
import type { Report } from '../core/report.js';
import { analyze } from './analyze.js';
import type { Background } from './background.js';
import { ledgerOf } from './coverage.js';
import { decide } from './decide.js';
import { withCheckedFixes } from './fixes/stage.js';
import { reasonsForPeople } from './for-people.js';
import { historyOf } from './history.js';
import { reviewWithModel } from './model/stage.js';
import { nextState } from './next-state.js';
import { applyPolicy, policyFor } from './policy/policy.js';
import { buildReport } from './report.js';
import { selectScope } from './scope.js';
import type { Run } from './setup.js';
import type { State } from './state.js';
import { earlierFindings } from './track/earlier.js';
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
  const { config } = run.settings;
  const { pullRequest, memory, history: first = historyOf() } = background;
  const dismissers = { dismissBy: config.dismissBy, author: pullRequest?.author };

  const scope = await selectScope(run, background);
  const { diff, selection } = scope;
  const policy = policyFor(config, scope, run.parser, pullRequest);

  const { analyses, context } = await analyze(run, scope);
  const scanned = await applyPolicy(analyses, policy);
  const forPeople = await reasonsForPeople(run, selection, scanned);

  const known = { analyses, findings: scanned.kept, forPeople, records: earlierFindings([first], diff, dismissers) };
  const model = await reviewWithModel({ ...run, change: scope.change }, background, { ...scope, context, known });
  const claimed = await applyPolicy([model], policy);

  const [history = first, judged] = await Promise.all([
    background.refreshHistory?.(),
    Promise.all([scanned, claimed].map((each) => withCheckedFixes(each, scope.change, run))),
  ]);
  const earlier = earlierFindings([first, history], diff, dismissers);
  const ledger = ledgerOf([...analyses, model], selection.skipped, earlier, config);
  const tracked = track(earlier, { diff, ledger, judged, model, history, dismissers, memory });

  const { records } = tracked;
  const { files, skipped } = selection;
  const outcome = decide({ config, files, records, ledger, model, forPeople, pullRequest, history });
  const state = nextState(history.state, { records, model, diff, ledger, skipped, silenced: claimed.silenced });
  const notes = [scope.change, ...analyses, context, model].flatMap((stage) => stage.notes ?? []);
  const report = buildReport(outcome, { ...scope, ledger, tracked, model, state, scanned, notes }, history, memory);
  return { report, ledger, state, files, changeDigest: diff.digest };
}
