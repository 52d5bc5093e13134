import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { diffLines } from '../../src/core/change.js';
import { REDACTED, redact, redactFiles, secretValues } from '../../src/secrets/redact.js';
import { addedFile, makeFile } from '../support/builders.js';
import { fakeAwsSecret, fakePassword, fakePrivateKey, fakeTokens, randomText } from '../support/credentials.js';

const token = fakeTokens.github();
const password = fakePassword();
const key = fakePrivateKey();
const textsOf = (file) => diffLines(file).map((line) => line.text);

describe('redact', () => {
  test.each(Object.entries(fakeTokens))('masks all of a %s token and nothing else', async (_, make) => {
    expect(await redact(`use("${make()}");`)).toBe(`use("${REDACTED}");`);
  });

  test.each([
    ['aws_secret_access_key = $', fakeAwsSecret()],
    ['postgres://app:$@localhost:5432/shop', 'hunter2'],
    ['password = "$"', 'hunter2'],
    ['password = "$"', 'correcthorsebatterystaple'],
    ['  password: $', 'Winter2024'],
    ['DB_PASSWORD=$', 'swordfish'],
    ['SIGNING_KEY=$', `${randomText(2000)}==`],
    ['{"token": "$"}', randomText(2000)],
    ['Set the password: $ and log in', password],
    ["Possible hardcoded password: '$'", 'Winter2024'],
    ['/login?user=ann&password=$&next=home', password],
    ['Authorization: Basic $', btoa('ann:Winter2024')],
  ])('masks the value in %s', async (text, value) => {
    expect(await redact(text.replace('$', value))).toBe(text.replace('$', REDACTED));
  });

  test.each([
    'const password = request.body.password2;',
    'password = hash_password(raw, salt256)',
    'password = newPassword1',
    'secret: Uint8Array',
    'password: bytes32',
    'def load(self, private_key: MLDSA44Ed25519PrivateKey, data: bytes):',
    'interface Login { password: string; token?: string }',
    "const labels = { password: 'Kennwort', token: 'Token' };",
    "const rules = { password: 'required|min:8' };",
    "password: 'Enter your password'",
    "password: 'errors.password.tooShort8'",
    "if (token === 'identifier') return tokens['Punctuator'];",
    "fields = ['password', 'address1', 'token', 'utf8String']",
    'url = "?token=" + token + "&password=" + password2 + "&a"',
    'url = f"postgres://{user}:{password}@{host}/db"',
    'url = `https://${user}:${password}@${host}`',
    'PASSWORD = os.environ["DB_PASSWORD"]',
    'token_pattern = token = "[A-Za-z0-9_]{20,40}"',
    'headers.Authorization = `Bearer ${accessToken}`; // Basic authentication too',
    `commit ${'3f9a1c07be'.repeat(4)}`,
    `if (pem.startsWith('${key[0]}')) {\n  return readKeyMaterialFromTheConfiguredKeyStore(pem);\n}\nconst end = '${key.at(-1)}';`,
    fakePrivateKey(0, 'CERTIFICATE').join('\n'),
  ])('leaves ordinary code as it is (%#)', async (code) => expect(await redact(code)).toBe(code));

  test('masks a value wherever it is repeated', async () => {
    expect(await redact(`log("${password}"); password = "${password}"; x${token}x ${token}`)).toBe(
      `log("${REDACTED}"); password = "${REDACTED}"; x${REDACTED}x ${REDACTED}`,
    );
  });

  test('does not chase a plain word through the code', async () => {
    expect(await redact('DB_PASSWORD=warehouse\nimport warehouse')).toBe(`DB_PASSWORD=${REDACTED}\nimport warehouse`);
  });

  test('masks known values, but none so short that it would be everywhere', async () => {
    expect(await redact('x: a.b*c(d)e, then plain-key', ['', 'x', 'a.b*c(d)e', 'plain-key\n'])).toBe(
      `x: ${REDACTED}, then ${REDACTED}`,
    );
  });

  test("keeps a key's markers and line endings", async () => {
    const masked = [key[0], ...key.slice(1, -1).map(() => REDACTED), key.at(-1)];
    expect(await redact(key.join('\r\n'))).toBe(masked.join('\r\n'));
  });

  test('in any surroundings, it keeps the lines, drops the secrets and has nothing left to do', async () => {
    const secrets = [token, fakeTokens.jwt(), fakeTokens.stripe(), key.join('\n'), `password="${password}"`];
    const piece = fc.oneof(fc.constantFrom(...secrets), fc.string(), fc.constantFrom('\n', '\r\n', 'é😀', 'token ='));
    const property = fc.asyncProperty(fc.array(piece), async (pieces) => {
      const text = pieces.join(' ');
      const masked = await redact(text);
      expect(masked.split('\n')).toHaveLength(text.split('\n').length);
      for (const part of [token, password, key[3], ...secrets]) expect(masked).not.toContain(part);
      expect(await redact(masked)).toBe(masked);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test('masks each of 20,000 tokens on one line', async () => {
    const tokens = Array.from({ length: 20_000 }, (_, seed) => fakeTokens.github(seed));
    expect(await redact(tokens.join(','))).toBe(tokens.map(() => REDACTED).join(','));
  });
});

describe('redactFiles on one file', () => {
  const redactFile = async (file, known = []) => (await redactFiles([file], known))[0];

  test('masks added, removed and context lines, and leaves the file that it was given alone', async () => {
    const file = makeFile('a.js', [
      ` a(${token})`,
      `-b(${fakeTokens.npm()})`,
      `+c(${fakeTokens.aws()})`,
      '+d(opaque1)',
    ]);
    const redacted = await redactFile(file, ['opaque1']);
    expect(redacted).toEqual(
      makeFile(
        'a.js',
        [' a', '-b', '+c', '+d'].map((start) => `${start}(${REDACTED})`),
      ),
    );
    expect(textsOf(file)[0]).toContain(token);
  });

  test('masks whichever part of a key a hunk shows', async () => {
    for (let start = 0; start < key.length - 1; start++) {
      const shown = key.slice(start, start + 4);
      const file = makeFile('a.yml', [...shown.map((line) => `   ${line}`)]);
      expect(textsOf(await redactFile(file)).join('\n')).not.toMatch(/[A-Za-z0-9+/]{12}/);
    }
  });

  test('masks both versions of a changed line of a key, and the line that git made the heading', async () => {
    const file = makeFile('a.pem', [`-${key[6]}`, `+${fakePrivateKey(1)[6]}`]);
    file.hunks[0].heading = key[5];
    const redacted = await redactFile(file);
    expect([redacted.hunks[0].heading, ...textsOf(redacted)]).toEqual([REDACTED, REDACTED, REDACTED]);
  });

  test.each([
    [`const client = new Client("${fakeTokens.jwt()}`, `const client = new Client("${REDACTED}`],
    [`const ${'a'.repeat(55)}Password = "${password}"`, `const ${'a'.repeat(55)}Password = "${REDACTED}`],
    [
      `function ${'load'.repeat(12)}(request, responseWithHeaders)`,
      `function ${'load'.repeat(12)}(request, responseWithH`,
    ],
  ])('masks a secret that git cut off in a heading (%#)', async (line, heading) => {
    const file = makeFile('a.js', ['+a']);
    file.hunks[0].heading = line.slice(0, 80);
    expect((await redactFile(file)).hunks[0].heading).toBe(heading);
  });
});

describe('across a change', () => {
  const files = [addedFile('a.py', `log("${password}")`), addedFile('.env', `DB_PASSWORD=${password}`)];

  test('a value found in one file is masked in the others', async () => {
    expect((await redactFiles(files)).flatMap(textsOf)).toEqual([`log("${REDACTED}")`, `DB_PASSWORD=${REDACTED}`]);
  });

  test('a generated password that reads like words by chance is one of its values', async () => {
    const wordy = ['carWkVnYuh', 'AuyOXENqvi'].join('');
    expect(await secretValues([addedFile('a.py', `password = "${wordy}"`)])).toEqual([wordy]);
  });

  test('its values keep a bare password out of a title', async () => {
    const other = randomText(19);
    expect(await redact(`Use ${password} for ${other}`, await secretValues(files))).toBe(
      `Use ${REDACTED} for ${other}`,
    );
  });
});
