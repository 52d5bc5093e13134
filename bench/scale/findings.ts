// A second run on a pull request with many identical findings.
import { answer, closeScenarios, scenario } from '../../__tests__/support/scenario.js';

async function measure(size: number, env: Record<string, string>) {
  const { run } = await scenario({
    head: { 'src/log.js': 'console.log(error);\n'.repeat(size) },
    script: () => answer(),
  });
  try {
    await run();
    const { report, calls, writes } = await run({ env });
    return { findings: report.findings.length, 'model calls': calls.length, writes: writes.length };
  } finally {
    await closeScenarios();
  }
}

export const cases = [{ name: 'A re-run with identical findings', size: 300, measure }];
