/** Keeps the model's summary, walkthrough, questions and unplaced claims current from push to push, without a call. */
import type { CheckedAnswer } from '../../analyzers/model/analyze.js';
import type { Remarks } from '../../core/answer.js';
import { type ChangedFile, diffLines } from '../../core/change.js';
import { groupBy, unique } from '../../core/collections.js';
import { compareSeverity, type Place } from '../../core/finding.js';
import { type Ledger, MODEL_CHECK } from '../../core/ledger.js';
import { truncate } from '../../core/text.js';
import type { Assessment, State } from '../state.js';
import { withoutSource } from '../track/without-source.js';
import type { PatchKeys } from './plan.js';

const MOST = { summaries: 3, textLength: 600, unplaced: 10 };

/** The answer's prose within bounds and without source text, which state may not hold. */
export function fitToStore(answer: CheckedAnswer, files: readonly ChangedFile[]): CheckedAnswer {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const fit = (text: string, path = '') => {
    const file = byPath.get(path);
    return truncate(withoutSource(text, file && diffLines(file).map((line) => line.text)), MOST.textLength);
  };
  const { questions, unplaced, changes } = answer.remarks;
  const remarks = {
    questions: questions.map((each) => ({
      ...each,
      question: fit(each.question, each.path),
      check: fit(each.check, each.path),
    })),
    unplaced: unplaced
      .toSorted((a, b) => compareSeverity(a.severity, b.severity))
      .slice(0, MOST.unplaced)
      .map((each) => ({ ...each, title: fit(each.title, each.path), body: fit(each.body, each.path) })),
    changes: changes.map(({ path, summary }) => ({ path, summary: fit(summary, path) })),
  };
  return { ...answer, remarks, summary: answer.summary && fit(answer.summary) };
}

/** Files each remark under its file's patch. One about a file that the call did not read goes with the first that it did. */
export function byPatch(remarks: Remarks, paths: readonly string[], keys: PatchKeys): Assessment['remarks'] {
  const read = new Set(paths);
  const homeOf = ({ path }: { path: string }) => (read.has(path) ? path : paths[0]);
  const [questions, unplaced] = [groupBy(remarks.questions, homeOf), groupBy(remarks.unplaced, homeOf)];
  const summaries = new Map(remarks.changes.map(({ path, summary }) => [path, summary]));
  return paths.flatMap((path) => {
    const said = { summary: summaries.get(path), questions: questions.get(path), unplaced: unplaced.get(path) };
    return Object.values(said).some(Boolean) ? { patch: keys.get(path) ?? '', ...said } : [];
  });
}

/** A patch keeps its key through a rename and a rebase, so the places of its remarks must move with it. */
export function followPatches(
  assessments: readonly Assessment[],
  keys: PatchKeys,
  files: readonly ChangedFile[],
): Assessment[] {
  const byKey = new Map(files.map((file) => [keys.get(file.path), file]));
  return assessments.map((assessment) => ({
    ...assessment,
    remarks: assessment.remarks?.map((said) => {
      const file = byKey.get(said.patch);
      if (!file || !(said.questions || said.unplaced)) return said;
      const starts = file.hunks.map(({ lines }) => lines.find(({ newLine }) => newLine)?.newLine ?? 0);
      const now = { path: file.path, starts };
      const then = said.at ?? now;
      const moved = <Remark extends Place>(remark: Remark): Remark => {
        if (remark.path !== then.path) return remark;
        const hunk = Math.max(
          0,
          then.starts.findLastIndex((start) => start <= remark.line),
        );
        const shift = (starts[hunk] ?? 0) - (then.starts[hunk] ?? 0);
        return { ...remark, path: now.path, line: remark.line && Math.max(1, remark.line + shift) };
      };
      return { ...said, at: now, questions: said.questions?.map(moved), unplaced: said.unplaced?.map(moved) };
    }),
  }));
}

/** The remarks on the present patches, riskiest file first. */
export function storedRemarks(keys: PatchKeys, assessments: readonly Pick<Assessment, 'remarks'>[]): Remarks {
  const stored = groupBy(
    assessments.flatMap(({ remarks = [] }) => remarks),
    ({ patch }) => patch,
  );
  const present = [...keys].map(([path, key]) => ({ path, said: stored.get(key) ?? [] }));
  return {
    questions: present.flatMap(({ said }) => said.flatMap(({ questions = [] }) => questions)),
    unplaced: present.flatMap(({ said }) => said.flatMap(({ unplaced = [] }) => unplaced)),
    changes: present.flatMap(({ path, said }) => {
      const summary = said.find((each) => each.summary)?.summary;
      return summary ? { path, summary } : [];
    }),
  };
}

/** A file that was read only in part has no assessment, yet what was said of that part is shown. */
export function presentRemarks(
  keys: PatchKeys,
  ledger: Ledger,
  assessments: readonly Assessment[],
  answers: readonly CheckedAnswer[],
): Remarks {
  const missed = new Set([...keys].flatMap(([path, key]) => (ledger.covers(path, MODEL_CHECK) ? [] : key)));
  const onParts = answers.flatMap(({ remarks, paths }) => byPatch(remarks, paths, keys) ?? []);
  return storedRemarks(keys, [...assessments, { remarks: onParts.filter(({ patch }) => missed.has(patch)) }]);
}

/** Every call sums up the whole change. An earlier summary stands only while all the patches that it spoke of do. */
export function presentSummary(keys: PatchKeys, earlier: State, answers: readonly CheckedAnswer[]): string | undefined {
  const fresh = unique(answers.flatMap(({ summary }) => summary || [])).slice(0, MOST.summaries);
  if (fresh.length > 0) return fresh.join(' ');
  const present = new Set(keys.values());
  const isCurrent = earlier.verdicts.every(({ patches }) => patches.every((key) => present.has(key)));
  return isCurrent ? earlier.model?.summary : undefined;
}
