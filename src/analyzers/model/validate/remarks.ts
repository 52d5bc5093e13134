/** The parts of an answer that are not findings, held against the diff. */
import type { Answer, FileSummary, OpenQuestion } from '../../../core/answer.js';
import { oneLine, truncate } from '../../../core/text.js';
import type { Anchor } from './diff-search.js';
import type { Sources } from './evidence.js';
import { changedQuote, diffsMeantBy } from './whereabouts.js';

const MOST = { questions: 3, questionLength: 600, checkLength: 300, summaryLength: 140 };

/** The changed lines that, by the model's word, fix an earlier finding. */
export interface Resolution extends Anchor {
  id: string;
  path: string;
}

/** An entry that quotes no changed code rests on a reply or on second thoughts, and neither is a fix. */
export function checkResolved(entries: Answer['resolved'], sources: Sources): Resolution[] {
  return entries.flatMap(({ id, path, quote }) => {
    const found = changedQuote({ path, quote }, sources);
    return found ? { id, path: found.diff.file.path, ...found.anchor } : [];
  });
}

export function checkQuestions(questions: Answer['questions'], sources: Sources): OpenQuestion[] {
  return questions.slice(0, MOST.questions).map(({ path, line, question, check }) => ({
    path: changedPath(path, sources) ?? path,
    line,
    question: truncate(oneLine(question), MOST.questionLength),
    check: truncate(oneLine(check), MOST.checkLength),
  }));
}

/** One line for each file that is really in the diff. */
export function checkChanges(changes: Answer['changes'], sources: Sources): FileSummary[] {
  const byPath = new Map(changes.map(({ path, summary }) => [changedPath(path, sources), summary]));
  return [...byPath].flatMap(([path, summary]) =>
    path ? { path, summary: truncate(oneLine(summary), MOST.summaryLength) } : [],
  );
}

function changedPath(written: string, sources: Sources): string | undefined {
  const [only, another] = diffsMeantBy(written, sources);
  return another ? undefined : only?.file.path;
}
