// What each release left on GitHub and on disk, opened by the current bundle. `npm run record-release` adds a release.
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterEach, describe, expect, test } from '@jest/globals';
import { load } from 'js-yaml';
import { cleanEnv, createRepository, temporaryFolder } from '../support/repository.js';
import { dist, projectRoot, runCli } from '../support/run.js';
import { ALL_PERMISSIONS, answer, closeScenarios, SAFE, scenarioIn } from '../support/scenario.js';
import { filesWith, isFixed, lint, localReview, shopModel } from './shop.js';
import { fieldsOf, surfaceOf } from './surface.js';

afterEach(closeScenarios);

const FIXTURES = join(projectRoot, '__tests__/releases/fixtures');
const permissions = ALL_PERMISSIONS;

const missing = (old: string[], current: string[]) => old.filter((name) => !current.includes(name));
const byId = (findings, fields = ['rule', 'source', 'severity', 'path', 'line', 'status', 'blocking', 'dismissal']) =>
  Object.fromEntries(findings.map((one) => [one.id, Object.fromEntries(fields.map((name) => [name, one[name]]))]));
const postsOf = ({ comments, threads }) => [comments, ...threads.map((thread) => thread.comments)].map(idsOf);
const idsOf = (posts) => posts.map(({ id }) => id);

describe.each(readdirSync(FIXTURES))('release %s', (release) => {
  const text = (name: string) => readFileSync(join(FIXTURES, release, name), 'utf8');
  const json = (name: string) => JSON.parse(text(name));
  const saved = json('github.json');
  const { findings } = json('report.json');

  /** The repository and GitHub as the release left them, with one of the two pull requests in hand. */
  async function reopen(branch: string, script) {
    const repository = createRepository();
    execFileSync('git', ['fast-import', '--quiet'], { cwd: repository.dir, env: cleanEnv, input: text('history.txt') });
    repository.git('checkout', '--quiet', '--force', branch);
    const openPull = (github) => github.restore(saved).find(({ state }) => state.headRef === branch);
    const story = await scenarioIn(repository, openPull, { script });
    const { github, maintainerToken } = story;
    const env = { ...github.env, GITHUB_TOKEN: maintainerToken, GITHUB_REPOSITORY: `${github.owner}/${github.repo}` };
    return {
      ...story,
      review: (isMended = isFixed) => story.run({ permissions, inputs: { sarif: lint(filesWith(isMended)) } }),
      cli: (...args: string[]) => runCli(args, { env, cwd: repository.dir }),
    };
  }

  test.each([
    ['says nothing', () => answer()],
    ['finds the same again', shopModel],
  ])('every finding keeps its id, status and thread when the model %s', async (_, script) => {
    const { review, pull, github } = await reopen('feature', script);
    const { report, outputs, code } = await review();
    expect(byId(report.findings)).toEqual(byId(findings));
    expect(missing(fieldsOf(json('report.json')), fieldsOf(report))).toEqual([]);
    expect({ code, outputs }).toMatchObject({ code: 1, outputs: json('outputs.json') });

    expect(postsOf(pull)).toEqual(postsOf(saved.pulls[0]));
    expect(idsOf(pull.reviews)).toEqual(idsOf(saved.pulls[0].reviews));
    expect(pull.threads.map((one) => one.resolvedBy)).toEqual(saved.pulls[0].threads.map((one) => one.resolvedBy));
    expect(pull.verdict()).toBe('CHANGES_REQUESTED');
    expect(github.issues.map(({ comments }) => idsOf(comments))).toEqual([idsOf(saved.issues[0].comments)]);
    expect(await review()).toMatchObject({ writes: [], calls: [] });
  });

  test('its inline comments and reviews rebuild a lost summary', async () => {
    const { review, pull, github, summaries } = await reopen('feature', () => answer());
    github.deleteComment(summaries()[0]);
    const standing = (all) => byId(all.filter((finding) => !isFixed(finding)));
    expect(standing((await review()).report.findings)).toEqual(standing(findings));
    expect(postsOf(pull).slice(1)).toEqual(postsOf(saved.pulls[0]).slice(1));
    expect(summaries()).toHaveLength(1);
  });

  test('its findings close and reopen in their own threads, and its verdict is lifted', async () => {
    const { review, push, pull } = await reopen('feature', shopModel);
    const statusesWith = async (isMended) => {
      push(filesWith(isMended));
      return byId((await review(isMended)).report.findings, ['status']);
    };
    const allBut = (status: string) =>
      byId(
        findings.map((finding) => (finding.status === 'dismissed' ? finding : { ...finding, status })),
        ['status'],
      );

    expect(await statusesWith(({ status }) => status !== 'dismissed')).toEqual(allBut('fixed'));
    expect(pull.verdict()).toBeNull();
    expect(await statusesWith(() => false)).toEqual(allBut('open'));
    expect(pull.verdict()).toBe('CHANGES_REQUESTED');
    expect(pull.threads).toHaveLength(saved.pulls[0].threads.length);
  });

  test('its override holds for that head and for no other', async () => {
    const { run, push, pull } = await reopen('outage', () => ({ status: 401, body: { error: { message: 'No.' } } }));
    const { override } = json('override-report.json');
    expect(await run({ permissions })).toMatchObject({ code: 0, report: { override, decision: 'COMMENT' } });
    expect(postsOf(pull)).toEqual(postsOf(saved.pulls[1]));
    push({ 'src/more.js': SAFE });
    expect(await run({ permissions })).toMatchObject({ code: 1, report: { coverage: 'failed' } });
  });

  test('the command line reads its findings and its team memory, which still guides the model', async () => {
    const { cli, push, review, pull } = await reopen('feature', shopModel);
    const listed = (await cli('findings', String(pull.number), '--status', 'dismissed')).stdout;
    for (const { id, status } of findings) expect(listed.includes(id)).toBe(status === 'dismissed');
    expect(JSON.parse((await cli('memory', 'export')).stdout)).toMatchObject(json('memory.json'));

    push({ 'src/more.js': SAFE });
    const [{ prompt }] = (await review()).calls;
    expect(prompt).toContain('Prices are in cents.');
    expect(prompt).toContain('The model finding cannot happen here.');
  });

  test('a review from nothing gives the same findings, and a report with every field', async () => {
    const { cli, model } = await reopen('feature', shopModel);
    const [old, report] = [json('local-report.json'), JSON.parse((await cli(...localReview(model.url))).stdout)];
    expect(byId(report.findings)).toEqual(byId(old.findings));
    expect(report).toMatchObject({ version: old.version, base: old.base, head: old.head, decision: old.decision });
    expect(missing(fieldsOf(old), fieldsOf(report))).toEqual([]);
  });

  test('its index snapshot is used whole, or rebuilt whole if entries have changed their meaning', async () => {
    const { run } = await reopen('feature', undefined);
    const [empty, kept] = [temporaryFolder(), temporaryFolder()];
    cpSync(join(FIXTURES, release, 'cache'), kept, { recursive: true });
    const snapshotsIn = (folder: string) =>
      readdirSync(folder, { recursive: true })
        .filter((name) => name.endsWith('.gz'))
        .map((name) => JSON.parse(gunzipSync(readFileSync(join(folder, name))).toString()));
    const index = async (folder: string) => {
      const { stdout } = await run({ event: 'push', env: { AI_REVIEW_CACHE_DIR: folder } });
      return Number(/(\d+) parsed/.exec(stdout)[1]);
    };

    const [old] = snapshotsIn(kept);
    const all = await index(empty);
    const [current] = snapshotsIn(empty);
    expect(all).toBeGreaterThan(0);
    expect(await index(kept)).toBe(current.version === old.version ? 0 : all);
    expect(snapshotsIn(kept)).toContainEqual(current);
  });

  test('its inputs, outputs, commands, flags and config keys are all still offered', async () => {
    const current = await surfaceOf(projectRoot, dist);
    for (const [kind, names] of Object.entries(json('surface.json'))) {
      expect({ [kind]: missing(names, current[kind]) }).toEqual({ [kind]: [] });
    }
  });

  test('its default settings are still the defaults, and are accepted when written out', async () => {
    const cwd = temporaryFolder();
    const settings = async () => load((await runCli(['config'], { cwd })).stdout);
    expect(await settings()).toMatchObject(load(text('defaults.yml')));
    writeFileSync(join(cwd, '.ai-review.yml'), text('defaults.yml'));
    expect(await settings()).toMatchObject(load(text('defaults.yml')));
  });
});
