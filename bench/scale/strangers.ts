// People without write access who each post a command on a pull request.
import { closeScenarios, EVAL, scenario } from '../../__tests__/support/scenario.js';

async function measure(size: number, env: Record<string, string>) {
  const { run, pull } = await scenario({ head: { 'src/run.js': EVAL } } as Parameters<typeof scenario>[0]);
  try {
    for (let index = 0; index < size; index++) pull.comment(`stranger${index}`, '/ai-review review');
    const { requests, outputs } = await run({ env });
    if (outputs.blocking !== '1') throw new Error('The review did not find the blocker');
    return { requests: requests.length };
  } finally {
    await closeScenarios();
  }
}

export const cases = [{ name: 'Strangers who each post a command', size: 300, measure }];
