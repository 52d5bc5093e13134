// How many generated credentials the scan finds and redaction masks, and how long each takes on clean code.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { addedFile } from '../../__tests__/support/builders.js';
import { fakePrivateKey, fakeTokens, HEX, randomText } from '../../__tests__/support/credentials.js';
import { scanSecrets } from '../../src/analyzers/rules/secret.js';
import { redact, redactFiles } from '../../src/secrets/redact.js';
import { fetchPackage } from '../packages.js';

const SAMPLES = 2800;
const ROUNDS = 7;
const LETTERS = 'abcdefghijklmnopqrstuvwxyz';
const WITH_SYMBOLS = `${LETTERS}${LETTERS.toUpperCase()}0123456789!@#$%^&*()-_=+[]{}<>?.,:;`;
const makers = Object.values(fakeTokens);

const KINDS: [name: string, template: string, make: (seed: number) => string][] = [
  [`Providers' tokens, ${makers.length} kinds`, 'use("VALUE")', (seed) => makers[seed % makers.length](seed)],
  ['Private key', 'VALUE', (seed) => fakePrivateKey(seed).join('\n')],
  ['Password in a URL, 16 letters and digits', 'postgres://app:VALUE@db.acme.io', (seed) => randomText(16, seed)],
  ['`api_key`, 32 hexadecimal digits', 'api_key = "VALUE"', (seed) => randomText(32, seed, HEX)],
  ['`password`, 16 letters and digits', 'password = "VALUE"', (seed) => randomText(16, seed)],
  ['`password`, 16 with symbols', 'password = "VALUE"', (seed) => randomText(16, seed, WITH_SYMBOLS)],
  ['`password`, 10 letters and digits', 'password = "VALUE"', (seed) => randomText(10, seed)],
];

async function printCpuTime(name: string, work: () => Promise<unknown>): Promise<void> {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const start = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(start);
    times.push(Math.round((user + system) / 1000));
  }
  console.log(`${name}: ${times[0]} ms of CPU at first, median ${times.toSorted((a, b) => a - b)[ROUNDS >> 1]} ms`);
}

const folder = join(fetchPackage({ ecosystem: 'npm', name: 'eslint', version: '9.17.0' }), 'lib');
const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.js'))
  .map((path) => addedFile(path, readFileSync(join(folder, path), 'utf8')));
console.log(`${files.reduce((lines, file) => lines + file.added, 0)} lines of ESLint`);
await printCpuTime('Scan', () => scanSecrets(files));
await printCpuTime('Redaction', () => redactFiles(files));

console.log('\n| Credential | Reported | Masked |\n|---|---|---|');
for (const [name, template, make] of KINDS) {
  let [reported, masked] = [0, 0];
  for (let seed = 0; seed < SAMPLES; seed++) {
    const value = make(seed);
    const code = template.replace('VALUE', () => value);
    const redacted = await redact(code);
    if ((await scanSecrets([addedFile('src/app.py', code)])).length > 0) reported++;
    if (value.split('\n').every((line) => line.startsWith('-----') || !redacted.includes(line))) masked++;
  }
  console.log(`| ${name} | ${[reported, masked].map((n) => `${((100 * n) / SAMPLES).toFixed(2)}%`).join(' | ')} |`);
}
