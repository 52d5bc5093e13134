// A scanner that reports, and quotes, each of many passwords in a test file.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomText } from '../../__tests__/support/credentials.js';
import { createRepository, temporaryFolder } from '../../__tests__/support/repository.js';
import { runCli } from '../../__tests__/support/run.js';

const PATH = 'tests/test_login.py';

async function measure(size: number, env: Record<string, string>) {
  const passwords = Array.from({ length: size }, (_, seed) => randomText(20, seed));
  const repository = createRepository({ 'README.md': 'A shop\n' });
  repository.commit({ [PATH]: passwords.map((password) => `password = "${password}"\n`).join('') });
  const results = passwords.map((password, index) => ({
    ruleId: 'B105',
    message: { text: `Possible hardcoded value ${password}` },
    locations: [{ physicalLocation: { artifactLocation: { uri: PATH }, region: { startLine: index + 1 } } }],
  }));
  const log = join(temporaryFolder(), 'bandit.sarif');
  writeFileSync(log, JSON.stringify({ version: '2.1.0', runs: [{ tool: { driver: { name: 'Bandit' } }, results }] }));

  const args = ['review', '--base', 'HEAD~1', '--sarif', log, '--format', 'json'];
  const { stdout } = await runCli(args, { cwd: repository.dir, env });
  if (passwords.some((password) => stdout.includes(password))) throw new Error('The report shows a password');
  return { findings: JSON.parse(stdout).findings.length };
}

export const cases = [{ name: 'SARIF results on as many passwords', size: 300, measure }];
