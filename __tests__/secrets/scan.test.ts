import { performance } from 'node:perf_hooks';
import { describe, expect, test } from '@jest/globals';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { scanSecrets, secret } from '../../src/analyzers/rules/secret.js';
import { redact } from '../../src/secrets/redact.js';
import { addedFile, makeFile } from '../support/builders.js';
import { fakeAwsSecret, fakePassword, fakePrivateKey, fakeTokens, HEX, randomText } from '../support/credentials.js';

const scan = (path, code) => scanSecrets([addedFile(path, code)]);
const rulesFor = async (path, code) => (await scan(path, code)).map((finding) => finding.rule);
const token = fakeTokens.github();
const password = fakePassword();
const key = fakePrivateKey();

describe('provider tokens', () => {
  test.each(Object.entries(fakeTokens))('%s is critical, and the finding does not hold it', async (kind, make) => {
    const findings = await scan('src/app.js', `start();\nconst apiKey = '${make()}';`);
    expect(findings).toMatchObject([{ rule: `secret/${kind}`, severity: 'critical', line: 2, endLine: 2 }]);
    expect(JSON.stringify(findings)).not.toContain(make().slice(-12));
  });

  test.each([
    ['age', `AGE-SECRET-KEY-1${randomText(58).toUpperCase()}`],
    ['api-key', `sk-${randomText(48)}`],
    ['atlassian', `ATATT3${randomText(180)}`],
    ['aws', `AWS_SECRET_ACCESS_KEY=${fakeAwsSecret()}`],
    ['azure', `AccountName=shop;AccountKey=${randomText(86)}==;`],
    ['azure', `SharedAccessKey=${randomText(43)}=`],
    ['discord', `https://discord.com/api/webhooks/${'81'.repeat(9)}/${randomText(68)}`],
    ['doppler', `dp.st.prd.${randomText(43)}`],
    ['github', `github_pat_${randomText(22)}_${randomText(59)}`],
    ['gitlab', `glrt-${randomText(20)}`],
    ['google', `GOCSPX-${randomText(28)}`],
    ['google', `ya29.${randomText(140)}`],
    ['mailchimp', `${randomText(32, 0, HEX)}-us14`],
    ['netlify', `nfp_${randomText(36)}`],
    ['openai', `sk-proj-${randomText(48)}`],
    ['openrouter', `sk-or-v1-${randomText(64, 0, HEX)}`],
    ['perplexity', `pplx-${randomText(48)}`],
    ['postman', `PMAK-${randomText(24, 0, HEX)}-${randomText(34, 0, HEX)}`],
    ['rubygems', `rubygems_${randomText(48, 0, HEX)}`],
    ['sentry', `sntryu_${randomText(64, 0, HEX)}`],
    ['slack', `https://hooks.slack.com/services/T${randomText(8)}/B${randomText(10)}/${randomText(24)}`],
    ['square', `sq0atp-${randomText(22)}`],
    ['stripe', `whsec_${randomText(32)}`],
    ['supabase', `sbp_${randomText(40, 0, HEX)}`],
    ['tailscale', `tskey-auth-${randomText(12)}-${randomText(33)}`],
    ['terraform', `${randomText(14)}.atlasv1.${randomText(67)}`],
    ['token', `Authorization: Bearer ${randomText(40)}`],
    ['xai', `xai-${randomText(80)}`],
  ])('another form of %s (%#)', async (kind, text) => {
    expect(await rulesFor('src/app.js', `send("${text}")`)).toEqual([`secret/${kind}`]);
  });

  test("every rule of secretlint's preset is run or has a stand-in", () => {
    const ids = rules.map((rule) => rule.meta.id.replace('@secretlint/secretlint-rule-', ''));
    const notRun = ['basicauth', 'database-connection-string', 'filter-comments', 'gcp', 'privatekey'];
    expect(ids.filter((id) => !(id in fakeTokens)).sort()).toEqual(notRun);
  });

  test.each(['README.md', 'tests/test_api.py', '.env.example', 'dist/app.min.js'])('is found in %s', async (path) => {
    expect(await rulesFor(path, token)).toEqual(['secret/github']);
  });

  test.each([
    ["secretlint's comments", `// secretlint-disable\nuse('${token}'); // secretlint-disable-line`],
    ['an escape before it', `"first\\n${token}"`],
    ['a URL around it', `https://x-access-token:${token}@github.com/acme/shop`],
    ['a very long line', `${'a=b;'.repeat(35_000)}"${token}"`],
  ])('is found despite %s', async (_, code) => {
    expect(await rulesFor('src/app.js', code)).toEqual(['secret/github']);
  });

  test('only added lines count', async () => {
    const file = makeFile('a.js', [` ${fakeTokens.npm()}`, `-${fakeTokens.stripe()}`, '+ok', `+${token}`], 10);
    expect(await scanSecrets([file])).toMatchObject([{ rule: 'secret/github', line: 12 }]);
  });

  test('a scan leaves nothing in the performance timeline', async () => {
    const before = performance.getEntries().length;
    await scan('a.js', token);
    expect(performance.getEntries()).toHaveLength(before);
  });
});

describe('values that a name gives away', () => {
  const chosen = ['Tr0ub4', 'dor&3'].join('');
  test.each([
    ['app.py', `password = "${password}"`],
    ['app.py', `connect(user="app", password='${chosen}')`],
    ['app.py', `password: str = "${password}"`],
    ['app.py', `os.getenv("DB_PASSWORD", "${password}")`],
    ['settings.py', `SECRET_KEY = '${randomText(20)}$(!^*+${randomText(21)}'`],
    ['app.ts', `const clientSecret: string = '${randomText(43)}=';`],
    ['app.js', `const key = process.env.API_KEY || '${randomText(32, 0, HEX)}';`],
    ['app.py', `password = """${password}"""`],
    ['app.js', `a.password="",b.password="${password}"`],
    ['app.go', `dbPassword := "${chosen}"`],
    ['src/main/java/com/example/Db.java', `source.setPassword("${chosen}");`],
    ['app.php', `'password' => '${password}',`],
    ['Db.cs', `var db = "Server=db;User Id=sa;Password=${password};";`],
    ['.env', `DB_PASSWORD=${chosen}`],
    ['.env.production', `export API_TOKEN=${randomText(32)} # rotated yearly`],
    ['.npmrc', `//registry.npmjs.org/:_authToken=${randomText(36)}`],
    ['config.yml', `  password: ${chosen}`],
    ['pod.yaml', `- name: DB_PASSWORD\n  value: "${password}"`],
    ['config.json', `{"db": {"password": "${password}"}}`],
    ['config.json', `{"db": "{\\"password\\": \\"${password}\\"}"}`],
    ['app.properties', `spring.datasource.password=${password}`],
    ['settings.xml', `<password>${password}</password>`],
    ['deploy.sh', `docker login --password ${password}`],
    ['app.js', `connect('mongodb+srv://app:${password}@cluster0.acme.net/shop')`],
    ['app.js', `connect('redis://:${chosen}@cache.acme.net:6379')`],
    ['package.json', `"https://${randomText(40, 0, HEX)}:x-oauth-basic@github.com/acme/shop"`],
  ])('%s (%#)', async (path, code) => {
    expect(await scan(path, code)).toMatchObject([{ severity: 'critical' }]);
  });

  test.each(['tests/a.py', 'src/a.test.ts', 'a_test.go', 'src/LoginTest.java', 'docs/a.txt', 'a.md', '.env.example'])(
    'is taken for an example in %s',
    async (path) => expect(await scan(path, `password = "${password}"`)).toEqual([]),
  );

  test.each(['src/latest/a.py', 'src/contest.py', 'src/attestation.py', 'src/docker.py'])(
    'is not in %s',
    async (path) => {
      expect(await rulesFor(path, `password = "${password}"`)).toEqual(['secret/password']);
    },
  );

  test('a generated password for a real host counts in documentation too', async () => {
    expect(await rulesFor('README.md', `postgres://app:${password}@db.acme.io`)).toEqual(['secret/url-password']);
  });
});

describe('what is not a hit', () => {
  const claims = Buffer.from('{"sub":"1234567890","name":"John Doe"}').toString('base64url');
  test.each([
    ...secret.examples.silent.map(({ path, code }) => [path, code]),
    ['a.js', `token = 'ghp_${'x'.repeat(36)}'`],
    ['a.js', `token = 'ghp_${'0'.repeat(36)}'`],
    ['a.md', `ghp_${'abcdefghijklmnopqrstuvwxyz'}0123456789`],
    ['a.md', `ghs_${'InstallationOrActionTokenValue'}000000`],
    ['a.js', `id = 'AKIA${'IOSFODNN7EXAMPLE'}'`],
    ['a.js', `url = '/a?X-Amz-Credential=${fakeTokens.aws()}%2F2024'`],
    ['a.js', `token = '${fakeTokens.jwt().replace(/\..*\./, `.${claims}.`)}'`],
    ['a.js', `key = 'AccountKey=Eby8vdM02xNO${randomText(74)}=='`],
    ['a.js', `apiKey = 'pk_live_${randomText(24)}'`],
    ['a.js', `nextPageToken = '${randomText(40)}'`],
    ['a.js', `integrity = 'sha512-${randomText(86)}=='`],
    ['a.js', ` * connect({ password: '${password}' })`],
    ['a.js', 'process.env.npm_package_dependencies_something_long'],
    ['a.js', "password = 'changeme123!'"],
    ['a.js', "password = 'Password123!'"],
    ['a.js', `password = '$2b$10$${randomText(53)}'`],
    ['a.py', `"AWS::IAM::AccessKey": "${randomText(16, 0, HEX)}"`],
    ['a.js', "secret = 'my-app-secret-v2'"],
    ['values.yaml', 'existingSecret: redis-auth-2024'],
    ['values.yaml', 'existingSecret: postgresql-2024'],
    ['values.yaml', 'secret: k8s-auth0-client'],
    ['a.py', 'DB_SECRET = "rds-db-credentials-01"'],
    ['a.ts', "const icons = { password: 'i-heroicons-key-20-solid' };"],
    ['a.js', `connect('postgres://app:${password}@localhost/shop')`],
    ['a.js', "connect('https://alice:wonderland@example.com')"],
    ['compose.yml', 'DATABASE_URL: postgres://postgres:postgres@db:5432/app'],
    ['ci.yml', 'password: ${{ secrets.DOCKER_PASSWORD }}'],
    ['yarn.lock', '    minipass: "npm:^7.0.4"\n    "@inquirer/password": "npm:^3.0.0 || ^4.0.16"'],
    ['package.json', '"@acme/password": "2.10.0-beta.14",'],
    ['sorbet/rbi/gems/uri.rbi', `#   uri.password = "${password}"`],
    ['services.yaml', "password: '%env(resolve:DB_PASSWORD_2)%'"],
    ['a.js', 'Y.password="",Y.auth&&(~($=Y.auth.indexOf(":")))'],
    ['a.js', 'c=x.clientSecret||"",B=w&&w.get("passwordType")'],
    ['a.md', `${key[0]}\n${key[1].slice(0, 40)}...\n${key.at(-1)}`],
    ['cert.pem', fakePrivateKey(0, 'CERTIFICATE').join('\n')],
    ['a.key', fakePrivateKey(0, 'PUBLIC KEY').join('\n')],
  ])('%s (%#)', async (path, code) => expect(await scan(path, code)).toEqual([]));
});

test('a generated value is a secret even under a name that Kubernetes uses for references', async () => {
  const value = randomText(32);
  expect(await rulesFor('.env', `TLS_SECRET=${value}`)).toEqual(['secret/token']);
  expect(await redact(`TLS_SECRET=${value}`)).not.toContain(value);
});

describe('names within values', () => {
  test('a password among other settings in one value is found', async () => {
    const code = `url = "https://acme.io/?token=a/secret=b/password=${password}"`;
    expect(await rulesFor('app.py', code)).toContainEqual(expect.stringMatching(/^secret/));
    expect(await redact(code)).not.toContain(password);
  });

  test('a megabyte of them hides nothing that follows', async () => {
    const code = `${'token='.repeat(170_000)}\npassword = "${password}"`;
    expect(await scan('app.py', code)).toMatchObject([{ rule: 'secret/password', line: 2 }]);
  }, 60_000);
});

describe('private keys', () => {
  const encrypted = [key[0], 'Proc-Type: 4,ENCRYPTED', `DEK-Info: AES-128-CBC,${randomText(32, 0, HEX).toUpperCase()}`];
  test.each([
    ['a PEM file', key.join('\n')],
    ['OpenSSH', fakePrivateKey(0, 'OPENSSH PRIVATE KEY').join('\n')],
    ['PGP', fakePrivateKey(0, 'PGP PRIVATE KEY BLOCK').join('\n')],
    ['an encrypted key', [...encrypted, '', ...key.slice(1)].join('\n')],
    ['a one-line key', [key[0], key[1], key.at(-1)].join('\n')],
    ['a service account', JSON.stringify({ private_key: key.join('\n') })],
    ['YAML', `key: |\n${key.map((line) => `    ${line}`).join('\n')}`],
    ['joined strings', key.map((line) => `  "${line}\\r\\n" +`).join('\n')],
    ['a string builder', key.map((line) => `pem.append("${line}\\n");`).join('\n')],
    ['a Kubernetes secret', `tls.key: ${btoa(key.join('\n'))}`],
  ])('%s is one finding, and is redacted', async (_, code) => {
    expect(await scan('deploy/key', code)).toMatchObject([{ rule: 'secret/private-key', severity: 'critical' }]);
    expect(await redact(code)).not.toMatch(/[A-Za-z0-9+/]{16}/);
  });

  test('the finding covers the lines of the body', async () => {
    expect(await scan('id_rsa', key.join('\n'))).toMatchObject([{ line: 2, endLine: 26 }]);
  });

  test('a new body between unchanged markers', async () => {
    const body = (sign, seed) =>
      fakePrivateKey(seed)
        .slice(1, -1)
        .map((line) => sign + line);
    const file = makeFile('a.js', [` ${key[0]}`, ...body('-', 1), ...body('+', 2), ` ${key.at(-1)}`]);
    expect(await scanSecrets([file])).toMatchObject([{ rule: 'secret/private-key', line: 2 }]);
  });

  test('a change in the middle counts where the file is named like a key', async () => {
    const patch = [` ${key[5]}`, `+${key[6]}`, ` ${key[7]}`];
    const findings = await scanSecrets([makeFile('server.key', patch), makeFile('logo.b64', patch)]);
    expect(findings).toMatchObject([{ path: 'server.key', line: 2 }]);
  });

  test('a line added next to an old key is no hit', async () => {
    expect(await scanSecrets([makeFile('a.js', [...key.map((line) => ` ${line}`), '+done();'])])).toEqual([]);
  });

  test.each(['tests/certs/server.key', 'caddytest/a.key', 't/unit/keys.py'])('%s does not block', async (path) => {
    expect(await scan(path, key.join('\n'))).toMatchObject([{ rule: 'secret/test-key', severity: 'info' }]);
  });
});

test.each(secret.examples.fires)('the example in $path fires', async ({ path, code }) => {
  expect(await scan(path, code)).toMatchObject([{ severity: secret.severity }]);
});
