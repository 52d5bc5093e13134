import type { Range } from './git.js';
import { type Anchor, type Pull, type Thread, unprocessable, type World } from './world.js';

const WORDING = {
  path: { current: 'Path could not be resolved', old: ['path is invalid', "diff hunk can't be blank"] },
  line: { current: 'Line could not be resolved', old: ['line must be part of the diff', "diff hunk can't be blank"] },
  hunk: { current: 'Line could not be resolved', old: ['start line must be part of the same hunk as the line.'] },
  size: { current: 'path diff too large', old: ['path diff too large'] },
  order: { current: 'Line could not be resolved', old: ['start line must precede the end line.'] },
};

const covers = ({ start, count }: Range, line: number) => line >= start && line < start + count;

/** The pull request's diff at one of its commits, from the merge base. */
export function diffAt({ git, settings }: World, pull: Pull, commit: string) {
  const base = git.mergeBase(pull.baseRef, commit) ?? commit;
  const paths = git.changedPaths(base, commit);
  return (anchor: Anchor): keyof typeof WORDING | undefined => {
    const { path, line, side, startLine } = anchor;
    const oldPath = paths.get(path);
    if (oldPath === undefined) return 'path';
    const hunks = git.hunks(base, commit, [oldPath, path], 3);
    if (hunks.reduce((lines, { RIGHT }) => lines + RIGHT.count, 0) > settings.maxDiffLines) return 'size';
    const hunk = hunks.find((ranges) => covers(ranges[side], line));
    if (!hunk) return 'line';
    if (startLine === undefined) return undefined;
    if (startLine >= line) return 'order';
    return covers(hunk[side], startLine) ? undefined : 'hunk';
  };
}

/** Like GitHub, it does not say which anchor is at fault. */
export function refuseBadAnchors(world: World, pull: Pull, commit: string, anchors: Anchor[]) {
  if (anchors.length === 0) return;
  const fault = anchors.map(diffAt(world, pull, commit)).find(Boolean);
  if (!fault) return;
  const { current, old } = WORDING[fault];
  const joined = old.map((words) => `Pull request review thread ${words}`).join(' and ');
  throw unprocessable(world.settings.anchorWording === 'old' ? joined : current);
}

/** Gives a thread's line at the head, or null once its code changed or left the diff. */
export function lineTracker(world: World, pull: Pull) {
  let faultAtHead: ReturnType<typeof diffAt> | undefined;
  return (thread: Thread): number | null => {
    if (thread.commit === pull.headSha) return thread.line;
    const line = thread.side === 'LEFT' ? thread.line : movedLine(world, thread, pull.headSha);
    faultAtHead ??= diffAt(world, pull, pull.headSha);
    return line === null || faultAtHead({ path: thread.path, side: thread.side, line }) ? null : line;
  };
}

function movedLine({ git }: World, { commit, path, line }: Thread, head: string): number | null {
  let shift = 0;
  for (const { LEFT, RIGHT } of git.hunks(commit, head, [path], 0)) {
    if (covers(LEFT, line)) return null;
    if (LEFT.start < line) shift += RIGHT.count - LEFT.count;
  }
  return line + shift;
}
