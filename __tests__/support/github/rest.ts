import { authenticate, requireRead } from './access.js';
import { describedAnswer, type Json, operationsNamed, requestProblems } from './openapi.js';
import { checkRoutes } from './routes/checks.js';
import { ANY_REPOSITORY, contentRoutes } from './routes/contents.js';
import { issueRoutes } from './routes/issues.js';
import { pullRoutes } from './routes/pulls.js';
import { repositoryRoutes } from './routes/repository.js';
import { Refusal, type World } from './world.js';

export interface Answer {
  status: number;
  body?: Json;
  headers?: Record<string, string>;
}

/** A request that is understood, but not yet carried out. */
export interface Prepared {
  operation: string;
  isWrite: boolean;
  /** `complain` hears of whatever departs from GitHub's published schemas. */
  carryOut(authorization: string | undefined, complain: (problem: string) => void): Answer;
}

const routes = { ...pullRoutes, ...issueRoutes, ...repositoryRoutes, ...checkRoutes, ...contentRoutes };
const operations = operationsNamed(Object.keys(routes));

export function refusalAnswer(error: unknown): Answer {
  if (!(error instanceof Refusal)) throw error;
  const { status, message, errors } = error;
  return { status, body: { message, errors, documentation_url: 'https://docs.github.com/rest' } };
}

export function prepareRest(world: World, method: string, url: URL, body: Json): Prepared {
  const path = url.pathname.replace(/^\/api\/v3/, '');
  const operation = operations.find((known) => known.method === method && known.pattern.test(path));
  const inPath = Object.entries(operation?.pattern.exec(path)?.groups ?? {});
  const params = Object.fromEntries([...inPath.map(([k, v]) => [k, decodeURIComponent(v)]), ...url.searchParams]);

  const carryOut: Prepared['carryOut'] = (authorization, complain) => {
    if (!operation) {
      complain('the stand-in has no such route');
      return refusalAnswer(new Refusal(404, 'Not Found'));
    }
    const problems = requestProblems(operation, params, body);
    problems.forEach(complain);
    if (problems.length > 0) return refusalAnswer(new Refusal(422, `Invalid request.\n\n${problems.join('\n')}`));

    const answer = route(world, operation.id, { authorization, params, body, url });
    const described = describedAnswer(operation, answer.status, answer.body);
    described.problems.forEach(complain);
    return { ...answer, body: described.body };
  };
  return { operation: operation?.id ?? 'unknown', isWrite: method !== 'GET', carryOut };
}

interface Input {
  authorization: string | undefined;
  params: Record<string, string>;
  body: Json;
  url: URL;
}

function route(world: World, id: string, { authorization, params, body, url }: Input): Answer {
  const headers: Record<string, string> = {};
  const page = <Item>(items: Item[]) => {
    const size = Math.min(Number(params.per_page ?? 30), 100);
    const number = Number(params.page ?? 1);
    const next = new URL(url);
    next.searchParams.set('page', String(number + 1));
    if (number * size < items.length) headers.link = `<${next}>; rel="next"`;
    return items.slice((number - 1) * size, number * size);
  };
  try {
    const caller = authenticate(world, authorization);
    if (params.owner && !ANY_REPOSITORY.test(id)) {
      if (`${params.owner}/${params.repo}` !== world.fullName) throw new Refusal(404, 'Not Found');
      requireRead(world, caller);
    }
    const [status, answer] = routes[id]({ world, caller, params, body, page });
    return { status, body: answer, headers };
  } catch (error) {
    return refusalAnswer(error);
  }
}
