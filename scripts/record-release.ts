// Runs the bundle of a release through two pull requests, and keeps what it stored and printed in __tests__/releases.
import assert from 'node:assert';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesWith, isFixed, lint, localReview, PROBLEMS, shopModel } from '../__tests__/releases/shop.js';
import { surfaceOf } from '../__tests__/releases/surface.js';
import { createTestFolder } from '../__tests__/support/global-setup.js';
import { temporaryFolder } from '../__tests__/support/repository.js';
import { projectRoot, runCli } from '../__tests__/support/run.js';
import { ALL_PERMISSIONS, closeScenarios, SAFE, scenario } from '../__tests__/support/scenario.js';

const [release] = process.argv.slice(2);
if (!release || !/^\w[\w.-]*$/.test(release)) {
  console.error('Name the tag or commit of a release: npm run record-release -- v1.0.0');
  process.exit(2);
}

createTestFolder();
const root = temporaryFolder();
const archive = join(root, 'release.tar');
const published = ['dist', 'action.yml', 'ai-review.schema.json'];
execFileSync('git', ['archive', '--output', archive, release, ...published], { cwd: projectRoot });
execFileSync('tar', ['-xf', archive], { cwd: root });
const bundle = join(root, 'dist');

const story = await scenario({
  bundle,
  config: 'memory: {enabled: true}\nsuggestions: true\nrules: {lint/loose: major}\n',
  base: { 'src/cart.js': "import { run } from './parse.js';\nexport const cart = run('[]');\n", 'src/parse.js': SAFE },
  head: filesWith(() => false),
  script: shopModel,
});
const { github, model, pull, repository } = story;
const permissions = ALL_PERMISSIONS;
const review = (isMended) => story.run({ permissions, inputs: { sarif: lint(filesWith(isMended)) } });
const threadAt = (path: string) => pull.threads.find((thread) => thread.path === path);

async function cli(...args: string[]) {
  const env = {
    ...github.env,
    GITHUB_TOKEN: story.maintainerToken,
    GITHUB_REPOSITORY: `${github.owner}/${github.repo}`,
  };
  const { code, stdout, stderr } = await runCli(args, { bundle, env, cwd: repository.dir });
  assert.notEqual(code, 2, stderr);
  return stdout;
}

await review(() => false);
for (const { source, path } of PROBLEMS.filter(({ status }) => status === 'dismissed')) {
  pull.reply('maintainer', threadAt(path), `/ai-review dismiss The ${source} finding cannot happen here.`);
}
pull.reply('maintainer', threadAt('src/rule-open.js'), '/ai-review accept');
await story.command('maintainer', '/ai-review learn Prices are in cents.');
story.push(filesWith(isFixed));
const { report, outputs } = await review(isFixed);
const described = (findings) => findings.map(({ path, source, status }) => `${path} ${source} ${status}`).sort();
assert.deepEqual(described(report.findings), described(PROBLEMS));
const localReport = JSON.parse(await cli(...localReview(model.url)));

// A second pull request meets an outage, and a maintainer passes it.
repository.git('checkout', '--quiet', '-b', 'outage', 'main');
repository.commit({ 'src/other.js': SAFE });
const passed = github.openPullRequest({ head: 'outage' });
model.script = () => ({ status: 401, body: { error: { message: 'The key has expired.' } } });
assert.equal((await story.run({ pull: passed, permissions })).code, 1);
passed.comment('maintainer', '/ai-review override The provider is down.');
const overridden = await story.run({ pull: passed, permissions });
assert.equal(overridden.code, 0);

const cache = temporaryFolder();
assert.equal((await story.run({ event: 'push', env: { AI_REVIEW_CACHE_DIR: cache } })).code, 0);

const json = (value: unknown) => `${JSON.stringify(value, null, 2).replaceAll(github.url, 'https://github.example')}\n`;
const files = {
  'history.txt': `${repository.git('fast-export', '--branches')}\n`,
  'github.json': json(github.save()),
  'report.json': json(report),
  'outputs.json': json({ ...outputs, 'report-path': undefined, 'sarif-path': undefined }),
  'override-report.json': json(overridden.report),
  'local-report.json': json(localReport),
  'memory.json': await cli('memory', 'export'),
  'defaults.yml': (await runCli(['config'], { bundle })).stdout,
  'surface.json': json(await surfaceOf(root, bundle)),
};
await closeScenarios();

const folder = join(projectRoot, '__tests__/releases/fixtures', release);
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
cpSync(cache, join(folder, 'cache'), { recursive: true });
console.log(`Recorded ${release} in ${folder}.`);
