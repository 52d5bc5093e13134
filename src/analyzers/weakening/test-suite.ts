import { groupBy } from '../../core/collections.js';
import { type ChangedLine, type Edit, essenceOf, isComment, type Lines } from './edit.js';
import { ownersOf, type TestBlock, testBlocksOf } from './test-blocks.js';

/** Runners pass over a test whose name starts like this. */
export const DISABLING_PREFIX = /(?:^|(?<=, ?))DISABLED_|^(?:_|x|[sS]kip_?|[dD]isabled_?)(?=[tT]est)|^!/;

/** The tests of one side of a file. */
export interface Suite {
  blocks: TestBlock[];
  /** A block's lines of code, without those of the blocks inside it. Undefined stands for the file's other lines. */
  codeOf(block: TestBlock | undefined): ChangedLine[];
}

/** A test file, and which of its tests are the same before and after the change. */
export interface SuiteEdit extends Edit {
  old: Suite;
  now: Suite;
  /** By the block after the change. */
  earlier: Map<TestBlock, TestBlock>;
}

export function compareSuites(edit: Edit): SuiteEdit {
  const [old, now] = [suiteOf(edit.before), suiteOf(edit.after)];
  const nameOf = (block: TestBlock) => block.name.replace(DISABLING_PREFIX, '');
  const pathOf = (block?: TestBlock): string => (block ? `${pathOf(block.parent)}\n${nameOf(block)}` : '');
  const bodyOf = (block: TestBlock, suite: Suite) =>
    suite
      .codeOf(block)
      .flatMap(({ index, text }) => (index > block.index ? essenceOf(text) : []))
      .join('');
  const likenesses: ((block: TestBlock, suite: Suite) => string)[] = [
    (block, suite) => pathOf(block) + bodyOf(block, suite),
    pathOf,
    nameOf,
    bodyOf,
  ];

  const earlier = new Map<TestBlock, TestBlock>();
  for (const keyOf of likenesses) {
    const taken = new Set(earlier.values());
    const free = groupBy(old.blocks.filter((block) => !taken.has(block)).reverse(), (block) => keyOf(block, old));
    free.delete('');
    for (const block of now.blocks) {
      const match = earlier.has(block) ? undefined : free.get(keyOf(block, now))?.pop();
      if (match) earlier.set(block, match);
    }
  }
  return { ...edit, old, now, earlier };
}

function suiteOf(lines: Lines): Suite {
  const blocks = testBlocksOf(lines);
  const owners = ownersOf(blocks);
  let isInComment = false;
  const code = lines.flatMap((text = '', index) => {
    const wasInComment = isInComment || /^\s*(?:\/\*|=begin|#if 0\b)/.test(text);
    isInComment = wasInComment && !/\*\/|^=end|^#(?:else|endif)/.test(text);
    const isBuildTag = text.startsWith('//go:build');
    return text.trim() === '' || wasInComment || (isComment(text) && !isBuildTag) ? [] : [{ index, text }];
  });
  const byOwner = groupBy(code, ({ index }) => owners[index]);
  // A test inside a block comment has no code left, not even its first line.
  return { blocks: blocks.filter((block) => byOwner.has(block)), codeOf: (block) => byOwner.get(block) ?? [] };
}
