import type { ChangedFile } from '../../core/change.js';
import type { Finding } from '../../core/finding.js';
import { type AddedSecret, findAddedSecrets, findSecretInName } from '../../secrets/scan.js';
import { examplesIn, type RuleDoc } from './rule.js';

// Assembled, so that a scan of this file finds nothing.
const MADE_UP = ['Winter', '2024!'].join('');

export const secret: RuleDoc = {
  id: 'secret',
  severity: 'critical',
  title: 'Credential in the code',
  rationale:
    'Anyone who can read the repository or its history can use a committed credential. ' +
    "Providers' tokens, and generated passwords in the URL of a real host, are reported in every text file, " +
    'skipped ones included, and tokens also in the names of files. ' +
    'Values that only a name such as `password` gives away, and JSON Web Tokens, are ' +
    'reported outside tests, examples and documentation; a private key in those places is listed as info. ' +
    'A generated value is minor where no plain assignment ties it to such a name, as in a `#define` or a conversion. ' +
    'In a Compose file or workflow that is not named for deployment, a password counts only if it looks generated. ' +
    'Base64 and percent-encoding hide nothing. Ciphertext, and keys that are public by design, such as those of a ' +
    "Firebase web app and of Algolia's search box, are not reported. " +
    "A finding's rule is `secret/KIND`, such as `secret/github` or `secret/password`, and it never shows the value. " +
    'A credential that one commit of the change adds and a later one removes is `secret/in-history`, which is minor, ' +
    'never blocks and withholds approval.',
  advice:
    'Revoke the credential and issue a new one: deleting the line leaves it in the history. ' +
    'Read the new one from the environment or a secret store.',
  languages: ['any text file'],
  examples: {
    fires: [
      { path: 'src/db.py', code: `password = "${MADE_UP}"` },
      { path: 'compose.prod.yml', code: `environment:\n  POSTGRES_PASSWORD: ${MADE_UP}` },
      { path: '.env', code: `DATABASE_URL=postgres://app:${MADE_UP}@db.acme.io/shop` },
    ],
    silent: [
      ...examplesIn(
        'src/db.py',
        'password = os.environ["DB_PASSWORD"]',
        'url = "postgres://user:pass@localhost/shop"',
        'api_key = "<your-api-key>"',
        'PASSWORD_FIELD = "user_password"',
      ),
      ...examplesIn('.env', 'DB_PASSWORD=${DB_PASSWORD}', 'SLACK_TOKEN=xoxb-your-bot-token'),
      ...examplesIn('docker-compose.yml', `environment:\n  POSTGRES_PASSWORD: ${MADE_UP}`),
      ...examplesIn('tests/test_login.py', `password = "${MADE_UP}"`),
    ],
  },
};

/** Credentials on added lines and in new names. No finding holds a value. */
export async function scanSecrets(files: readonly ChangedFile[]): Promise<Finding[]> {
  const findings: Finding[][] = [];
  for (const file of files) {
    const inName = await findSecretInName(file);
    if (inName) findings.push([toFinding(inName, file.path, "the file's name")]);
    if (file.kind === 'text') findings.push((await findAddedSecrets(file)).map((hit) => toFinding(hit, file.path)));
  }
  return findings.flat();
}

function toFinding(hit: AddedSecret, path: string, where = 'the code'): Finding {
  const { kind, name, line, endLine, isTestKey, isSuspected, valueDigest } = hit;
  // A secret that moves is known by its value, whatever name it is given.
  const place = { source: 'rule', path, line, endLine, side: 'RIGHT', traits: { fingerprint: valueDigest } } as const;
  if (isTestKey) {
    const body = 'A key that was made for tests or examples can stay. If it protects anything real, replace it.';
    return { ...place, rule: 'secret/test-key', severity: 'info', title: 'Private key in a test or example', body };
  }
  const body = `Anyone who can read the repository or its history can use it. ${secret.advice}`;
  const severity = isSuspected ? 'minor' : secret.severity;
  return { ...place, rule: `secret/${kind}`, severity, title: `${name} in ${where}`, body };
}
