import type { Remarks } from '../core/answer.js';
import { count } from '../core/text.js';

/** Apart from the other remarks, so that the terminal's output does not load the Markdown parser. */
export function unplacedHeadline({ unplaced }: Remarks): string {
  return `Nothing blocks, but ${count(unplaced.length, 'claim')} of the model could not be placed in the diff`;
}
