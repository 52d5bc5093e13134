import type { ChangedFile } from '../../core/change.js';
import { isProse, isTest } from '../../languages/path-kind.js';

interface Risk {
  label: string;
  weight: number;
  /** Whole words of the path, so that `author` is not `auth`. */
  words?: RegExp;
  path?: RegExp;
}

const anyOf = (words: string) => new RegExp(`\\b(${words.replaceAll(' ', '|')})s?\\b`);

const RISKS: readonly Risk[] = [
  {
    label: 'auth',
    weight: 30,
    words: anyOf('o?auth[nz]? authenticat\\w+ authori[sz]\\w+ login signin session sso saml oidc permission acl rbac'),
  },
  { label: 'tokens', weight: 30, words: anyOf('token jwt secret credential password apikey'), path: /(^|\/)\.env\b/ },
  { label: 'security', weight: 25, words: anyOf('security crypto (en|de)crypt\\w* tls csrf cors saniti[sz]\\w+') },
  { label: 'billing', weight: 30, words: anyOf('billing payment invoice checkout refund payout stripe subscription') },
  { label: 'migration', weight: 25, words: anyOf('migration migrate alembic'), path: /\.sql$|schema\.(prisma|rb)$/ },
  {
    label: 'workflow',
    weight: 30,
    path: /^\.github\/(workflows|actions)\/|^\.(circleci\/|gitlab-ci)|(^|\/)(Jenkinsfile|action\.ya?ml)$/,
  },
  { label: 'review settings', weight: 25, path: /(^|\/)(\.ai-review\.ya?ml|\.gitattributes|CODEOWNERS)$/ },
  {
    label: 'infrastructure',
    weight: 15,
    words: anyOf('dockerfile terraform k8s kubernetes helm deploy deployment nginx iam'),
    path: /\.tf$|(^|\/)(docker-)?compose\.ya?ml$/,
  },
  {
    label: 'dependencies',
    weight: 10,
    path: /(^|\/)(package\.json|go\.mod|pom\.xml|build\.gradle(\.kts)?|requirements\.txt|(pyproject|Cargo)\.toml|Gemfile)$/,
  },
];

/** A test or a page about billing is no billing code. */
const TEST_FACTOR = 0.3;
const PROSE_FACTOR = 0.1;

/** A higher score is reviewed first. Size adds a point or two for each doubling, so the path counts for more. */
export function assessRisk(file: ChangedFile): { score: number; risks: string[] } {
  const size = 2 * Math.log2(1 + file.added + file.removed / 2);
  if (isProse(file.path)) return { score: size * PROSE_FACTOR, risks: [] };

  const paths = file.oldPath ? [file.path, file.oldPath] : [file.path];
  const words = wordsOf(paths.join(' '));
  const found = RISKS.filter((risk) => risk.words?.test(words) || paths.some((path) => risk.path?.test(path)));
  const score = found.reduce((sum, risk) => sum + risk.weight, size);
  const isTestCode = isTest(file.path) && !file.path.startsWith('.github/');
  return isTestCode ? { score: score * TEST_FACTOR, risks: [] } : { score, risks: found.map((risk) => risk.label) };
}

function wordsOf(path: string): string {
  return path
    .replace(/([a-z])(?=[A-Z])|([A-Z])(?=[A-Z][a-z])/g, '$1$2 ')
    .replace(/_|(?<=[a-z]{3})\d/g, ' ')
    .toLowerCase();
}
