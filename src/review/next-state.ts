import type { ChangedFile } from '../core/change.js';
import type { Silenced } from '../core/finding.js';
import { type Ledger, MODEL_CHECK } from '../core/ledger.js';
import type { ModelReview } from './model/types.js';
import type { FindingRecord, State } from './state.js';
import type { ChangeMap } from './track/code-map.js';
import { skippedNewKeys } from './track/earlier.js';

/** Of a larger change no list is kept, and any changed line that the model quotes counts as new. */
const MAX_LISTED_LINES = 1500;

interface Results {
  records: FindingRecord[];
  model: ModelReview;
  diff: ChangeMap;
  ledger: Ledger;
  skipped: readonly { file: ChangedFile }[];
  /** The model's findings that an ignore comment covers. */
  silenced: readonly { use: Silenced }[];
}

/** What the next run starts from. */
export function nextState(earlier: State, { records, model, diff, ledger, skipped, silenced }: Results): State {
  const skippedNew = skippedNewKeys(
    records,
    skipped.map(({ file }) => file),
  );
  const carried = { ...earlier, findings: records, skippedNew };
  const { usage } = model;
  const results = ledger.rows.filter(({ check }) => check === MODEL_CHECK).map(({ result }) => result);
  // A run that should have had a model does not make the next one forget that there was one.
  if (!usage) return { ...carried, model: results.includes('missed') ? earlier.model : undefined };

  const before = model.hasFreshBudget ? { tokens: 0, dollars: 0 } : earlier.spent;
  const stillSilenced = earlier.silenced?.filter(({ path }) => ledger.resultOf(path, MODEL_CHECK) === 'cached') ?? [];
  return {
    ...carried,
    verdicts: model.assessments,
    changedLines: changedLinesFor(records, diff, earlier),
    silenced: [...stillSilenced, ...silenced.map(({ use }) => use)],
    spent: {
      tokens: before.tokens + usage.inputTokens + usage.outputTokens,
      dollars: before.dollars + (usage.dollars ?? 0),
    },
    model: {
      names: model.names.length > 0 ? model.names : (earlier.model?.names ?? []),
      summary: model.summary,
    },
  };
}

/** For each change in which a model reported a finding that still stands, the keys of that change's lines. */
function changedLinesFor(records: readonly FindingRecord[], diff: ChangeMap, { changedLines }: State) {
  const standing = records.filter(({ status, fixedBy }) => status === 'open' || fixedBy?.length);
  const changes = new Set(standing.flatMap(({ reportedIn }) => reportedIn || []));
  const size = diff.all.reduce((lines, { file }) => lines + file.added + file.removed, 0);
  const present = changes.has(diff.digest) && size <= MAX_LISTED_LINES ? [...diff.changedLineKeys()].join(' ') : '';
  const lists = Object.entries({ ...changedLines, [diff.digest]: present });
  return Object.fromEntries(lists.filter(([change, keys]) => keys && changes.has(change)));
}
