// How often the rules are right on whole packages or repositories.
// Usage: [--language NAME] [--unlabelled] [--tuning-only] [REPOSITORY...], each a URL or a folder.
// `--unlabelled` shows the findings that still need a verdict.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { groupBy } from '../../src/core/collections.js';
import { blocks, type Finding } from '../../src/core/finding.js';
import { count, digest } from '../../src/core/text.js';
import { CORPUS, HELD_OUT } from './corpus.js';
import { type Review, reviewPackage, reviewRepository } from './review.js';

const SAMPLE_SIZE = 25;

const { values: options, positionals: repositories } = parseArgs({
  options: { language: { type: 'string' }, unlabelled: { type: 'boolean' }, 'tuning-only': { type: 'boolean' } },
  allowPositionals: true,
});

interface Case {
  /** `package path:line rule`, as in labels.tsv. */
  key: string;
  finding: Finding;
  folder: string;
}

function readLabels(): Map<string | undefined, string | undefined> {
  const rows = readFileSync(new URL('labels.tsv', import.meta.url), 'utf8').split('\n');
  return new Map(rows.map((row) => row.split('\t')).map(([key, verdict]) => [key, verdict]));
}

function casesOf({ name, folder, findings }: Review): Case[] {
  return findings.map((finding) => ({
    key: `${name} ${finding.path}:${finding.line} ${finding.rule}`,
    finding,
    folder,
  }));
}

/** Ordered by hash, so that nobody picks the sample and a changed rule keeps most of it. */
function sampleOf(cases: Case[]): Case[] {
  return cases.toSorted((a, b) => digest(a.key).localeCompare(digest(b.key))).slice(0, SAMPLE_SIZE);
}

function show({ key, finding, folder }: Case): void {
  const lines = readFileSync(join(folder, finding.path), 'utf8').split('\n');
  const around = blocks(finding.severity) ? 4 : 1;
  const excerpt = lines.slice(Math.max(0, finding.line - 1 - around), finding.line + around);
  console.log(`\n${key} (${finding.severity})\n${excerpt.map((line) => `  ${line.trim().slice(0, 150)}`).join('\n')}`);
}

async function measure<Source>(title: string, sources: Source[], review: (source: Source) => Promise<Review>) {
  const reviews: Review[] = [];
  for (const source of sources) reviews.push(await review(source));
  const lines = reviews.reduce((total, review) => total + review.lines, 0);
  const labels = readLabels();
  const labelled = (cases: Case[], verdict?: string) => cases.filter(({ key }) => labels.get(key) === verdict);

  const groups = groupBy(reviews.flatMap(casesOf), ({ finding }) =>
    [finding.rule.split('/')[0], blocks(finding.severity) ? 'yes' : 'no'].join(' | '),
  );
  const rows = [...groups.keys()].sort().map((label) => {
    const all = groups.get(label) ?? [];
    return { label, all, read: label.endsWith('yes') ? all : sampleOf(all) };
  });
  console.log(`\n${title}: ${sources.length}, with ${count(lines, 'reviewed line')}\n`);
  console.log('| Rule | Blocks | Findings | Read | True | Deliberate | False |\n|---|---|--:|--:|--:|--:|--:|');
  for (const { label, all, read } of rows) {
    const verdicts = ['true', 'deliberate', 'false'].map((verdict) => labelled(read, verdict).length);
    console.log(`| ${[label, all.length, read.length, ...verdicts].join(' | ')} |`);
  }

  const blockers = rows.flatMap(({ read }) => read).filter(({ finding }) => blocks(finding.severity));
  const per200k = (cases: Case[]) => ((cases.length / lines) * 200_000).toFixed(2);
  const unwanted = blockers.filter(({ key }) => labels.get(key) !== 'true');
  console.log(`\nFalse blockers in 200,000 lines: ${per200k(labelled(blockers, 'false'))}`);
  console.log(`Counting deliberate and unlabelled ones too: ${per200k(unwanted)}`);

  const unlabelled = rows.flatMap(({ read }) => labelled(read));
  if (unlabelled.length === 0) return;
  console.log(`${count(unlabelled.length, 'finding')} without a verdict in labels.tsv; --unlabelled shows them.`);
  if (options.unlabelled) unlabelled.forEach(show);
  if (labelled(blockers).length > 0) process.exitCode = 1;
}

if (repositories.length > 0) {
  await measure('Repositories', repositories, (source) => reviewRepository(source, options.language));
} else {
  await measure('Packages used in tuning', CORPUS, reviewPackage);
  if (!options['tuning-only']) await measure('Packages held out', HELD_OUT, reviewPackage);
}
