import { createRepository, temporaryFolder } from '../../support/repository.js';
import { runCli } from '../../support/run.js';

const moduleText = (n, check) => `export function share${n}(total, people) {\n${check}  return total / people;\n}\n`;

/** A history in which each of `fixes` modules gets a missing check, with a comment, a test and a changelog line. */
export function historyWithFixes(fixes) {
  const numbers = Array.from({ length: fixes }, (_, n) => n);
  const repository = createRepository(Object.fromEntries(numbers.map((n) => [`src/share${n}.js`, moduleText(n, '')])));
  for (const n of numbers) {
    const check = '  // GIVEAWAY: nobody may be left\n  if (people === 0) return 0; // GIVEAWAY\n';
    const files = {
      [`src/share${n}.js`]: moduleText(n, check),
      [`test/share${n}.test.js`]: `import { share${n} } from '../src/share${n}.js';\nshare${n}(1, 0); // GIVEAWAY\n`,
      'CHANGELOG.md': `GIVEAWAY ${n}\n`,
    };
    repository.commit(files, `Fix GIVEAWAY in share${n}`);
  }
  return repository;
}

/** Runs `ai-review eval` in one folder, with a cache that lasts from run to run. */
export function evalIn(cwd, env = {}) {
  const cache = temporaryFolder();
  const text = (...args) => runCli(['eval', ...args], { cwd, env: { AI_REVIEW_CACHE_DIR: cache, ...env } });
  const json = async (...args) => {
    const run = await text(...args, '--format', 'json');
    if (!run.stdout) throw new Error(run.stderr);
    return { ...run, ...JSON.parse(run.stdout) };
  };
  return { text, json };
}
