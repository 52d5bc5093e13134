// Values that look like credentials and that only the text around them shows to be none.
import type { Match } from './match.js';

const REACH = 400;
/** Keys that every visitor's browser or phone receives: how the key's line starts, and what stands near it. */
const PUBLIC_KEYS: readonly { lead: RegExp; near?: RegExp; value?: RegExp }[] = [
  {
    lead: /\bapi_?key\W+$/i,
    near: /authDomain|messagingSenderId|storageBucket|firebase(?:app\.com|Config|Options)/i,
    value: /^AIza/,
  },
  { lead: /firebase\w*key\W+$|"current_key\W+$|maps\.googleapis\.com\/maps\/api\/js\S*$/i, value: /^AIza/ },
  { lead: /<string>$|android:value="$/, near: /GCM_SENDER_ID|android\.geo\.API_KEY/, value: /^AIza/ },
  { lead: /\bapi_?key\W+$/i, near: /\bindex_?name\b|docsearch|algolia\W{0,3}[:=] ?[{\n]/i, value: /^[\da-f]{32}$/ },
  { lead: /(?:algolia\w*search|search_?only|docsearch)\w*key\W+$/i },
  { lead: /\bsearch_?api_?key\W+$/i, near: /algolia|\bapp_?id\b/i },
  { lead: /client_?token\W+$/i, value: /^pub[\da-f]{32}$/ },
  { lead: /data-cf-beacon\W+token\W+$/ },
];
const GRANTS_WRITING = /admin|write/i;

/** A key that is public by design, such as that of a Firebase web app or of Algolia's search box. */
export function isPublicKey({ start, end }: Match, text: string): boolean {
  const before = text.slice(Math.max(start - 100, 0), start);
  const around = text.slice(Math.max(start - REACH, 0), end + REACH);
  const key = text.slice(start, end);
  const fits = PUBLIC_KEYS.some(
    ({ lead, near, value }) => (value?.test(key) ?? true) && lead.test(before) && (near?.test(around) ?? true),
  );
  return fits && !GRANTS_WRITING.test(before.slice(before.lastIndexOf('\n') + 1));
}

/** A SealedSecret's `encryptedData`, up to the next line that is indented no deeper. */
const SEALED_BLOCK = /^( *)encryptedData:\r?(?:\n\1 .*\r?)+/gm;

/** The matches that are not ciphertext by their place. A provider's token is none, wherever it stands. */
export function withoutSealed(matches: Match[], text: string): Match[] {
  if (matches.length === 0 || !text.includes('encryptedData:')) return matches;
  const isSealed = new Uint8Array(text.length);
  for (const block of text.matchAll(SEALED_BLOCK)) isSealed.fill(1, block.index, block.index + block[0].length);
  return matches.filter(
    ({ start, end, confidence }) =>
      confidence === 'certain' || !isSealed[start] || !text.startsWith('Ag', start) || end - start < 32,
  );
}
