import { createHash } from 'node:crypto';

const MAX_TERMS = 50;
const MAX_TEXT_LENGTH = 4000;
const STEM_LENGTH = 5;
/** Added to the size of both texts, so that two short ones need more in common than the name of a variable. */
const BENEFIT_OF_DOUBT = 8;

/** Kanji and Thai have no spaces to split at. Hiragana is left out: it mostly spells particles and endings. */
const TOKEN =
  /(?<unspaced>[\p{sc=Han}\p{sc=Thai}\p{sc=Hangul}]+)|[\p{sc=Katakana}ー]+|(?:(?![\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Han}\p{sc=Thai}\p{sc=Hangul}])[\p{L}\p{M}\p{N}_])+/gu;
const COMPOUND_NAME = /\p{Ll}\p{Lu}|[^_]_[^_]/u;

/** English, Spanish, Portuguese, French and German words that any two findings share. */
const FUNCTION_WORDS = new Set(
  `the and for are but not with that this will when which should could would can may from has have its than then into
  also does because while where was been being all any only instead without missing possible potential
  que los las una del por con sin para como cuando pero este esta porque puede com uma não quando pode
  les des une est pas dans pour qui sur avec peut der die das und ist ein eine nicht wird mit den wenn kann`.split(
    /\s+/,
  ),
);

/** A text's first distinct terms, each hashed to two characters: enough to compare it, and too little to read it. */
export function wordingSignature(text: string): string {
  const hashes = termsOf(text).map((term) => createHash('sha256').update(term).digest('base64url').slice(0, 2));
  return [...new Set(hashes)].slice(0, MAX_TERMS).join('');
}

/** How alike two signatures are, from 0 to 1: a cosine in which early terms, those of the title, weigh most. */
export function wordingSimilarity(a: string, b: string): number {
  const [first, second] = [weightsOf(a), weightsOf(b)];
  const shared = dot(first, second);
  if (shared === 0) return 0;
  const size = Math.sqrt(dot(first, first) * dot(second, second));
  return shared / (size + BENEFIT_OF_DOUBT * (1 - shared / size));
}

function termsOf(text: string): string[] {
  const tokens = text.slice(0, MAX_TEXT_LENGTH).normalize('NFKC').matchAll(TOKEN);
  return [...tokens].flatMap(({ 0: token, groups }) => {
    if (groups?.unspaced) return pairsOf([...token]);
    const word = token.toLowerCase();
    // A name counts once and whole: its parts would make any two remarks on the same code look alike.
    if (COMPOUND_NAME.test(token)) return word.replaceAll('_', '');
    return word.length < 3 || FUNCTION_WORDS.has(word) ? [] : word.slice(0, STEM_LENGTH);
  });
}

function pairsOf(characters: string[]): string[] {
  return characters.length === 1 ? characters : characters.slice(1).map((next, index) => characters[index] + next);
}

function weightsOf(signature: string): Map<string, number> {
  return new Map(signature.match(/../g)?.map((term, position) => [term, 1 / Math.sqrt(1 + position / 5)]));
}

function dot(a: Map<string, number>, b: Map<string, number>): number {
  return [...a].reduce((sum, [term, weight]) => sum + weight * (b.get(term) ?? 0), 0);
}
