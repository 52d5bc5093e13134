// npm run bench:odds -- [FOLDER]
// Fits the weights of src/repo/excerpts/odds.ts, and checks them by leaving out a fifth of the repositories at a time. It learns
// from the labelled places in deciding-code.jsonl and from fixed-lines.jsonl, whose places are the lines that a later
// fix changed or stood next to, and that diff mode does not show. FOLDER may hold clones named OWNER+NAME.
import { fileURLToPath } from 'node:url';
import { numbersFrom, unique } from '../../src/core/collections.js';
import { SyntaxParser } from '../../src/languages/parser.js';
import { Deadline } from '../../src/repo/deadline.js';
import { findCandidates } from '../../src/repo/excerpts/gather.js';
import { SIGNALS } from '../../src/repo/excerpts/odds.js';
import { openView } from '../../src/repo/view.js';
import { CACHE } from '../packages.js';
import { type Case, mapCases, openCase, readCases } from './cases.js';

const FOLDS = 5;
const STEPS = 80;
const STEP_SIZE = 0.3;
/** Pulls the weights towards 0, since the cases are few. */
const SHRINKAGE = 4;
/** About as many lines as a prompt has room for. */
const TOP_LINES = 300;

interface Sample {
  repo: string;
  lines: { signals: number[]; decides: boolean }[];
}

async function sampleOf(each: Case): Promise<Sample | undefined> {
  const { change, config, isShown } = await openCase(each, 'diff', process.argv[2]);
  try {
    const { before, after, title, files } = change;
    if (!before || !after || each.places.some(({ path, line }) => isShown(path, line))) return undefined;
    const view = await openView({ ...change, before, after }, { config, parser: new SyntaxParser(), cacheDir: CACHE });
    const { candidates } = await findCandidates(
      files.map(({ path }) => path),
      { view, breakage: [], budget: config.context, deadline: new Deadline(Infinity), isShown, title },
    );
    const lines = candidates.map(({ layout, line, signals }) => ({
      signals: SIGNALS.map((name) => signals[name]),
      decides: each.places.some((place) => place.path === layout.path && place.line === line),
    }));
    return { repo: each.repo, lines };
  } finally {
    await change.close();
  }
}

function oddsIn({ lines }: Sample, weights: readonly number[]): number[] {
  return lines.map(({ signals }) =>
    Math.exp(signals.reduce((sum, signal, at) => sum + signal * (weights[at] ?? 0), 0)),
  );
}

/** Gradient ascent on the logarithm of the chance that the deciding lines get together. */
function fit(samples: readonly Sample[]): number[] {
  let weights = SIGNALS.map(() => 0);
  for (let step = 0; step < STEPS; step++) {
    const slopes = weights.map((weight) => -SHRINKAGE * weight);
    for (const sample of samples) {
      const odds = oddsIn(sample, weights);
      const all = odds.reduce((sum, each) => sum + each, 0);
      const deciding = odds.reduce((sum, each, at) => sum + (sample.lines[at]?.decides ? each : 0), 0);
      sample.lines.forEach(({ signals, decides }, index) => {
        const pull = (odds[index] ?? 0) * ((decides ? 1 / deciding : 0) - 1 / all);
        for (let at = 0; at < slopes.length; at++) slopes[at] = (slopes[at] ?? 0) + pull * (signals[at] ?? 0);
      });
    }
    weights = weights.map((weight, at) => weight + (STEP_SIZE * (slopes[at] ?? 0)) / samples.length);
  }
  return weights;
}

function ranksHigh(sample: Sample, weights: readonly number[]): boolean {
  const odds = oddsIn(sample, weights);
  const best = Math.max(...odds.filter((_, at) => sample.lines[at]?.decides));
  return odds.filter((each) => each > best).length < TOP_LINES;
}

const cases = ['deciding-code.jsonl', 'fixed-lines.jsonl']
  .flatMap((name) => readCases(fileURLToPath(new URL(name, import.meta.url))))
  .filter(({ places }) => places.length > 0);
const needing = (await mapCases(cases, sampleOf)).flatMap((sample) => sample ?? []);
const samples = needing.filter(({ lines }) => lines.some(({ decides }) => decides));

const weights = fit(samples);
for (const [at, name] of SIGNALS.entries()) console.log(`${name}: ${weights[at]?.toFixed(2)},`);

const whenSeen = samples.filter((sample) => ranksHigh(sample, weights));
const repos = unique(samples.map(({ repo }) => repo));
const foldOf = ({ repo }: Sample) => repos.indexOf(repo) % FOLDS;
const whenUnseen = numbersFrom(0, FOLDS - 1).flatMap((left) => {
  const theirs = fit(samples.filter((sample) => foldOf(sample) !== left));
  return samples.filter((sample) => foldOf(sample) === left && ranksHigh(sample, theirs));
});
console.log(
  `Of ${needing.length} changes, a deciding line is a candidate in ${samples.length} and among the best ${TOP_LINES} in ` +
    `${whenSeen.length}, or in ${whenUnseen.length} with weights from the other repositories alone.`,
);
