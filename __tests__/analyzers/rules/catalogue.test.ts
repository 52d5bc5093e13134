import { expect, test } from '@jest/globals';
import { renderRule, renderRuleList, renderRulesPage } from '../../../src/analyzers/rules/catalogue.js';
import { RULES } from '../../../src/analyzers/rules/registry.js';
import { adding, summarise } from './review.js';

test.each(RULES)('$id is listed, explained and on the page', ({ id, severity, advice }) => {
  expect(renderRuleList()).toMatch(new RegExp(`^${id} +${severity} `, 'm'));
  expect(renderRule(id)).toContain(advice);
  expect(renderRulesPage()).toContain(`\n## ${id}\n`);
});

test("a finding's id leads to its rule, and a misspelt one to the nearest", () => {
  expect(renderRule('secret/github')).toMatch(/^secret \(critical\)/);
  expect(() => renderRule('sql-concatenation')).toThrow('Did you mean "sql-concat"?');
});

test('what is printed trips no rule itself', async () => {
  expect(await summarise(adding('rules.md', renderRulesPage()))).toEqual([]);
  expect(await summarise(adding('docs/rules.txt', RULES.map(({ id }) => renderRule(id)).join('')))).toEqual([]);
});
