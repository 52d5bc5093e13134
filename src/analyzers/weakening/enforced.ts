import type { ChangedFile, Tree } from '../../core/change.js';
import { isPipeline, readPipelines } from './ci.js';
import { changedOn, type Weakening } from './edit.js';

/** Strictness as a project's files spell it, and as a pipeline does. */
const SPELLINGS: readonly { inProject: RegExp; inPipeline: RegExp }[] = [
  { inProject: /(?:deny|forbid)\(warnings|-D ?warnings/, inPipeline: /-D ?warnings|--deny[ =]warnings/ },
  { inProject: /werror/i, inPipeline: /-Werror(?!=)|werror\w*(?:=(?:on|true|1)| |$)/i },
  { inProject: /WarningsAsErrors/i, inPipeline: /warnaserror|WarningsAsErrors=true/i },
  { inProject: /failOnWarning/, inPipeline: /--fail-on-warning/ },
  { inProject: /^\W*strict\b/, inPipeline: /(?:mypy|tsc)\b.* --strict(?![\w-])/ },
];

/** Leaves out strictness that a file gives up while a pipeline still demands it. */
export async function withoutEnforced(found: Map<ChangedFile, Weakening[]>, tree?: Tree) {
  const spellingOf = (file: ChangedFile, { side, index }: Weakening) => {
    const text = changedOn(side, file).find((line) => line.index === index)?.text ?? '';
    return isPipeline(file.path) ? undefined : SPELLINGS.find(({ inProject }) => inProject.test(text))?.inPipeline;
  };
  if (![...found].some(([file, all]) => all.some((each) => spellingOf(file, each)))) return found;
  const lines = await readPipelines(tree);
  const isEnforced = (spelling?: RegExp) => spelling && lines.some((text) => spelling.test(text));
  return new Map([...found].map(([file, all]) => [file, all.filter((each) => !isEnforced(spellingOf(file, each)))]));
}
