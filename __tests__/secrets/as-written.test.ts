import { describe, expect, test } from '@jest/globals';
import { scanSecrets } from '../../src/analyzers/rules/secret.js';
import { diffLines } from '../../src/core/change.js';
import { shownLines } from '../../src/repo/index/shown.js';
import { pathsWithMaskedCode, REDACTED, redact, redactFiles, secretValues } from '../../src/secrets/redact.js';
import { addedFile, makeFile } from '../support/builders.js';
import { fakePrivateKey, fakeTokens, HEX, randomText } from '../support/credentials.js';

const random = randomText(32);
const chosen = ['Blue', 'Heron', '42!'].join('');
const token = fakeTokens.github();
const account = btoa(JSON.stringify({ type: 'service_account', private_key: fakePrivateKey().join('\n') }, null, 2));
const login = btoa(`deploy:${random}`);
const textOf = (files) =>
  files
    .flatMap(diffLines)
    .map(({ text }) => text)
    .join('\n');

/** A path, code in which § stands for the secret, and the secret. */
const SECRETS = [
  ['a.ts', 'export const databasePassword =\n  "§";'],
  ['a.ts', 'const options = {\n  clientSecret:\n    "§",\n};'],
  ['a.ts', 'const password =\r\n  "§";', chosen],
  ['a.py', 'API_KEY = (\n    "§"\n)'],
  ['a.py', 'API_KEY = ("§")'],
  ['a.py', 'API_KEY = \\\n    "§"'],
  ['a.py', 'key = os.getenv(\n    "API_KEY",\n    "§",\n)'],
  ['a.java', 'source.setPassword(\n    "§");'],
  ['a.yml', 'password: >-\n  §\nuser: app'],
  ['a.yml', 'api_token: |\n  §'],
  ['a.yml', 'password:\n  §', chosen],
  ['a.js', 'const apiKey = process.env.X || "§";'],
  ['a.js', 'const key =\n  process.env.API_KEY ||\n  "§";'],
  ['a.js', 'const secret =\n  process.env.X ??\n  "§";'],
  ['a.js', 'const password = process.env["X"] || process.env.Y || "§";', chosen],
  ['a.py', 'password = os.environ.get("X", "§")'],
  ['a.py', 'key = os.getenv("API_KEY") or "§"'],
  ['a.rb', 'password = ENV.fetch("X", "§")'],
  ['a.kt', 'val password = System.getenv("X") ?: "§"'],
  ['a.sh', 'PASSWORD="${X:-§}"'],
  ['a.sh', 'connect "${DB_PASSWORD:-§}"'],
  ['a.properties', 'spring.datasource.password=${DB:§}'],
  ['a.py', 'DB_PASSWORD_PROD = "§"'],
  ['a.py', 'DB_PASSWORD_PROD = "§"', chosen],
  ['a.py', 'DB_PASSWORD_REPORTING = "§"'],
  ['a.js', 'const apiKeyV2 = "§";'],
  ['.env', 'GITHUB_TOKEN_2=§'],
  ['a.properties', 'db.password.prod=§'],
  ['NuGet.Config', '<add key="ClearTextPassword" value="§"/>'],
  ['beans.xml', '<property name="password"\n  value="§"/>', chosen],
  ['site.xml', '<name>db.password</name>\n<value>§</value>'],
  ['a.xml', '<password>\n  §\n</password>'],
  ['task.json', '{\n  "name": "DB_PASSWORD",\n  "value": "§"\n}'],
  ['a.tf', 'variable "db_password" {\n  default = "§"\n}'],
  ['pod.yaml', '- name: DB_PASSWORD\n  value: §'],
  ['pod.yaml', '- name: DB_PASSWORD\n  # Rotated yearly.\n  value: §'],
  ['a.sh', 'curl -u deploy:§ https://acme.io'],
  ['Makefile', '\tcurl -sS \\\n\t  --user "deploy:§" https://acme.io', chosen],
  ['a.sh', 'curl https://acme.io -u §:'],
  ['a.sh', 'mysql -u root -p§ shop'],
  ['a.sh', 'docker login -u ci -p § acme.io'],
  ['a.py', 'requests.get(url, auth=("deploy", "§"))'],
  ['.netrc', 'machine acme.io\n  login ci\n  password §'],
  ['config.json', '{"auths": {"acme.io": {"auth": "§"}}}', login],
  ['config.json', '{"auths": {"acme.io": {"auth": "§"}}}'],
  ['pull.yaml', '.dockerconfigjson: §', btoa(JSON.stringify({ auths: { 'acme.io': { auth: login } } }))],
  ['.env', 'GOOGLE_ACCOUNT=§', account],
  ['a.yml', 'account: |\n  §\nnext: 1', account.match(/.{1,76}/g).join('\n  ')],
  ['a.js', 'use(atob("§"))', btoa(token)],
  ['a.js', 'go("/in?next=%2Fcb%3Ft%3D§%26a%3D1")', token],
  ['a.js', 'go("/in?t=§")', token.replace('_', '%5F')],
  ['a.js', 'go("/in?t=§")', encodeURIComponent(fakeTokens.telegram())],
  ['a.js', 'go("/in?next=%2Fcb%3Faccess_token%3D§")'],
  ['a.js', 'go("/in?h=Bearer%20§")'],
  ['a.js', "const headers = { Authorization: 'Basic §' };", login],
  ['a.cs', 'new AuthenticationHeaderValue("Basic", "§");', login],
  ['a.js', "const headers = { Authorization: 'Basic §' };", btoa(`ann:${chosen}`)],
  ['a.js', "const headers = { Authorization: 'Basic §' };"],
  ['appsettings.json', '{"Shop": "Server=db.acme.io;Database=shop;Uid=sa;Pwd=§;"}', chosen],
  ['appsettings.json', '{"Shop": "Password=§;User Id=sa;Data Source=db"}', chosen],
  ['src/ab-testing/client.js', 'const password = "§";'],
  ['a.js', 'const algolia = { indexName: "shop", adminApiKey: "§" };', randomText(32, 0, HEX)],
  ['a.js', 'const firebaseConfig = { authDomain: "a" };\nconst geminiApiKey = "§";', fakeTokens.google()],
].map(([path, code, value = random]) => ({ path, code, value, text: code.replace('§', () => value) }));

describe.each(SECRETS)('$path: $code', ({ path, code, value, text }) => {
  const lines = text.split('\n');
  const line = code.slice(0, code.indexOf('§')).split('\n').length;
  const start = value.slice(0, 10);

  test('blocks on the line of the value', async () => {
    expect(await scanSecrets([addedFile(path, text)])).toMatchObject([{ severity: 'critical', line }]);
  });

  test('is masked in a diff, a whole file and a window of it', async () => {
    const masked = code.replace('§', value.replace(/\S+/g, REDACTED));
    expect(textOf(await redactFiles([addedFile(path, text)]))).toBe(masked);
    expect(await redact(text, [], path)).toBe(masked);
    for (let shown = line; shown < line + value.split('\n').length; shown++) {
      const [window] = await shownLines(path, text, shown, shown);
      expect(window).toContain(REDACTED);
    }
  });

  test('is masked in a hunk that starts on its line', async () => {
    const file = makeFile(path, [...lines.slice(line - 1).map((each) => ` ${each}`), '+next'], 20);
    expect(textOf(await redactFiles([file]))).not.toContain(start);
  });
});

test.each([
  ['a.c', '#define API_KEY "§"'],
  ['a.c', 'static const char api_token[] = "§";'],
  ['a.cpp', 'const std::string kApiKey{"§"};'],
  ['a.cs', 'public string ClientSecret { get; set; } = "§";'],
  ['a.cs', 'var apiKey = builder.Configuration["Api"] ?? "§";'],
  ['a.cs', 'new AuthenticationHeaderValue("Bearer", "§");'],
  ['a.kt', 'mapOf("password" to "§")'],
  ['a.kts', 'buildConfigField("String", "API_KEY", "\\"§\\"")'],
  ['a.rs', 'static JWT_SECRET: &[u8] = b"§";'],
  ['a.rs', 'let secret = env::var("X").unwrap_or_else(|_| "§".to_string());'],
  ['a.rs', 'Config { password: String::from("§") }'],
  ['a.rb', 'ENV.fetch("API_KEY") { "§" }'],
  ['a.rb', 'request.basic_auth("deploy", "§")'],
  ['a.php', "new PDO($dsn, 'app', '§');"],
  ['a.yml', '- value: "§"\n  name: DB_PASSWORD'],
  ['NuGet.Config', '<add value="§" key="ApiKey" />'],
])('%s: the value in %s is minor and masked', async (path, code) => {
  const text = code.replace('§', random);
  expect(await scanSecrets([addedFile(path, text)])).toMatchObject([{ severity: 'minor', line: 1 }]);
  expect(await redact(text, [], path)).toBe(code.replace('§', REDACTED));
  expect(await scanSecrets([addedFile(`tests/${path}`, text)])).toEqual([]);
});

test.each([
  'CREATE USER a PASSWORD "md5§"',
  '#define TOKEN_ID "§"',
  '#define PUBLIC_API_KEY "§"',
  'send({ token: token, request: "§" })',
])('%s holds no credential', async (code) => {
  expect(await scanSecrets([addedFile('a.c', code.replace('§', random))])).toEqual([]);
});

test("a token in a file's new name blocks, whatever the file holds", async () => {
  const path = `backup/${token}.png`;
  const file = { ...addedFile(path, ''), kind: 'binary', hunks: [] };
  expect(await scanSecrets([file])).toMatchObject([
    { rule: 'secret/github', title: "GitHub token in the file's name" },
  ]);
  expect(await scanSecrets([{ ...file, status: 'renamed', oldPath: `old/${token}.png` }])).toEqual([]);
});

test('a new value is masked where comments push its name out of the hunk', async () => {
  const file = makeFile('pod.yaml', ['   # Rotated', '   # yearly.', `+  value: ${random}`], 9);
  expect(textOf(await redactFiles([file]))).toBe(`  # Rotated\n  # yearly.\n  value: ${REDACTED}`);
});

test('a plain word is masked where its name is just above the hunk', async () => {
  const file = makeFile('pod.yaml', ['   value: correcthorse', ' - name: MODE', '+  value: production'], 9);
  expect(textOf(await redactFiles([file]))).toBe(`  value: ${REDACTED}\n- name: MODE\n  value: production`);
});

test.each([
  ['a.py', "return f'<secret>{names[match.group(0)]}</secret>'"],
  ['a.tsx', '<Password>{form.values[0].password2}</Password>'],
  ['a.php', '$xml = "<password>{$user->pass2}</password>";'],
  ['sealed.yaml', `spec:\n  encryptedData:\n    password: Ag${randomText(60)}`],
  ['sealed.yaml', `    password: AgB${randomText(700)}==`],
  ['.env', `DB_PASSWORD="encrypted:B${randomText(120)}"`],
  ['a.ejson', `{"password": "EJ[1:${randomText(43)}=:${randomText(32)}:${randomText(40)}]"}`],
  ['a.yml', `password: ENC[AES256_GCM,data:${random},type:str]`],
  ['a.yml', 'password: !vault |\n  $ANSIBLE_VAULT;1.1;AES256'],
  ['a.yml', `password:\n  secure: ${random}`],
  ['compose.yml', '- POSTGRES_PASSWORD=${POSTGRES_PASSWORD:?Variable not set}'],
  ['compose.yml', 'POSTGRES_PASSWORD: "${POSTGRES_PASSWORD:?required1}"'],
  ['a.sh', 'run ${API_TOKEN:+--token2=yes} ${DB_PASSWORD:-} ${DB_PASSWORD:-$OTHER}'],
  ['.env', `DB_PASSWORD=\nBUILD=${random}`],
  ['a.js', `const names = [\n  'token',\n  '${random}',\n];`],
  ['a.js', `const TOKEN_PROGRAM_ID = '${random}', passport = '${random}', PASSWORD_CHARS = '${random}';`],
  ['a.js', `const options = { password: process.env.X, '${random}': 1 };`],
  ['a.sh', 'docker run -u 1000:1000 app; curl -u "$USER:$PASSWORD" acme.io; mysql -p shop2024'],
  ['package.json', '{"next-auth": "5.0.0-beta.25", "auth": "workspace:^1.2.3"}'],
  ['a.js', `use(atob("${btoa('A sentence that is long enough, and holds nothing secret.')}"))`],
])('%s is neither reported nor masked: %s', async (path, code) => {
  expect(await scanSecrets([addedFile(path, code)])).toEqual([]);
  expect(await redact(code, [], path)).toBe(code);
});

test.each([
  ['a.js', `const config = {\n  apiKey: "${fakeTokens.google()}",\n  authDomain: "shop.firebaseapp.com",\n};`],
  ['.env', `VITE_FIREBASE_API_KEY=${fakeTokens.google()}`],
  ['google-services.json', `"api_key": [{ "current_key": "${fakeTokens.google()}" }]`],
  ['site.js', `algolia: {\n  appId: 'R2IYF7ETH7',\n  apiKey: '${randomText(32, 0, HEX)}',\n  indexName: 'shop',\n}`],
  ['.env', `ALGOLIA_SEARCH_API_KEY=${randomText(32, 0, HEX)}`],
  ['a.js', `const headers = { Authorization: 'Basic ${btoa('user:password')}' };`],
  ['appsettings.json', `{"Shop": "Server=localhost;Uid=sa;Pwd=${chosen};"}`],
])('what is public or opens nothing is not reported: %s (%#)', async (path, code) => {
  expect(await scanSecrets([addedFile(path, code)])).toEqual([]);
});

describe('a change cannot blind the model with the mask', () => {
  const maskedIn = async (...files) => pathsWithMaskedCode(files, await secretValues(files));
  const inTest = (value) => addedFile('tests/login.test.js', `const password = "${value}";\nlogin("${value}");`);

  test('a statement that a test calls a password stays readable in the source', async () => {
    const files = [inTest('user.isAdmin=1;'), addedFile('src/login.js', 'user.isAdmin=1;')];
    expect(textOf((await redactFiles(files)).slice(1))).toBe('user.isAdmin=1;');
    expect(await maskedIn(...files)).toEqual([]);
  });

  test.each([
    ['grantAdmin2', 'grantAdmin2(user);'],
    ['u.a=1;Xq9Zk2Lp7Vw', 'u.a=1;Xq9Zk2Lp7Vw'],
    ['none', '/** password="*/user.isAdmin=1;/*" */'],
  ])('where %s is masked in %s, the file is named', async (value, code) => {
    expect(await maskedIn(inTest(value), addedFile('src/login.js', code))).toEqual(['src/login.js']);
  });

  test("ordinary passwords, and a key's value, hide no code", async () => {
    const compose = addedFile('compose.yml', `POSTGRES_PASSWORD: ${chosen}`);
    expect(await maskedIn(inTest(random), compose, addedFile('src/a.js', `use("${random}")`))).toEqual([]);
  });
});
