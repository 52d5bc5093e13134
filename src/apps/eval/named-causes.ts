/** A commit by the start of its id, or a pull request by its number. */
type CauseReference = { commit: string } | { pullRequest: number };

const BLAMING = [
  String.raw`regress(?:ion|ions|ed)(?: \w+){0,2}? (?:from|in|of|by|since|after|with)`,
  'regression:',
  '(?:introduced|caused|broken?)(?: this| it)? (?:in|by|with|since|after)',
  '(?:fallout|breakage) (?:from|of|in)',
  '(?:regressed|broken|introduced|caused)-(?:by|in):',
].join('|');
const FILLER = String.raw`[\s:(\[\x60'"]*(?:(?:the )?(?:changes? in |commit |pr |mr |pull request )[(\[\x60]?)?`;
/** Digits alone are a date or an issue's number more often than a commit. */
const COMMIT = String.raw`(?:https?://\S+/commits?/)?(?<commit>(?=\d*[a-f])[0-9a-f]{7,64})\b`;
const PULL_REQUEST = String.raw`(?:[#!]|gh-|https?://\S+/(?:pulls?|merge_requests)/)(?<number>\d+)\b`;

const NAMINGS = [
  new RegExp(String.raw`\b(?:${BLAMING})${FILLER}(?:${COMMIT}|${PULL_REQUEST})`, 'gi'),
  // "Fixes #12" closes an issue, so only a commit counts here.
  new RegExp(String.raw`\bfix(?:es|up for)\b${FILLER}${COMMIT}`, 'gi'),
];

/** What a fix's message gives as the cause of its bug. */
export function namedCauses(message: string): CauseReference[] {
  const text = message.replace(/\s+/g, ' ');
  return NAMINGS.flatMap((pattern) => [...text.matchAll(pattern)]).map(({ groups = {} }) =>
    groups.commit ? { commit: groups.commit.toLowerCase() } : { pullRequest: Number(groups.number) },
  );
}

/** The pull request that a commit squashed or merged, as GitHub, Gitea and GitLab write it. */
export function pullRequestOf({ subject, body }: { subject: string; body: string }): number | undefined {
  const match = /^Merge pull request #(\d+) |\(#(\d+)\)(?: from \S+ into \S+)?$/.exec(subject);
  const number = match?.[1] ?? match?.[2] ?? /^See merge request \S*!(\d+)$/m.exec(body)?.[1];
  return number === undefined ? undefined : Number(number);
}
