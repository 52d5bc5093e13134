import { describe, expect, test } from '@jest/globals';
import { invalidConfig } from '../../../src/analyzers/rules/invalid-config.js';
import { SCANNING_RULES } from '../../../src/analyzers/rules/registry.js';
import { secret } from '../../../src/analyzers/rules/secret.js';
import { compareSeverity } from '../../../src/core/finding.js';
import { adding, rulesOn } from './review.js';

describe.each([secret, invalidConfig, ...SCANNING_RULES])('$id', (rule) => {
  async function severities({ path, code }) {
    const { findings } = await rulesOn(adding(path, code));
    return findings.filter((finding) => finding.rule.split('/')[0] === rule.id).map((finding) => finding.severity);
  }

  test.each(rule.examples.fires)('reports $path: $code', async (example) => {
    expect(await severities(example)).toEqual([rule.severity]);
  });

  for (const example of rule.examples.lowered ?? []) {
    test(`lowers ${example.path}: ${example.code}`, async () => {
      const found = await severities(example);
      expect(found.map((severity) => compareSeverity(severity, rule.severity) > 0)).toEqual([true]);
    });
  }

  test.each(rule.examples.silent)('leaves $path: $code', async (example) => {
    expect(await severities(example)).toEqual([]);
  });
});
