import { openPullRequest } from './pull-request.js';
import type { World } from './world.js';

/** Stands for the stand-in's address, whose port differs every time. */
const SERVER = 'https://github.example';

export type SavedWorld = ReturnType<typeof saveWorld>;

const moved = <Value>(value: Value, from: string, to: string): Value =>
  JSON.parse(JSON.stringify(value).replaceAll(from, to));

export function saveWorld(world: World) {
  const { pulls, issues } = world;
  return moved({ last: { id: world.nextId(), time: world.now() }, pulls, issues }, world.url, SERVER);
}

/** Gives the way back to the posts of this moment. The lists are refilled in place, because tests hold on to them. */
export function bookmark(world: World) {
  const lists: unknown[][] = [
    world.issues,
    world.checkRuns,
    ...world.pulls.flatMap(({ comments, reviews, threads }) => [comments, reviews, threads]),
  ];
  const saved = JSON.stringify(lists);
  return () => {
    const earlier = JSON.parse(saved);
    for (const [index, list] of lists.entries()) list.splice(0, Infinity, ...earlier[index]);
  };
}

export function restoreWorld(world: World, saved: SavedWorld) {
  const { last, pulls, issues } = moved(saved, SERVER, world.url);
  world.continueAfter(last);
  for (const issue of issues) world.issues.push({ ...world.newIssue(issue.author, '', ''), ...issue });
  return pulls.map((pull) => openPullRequest(world, { head: pull.headRef }, pull));
}
