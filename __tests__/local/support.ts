import { answer, claim } from '../support/scenario.js';

const QUOTE = 'return total / items.length;';
export const BUG = `export function average(total, items) {\n  ${QUOTE}\n}\n`;
export const FIXED = BUG.replace(QUOTE, 'return items.length ? total / items.length : 0;');

/** The diff of each file that a prompt asks about. */
function diffsIn(prompt) {
  return [...prompt.matchAll(/^### (\S+\.js) \(added\)\n([^#]*)/gm)].map(([, path, diff]) => ({ path, diff }));
}

export const pathsSentTo = (requests) =>
  requests.flatMap(({ prompt }) => diffsIn(prompt).map(({ path }) => path)).sort();

/** A model that finds BUG in each file that has it, and knows the fix. */
export function fixingModel({ prompt }) {
  const claims = diffsIn(prompt).flatMap(({ path, diff }) => {
    const line = Number(/^\D*(\d+).*return total \/ items\.length;/m.exec(diff)?.[1]);
    return line ? claim({ path, line, endLine: line, fix: FIXED.split('\n')[1] }) : [];
  });
  return answer(claims);
}
