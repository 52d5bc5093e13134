import { canPush, requirePush, requireRead, requireWrite } from '../access.js';
import type { Json } from '../openapi.js';
import * as shapes from '../shapes.js';
import {
  checkedBody,
  found,
  type Issue,
  isPull,
  type Post,
  Refusal,
  type Scope,
  validationFailed,
  type World,
} from '../world.js';
import type { Call, Routes } from './route.js';

const scopeOf = (issue: Issue): Scope => (isPull(issue) ? 'pull-requests' : 'issues');
const everything = (world: World): Issue[] => [...(world.settings.hasIssues ? world.issues : []), ...world.pulls];
const isAssignable = (world: World, login: string) => (world.people.get(login) ?? 'none') !== 'none';

function issueOf({ world, caller, params }: Call) {
  const issue = found(everything(world).find(({ number }) => number === Number(params.issue_number)));
  requireRead(world, caller, scopeOf(issue));
  return issue;
}

function commentOf({ world, params }: Call) {
  const place = world.locate(Number(params.comment_id));
  return found(place?.thread ? undefined : place);
}

export function react({ world, caller, body }: Call, post: Post, scope: Scope): [number, Json] {
  const { login } = requireWrite(caller, scope);
  const { content } = body;
  const earlier = post.reactions.find((reaction) => reaction.author === login && reaction.content === content);
  const reaction = earlier ?? { id: world.nextId(), author: login, content };
  if (!earlier) post.reactions.push(reaction);
  return [earlier ? 200 : 201, { id: reaction.id, user: shapes.user(login), content }];
}

export const issueRoutes: Routes = {
  'issues/list-for-repo': ({ world, caller, params, page }) => {
    requireRead(world, caller, 'issues');
    const { state = 'open', labels, creator } = params;
    const listed = everything(world)
      .filter((issue) => state === 'all' || issue.state === state)
      .filter((issue) => !creator || issue.author === creator)
      .filter((issue) => !labels || labels.split(',').every((label) => issue.labels.includes(label)))
      .sort((a, b) => b.number - a.number);
    return [200, page(listed).map((issue) => shapes.issue(world, issue))];
  },

  'issues/create': ({ world, caller, body }) => {
    const { login, permissions } = requireWrite(caller, 'issues');
    if (!world.settings.hasIssues) throw new Refusal(410, 'Issues are disabled for this repo');
    if (body.title.length > 256)
      throw validationFailed('Issue', 'title', 'title is too long (maximum is 256 characters)');
    const issue = world.newIssue(login, body.title, body.body ? checkedBody('Issue', body.body) : '');
    // Without write access, labels and assignees are dropped silently.
    if (permissions || canPush(world, login)) {
      const { labels = [], assignees = [] } = body;
      const outsider = assignees.find((assignee: string) => !isAssignable(world, assignee));
      if (outsider)
        throw validationFailed('Issue', 'assignees', `assignees ${outsider} cannot be assigned to this issue`);
      Object.assign(issue, { labels, assignees });
    }
    world.issues.push(issue);
    return [201, shapes.issue(world, issue)];
  },

  'issues/get': (call) => [200, shapes.issue(call.world, issueOf(call))],

  'issues/update': (call) => {
    const { world, caller, body } = call;
    const issue = issueOf(call);
    const { login } = requirePush(world, caller, scopeOf(issue), issue.author);
    if (body.body !== undefined) world.edit(issue, login, checkedBody('Issue', body.body));
    Object.assign(issue, { title: body.title ?? issue.title, state: body.state ?? issue.state });
    return [200, shapes.issue(world, issue)];
  },

  'issues/add-assignees': (call) => {
    const { world, caller, body } = call;
    const issue = issueOf(call);
    requirePush(world, caller, scopeOf(issue));
    const added = body.assignees.filter((login: string) => isAssignable(world, login));
    issue.assignees = [...new Set([...issue.assignees, ...added])];
    return [201, shapes.issue(world, issue)];
  },

  'issues/list-comments': (call) => {
    const issue = issueOf(call);
    return [200, call.page(issue.comments).map((comment) => shapes.comment(call.world, issue, comment))];
  },

  'issues/create-comment': (call) => {
    const issue = issueOf(call);
    const { login } = requireWrite(call.caller, scopeOf(issue));
    const comment = call.world.newPost(login, checkedBody('IssueComment', call.body.body));
    issue.comments.push(comment);
    return [201, shapes.comment(call.world, issue, comment)];
  },

  'issues/update-comment': (call) => {
    const { post, parent } = commentOf(call);
    const { login } = requirePush(call.world, call.caller, scopeOf(parent), post.author);
    call.world.edit(post, login, checkedBody('IssueComment', call.body.body));
    return [200, shapes.comment(call.world, parent, post)];
  },

  'issues/delete-comment': (call) => {
    const { post, parent } = commentOf(call);
    requirePush(call.world, call.caller, scopeOf(parent), post.author);
    call.world.deleteComment(post.id);
    return [204];
  },

  'reactions/create-for-issue-comment': (call) => {
    const { post, parent } = commentOf(call);
    return react(call, post, scopeOf(parent));
  },
};
