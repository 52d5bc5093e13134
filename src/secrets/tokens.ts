import { type Confidence, type Match, spanOf, type TextRange } from './match.js';
import { runFinder } from './runs.js';
import { findWithSecretlint, SECRETLINT_HINTS } from './secretlint.js';
import { TOKEN_KINDS } from './token-kinds.js';
import { hasSequence, isStandIn, looksRandom, wordShare } from './values.js';

const ANY_HINT = new RegExp([...SECRETLINT_HINTS, ...TOKEN_KINDS.map((kind) => kind.hint.source)].join('|'));
const findLongRuns = runFinder(/[\w+/=.~:%-]/, 20);
/** How far before a token its hint can start, as in `secret_access_key = "`. */
const HINT_REACH = 40;

/** How the keys start that Azure's emulators and the manuals of Stripe and Amazon S3 give to everybody. */
const PUBLISHED = /^(?:Eby8vdM02xNO|C2y6yDjf5\/R\+|sk_test_4eC39HqLyjWD|uV3F3YluFJax)/;
/** jwt.io's sample, and Supabase's key for browsers. */
const PUBLIC_CLAIMS = /"(?:John Doe|1234567890)"|"role":"anon"/;
/** A signed URL shows the id of its key on purpose. */
const SIGNED_URL = /(?:Credential|AWSAccessKeyId)=$/;

/** Credentials that their own shape gives away. */
export async function findTokens(source: string): Promise<Match[]> {
  const mayHoldToken = ({ start, end }: TextRange) => ANY_HINT.test(source.slice(Math.max(start - HINT_REACH, 0), end));
  if (!findLongRuns(source).some(mayHoldToken)) return [];
  // The letter of an escape such as \n would join the token that follows it.
  const text = source.replace(/\\[nrt]/g, '  ');
  const shaped: Match[] = [
    ...(await findWithSecretlint(text)).map((match) => ({ ...match, confidence: 'certain' as const })),
    ...TOKEN_KINDS.filter(({ hint }) => hint.test(text)).flatMap(({ kind, name, pattern, confidence }) =>
      Array.from(text.matchAll(pattern), (match) => ({ ...spanOf(match), kind, name, confidence })),
    ),
  ];
  return shaped.flatMap((match) => {
    const confidence = weigh(match, text);
    return confidence ? [{ ...match, confidence }] : [];
  });
}

function weigh(match: Match, text: string): Confidence | undefined {
  const token = text.slice(match.start, match.end);
  if (isIdentifier(token, match)) return undefined;
  const lead = text.slice(Math.max(match.start - 20, 0), match.start);
  if (isStandIn(token) || hasFiller(token) || isPublic(token, match) || SIGNED_URL.test(lead)) return 'possible';
  return hasSequence(token) && match.confidence === 'certain' ? 'likely' : match.confidence;
}

/** Words that only happen to start like a token, such as `xoxb-your-bot-token`. */
function isIdentifier(token: string, { kind }: Match): boolean {
  if (kind === 'token') return !looksRandom(token);
  const body = token.replace(/^[A-Za-z]+[_.-]/, '').replace(/0{4,40}$/, '');
  return /[a-z]/.test(body) && wordShare(body) > 0.85 && !hasSequence(body);
}

/** One character over and over, or a short run of them repeated. */
function hasFiller(token: string): boolean {
  const tail = token.replace(/=+$/, '').slice(-16);
  return new Set(tail).size < 5 || /[-_](?:0+|1234\d*)-\w{1,12}$/.test(token);
}

function isPublic(token: string, { kind }: Match): boolean {
  if (kind !== 'jwt') return PUBLISHED.test(token);
  return PUBLIC_CLAIMS.test(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString());
}
