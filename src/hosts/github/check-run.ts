import * as z from 'zod';
import { digest, firstBytes, truncate } from '../../core/text.js';
import { call, inRepository } from '../api/request.js';
import { ignoring } from '../errors.js';
import type { Annotation, CheckRun } from '../host.js';
import type { GitHub } from './client.js';

const ANNOTATIONS_PER_REQUEST = 50;
const MAX_TITLE = 255;
const MAX_TEXT_BYTES = 65_535;
const PUBLISH = { action: 'publish the check run', permission: 'checks: write' };

const postedRun = z.object({
  id: z.number(),
  external_id: z.string().nullish(),
  output: z.object({ annotations_count: z.number().nullish() }).nullish(),
});

/**
 * The check run is complete from its first request, since one left in progress would outlive a killed job.
 * Updates append annotations, so an interrupted run is continued from the number that it holds.
 */
export async function publishCheckRun(github: GitHub, check: CheckRun): Promise<void> {
  const { checks } = github.octokit.rest;
  const { name, head, conclusion } = check;
  // Not of the texts, which differ between a run that asked the model and one that remembered its answer.
  const places = check.annotations.map(({ path, line, title }) => [path, line, title]);
  const fingerprint = digest([conclusion, check.title, places], 32);
  const outputFrom = (start: number) => ({
    title: truncate(check.title, MAX_TITLE),
    summary: withinByteLimit(check.summary),
    annotations: check.annotations.slice(start, start + ANNOTATIONS_PER_REQUEST).map(toRestAnnotation),
  });
  const findStanding = async () => {
    const latest = await latestCheckRun(github, check);
    if (latest?.external_id !== fingerprint) return undefined;
    return { id: latest.id, annotations: latest.output?.annotations_count ?? check.annotations.length };
  };
  const create = async () => {
    const fields = { name, head_sha: head, external_id: fingerprint, conclusion, output: outputFrom(0) };
    const { data } = await checks.create({ ...inRepository(github), ...fields, status: 'completed' });
    return { id: postedRun.parse(data).id, annotations: ANNOTATIONS_PER_REQUEST };
  };

  const run = (await findStanding()) ?? (await call(github, PUBLISH, create, findStanding));
  for (let sent = run.annotations; sent < check.annotations.length; sent += ANNOTATIONS_PER_REQUEST) {
    await call<unknown>(
      github,
      PUBLISH,
      () => checks.update({ ...inRepository(github), check_run_id: run.id, output: outputFrom(sent) }),
      async () => {
        const standing = await findStanding();
        return standing && standing.annotations > sent ? standing : undefined;
      },
    );
  }
}

async function latestCheckRun(github: GitHub, { name, head }: CheckRun) {
  const parameters = { ...inRepository(github), ...github.fullPage, ref: head, check_name: name };
  const runs = await call(github, PUBLISH, async () => {
    const { data } = await github.octokit.rest.checks.listForRef(parameters);
    return z.object({ check_runs: z.array(postedRun) }).parse(data).check_runs;
  }).catch(ignoring('not-found'));
  return runs?.toSorted((a, b) => b.id - a.id)[0];
}

function toRestAnnotation({ path, line, endLine, level, title, message }: Annotation) {
  return {
    path,
    start_line: line,
    end_line: Math.max(line, endLine),
    annotation_level: level,
    title: truncate(title, MAX_TITLE),
    message: withinByteLimit(message || title),
  };
}

function withinByteLimit(text: string): string {
  const roomForEllipsis = 3;
  return truncate(text, firstBytes(text, MAX_TEXT_BYTES - roomForEllipsis).length);
}
