import { type Api, type ApiDialect, openApi, urlFrom } from '../api/client.js';
import type { HostOptions } from '../host.js';

export interface GitHub extends Api {
  graphqlUrl: string;
  /** GraphQL failed where REST answered, so it is not asked again in this run. */
  lacksGraphql?: boolean;
}

/** A 422 has no code, so only its wording tells these apart. Anchors have had two generations of it. */
const REFUSALS: ApiDialect['refusals'] = [
  [/issues (are|has been) disabled/i, 'forbidden', 'Turn on Issues under Settings > General.'],
  [/via a GitHub App/i, 'forbidden', "Use a workflow's token or an App's, not a personal one."],
  [
    /not permitted to approve/i,
    'verdict-refused',
    'Turn on "Allow GitHub Actions to create and approve pull requests" under Settings > Actions > General.',
  ],
  [/your own pull request/i, 'verdict-refused', 'A verdict needs a token of someone other than the author.'],
  [/diff.{0,20}too (large|big)/i, 'diff-too-large', 'A comment is on a file whose diff is too large for GitHub.'],
  [/one pending review/i, 'pending-review', "Submit or discard the pending review of the token's owner."],
  [
    /could not be resolved|review.thread|part of the (diff|same hunk)|diff.hunk|(path|position) is invalid/i,
    'bad-anchor',
    'A comment is on a line that GitHub does not show in the diff.',
  ],
  [/commit/i, 'invalid', 'The reviewed commit may have been force-pushed away; review the new head.'],
];

export async function openGitHub(options: HostOptions): Promise<GitHub> {
  const { env } = options;
  const baseUrl = urlFrom(env, 'GITHUB_API_URL') ?? 'https://api.github.com';
  const graphqlUrl = urlFrom(env, 'GITHUB_GRAPHQL_URL') ?? `${baseUrl.replace(/\/api\/v3$/, '/api')}/graphql`;
  const dialect = {
    name: 'GitHub',
    baseUrl,
    refusals: REFUSALS,
    fullPage: { per_page: 100 },
    branchOrTag: (name: string) => [`refs/heads/${name}`, `refs/tags/${name}`],
    readPermission: 'contents: read',
  };
  return { ...(await openApi(dialect, options)), graphqlUrl };
}

export function graphql(github: GitHub, query: string, variables: object = {}): Promise<unknown> {
  return github.octokit.graphql({ ...variables, query, url: github.graphqlUrl });
}
