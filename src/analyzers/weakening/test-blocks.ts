// Finds tests by their first line and their indentation. That needs no grammar, and works on a hunk as on a file.
import { indentOf, isComment, type Lines } from './edit.js';

const TITLE = /(?<quote>["'`])(?<name>.+?)\k<quote>/.source;
const MODIFIERS = /(?:\.\w+(?:\((?:[^()]|\([^()]*\))*\)(?=[.(]))?){0,4}/.source;
const titled = (words: RegExp) =>
  new RegExp(`^\\s*(?:await |RSpec\\.|t\\.|Deno\\.)?[xXfFP]?(?:${words.source})${MODIFIERS}\\s*\\(?\\s*${TITLE}`);

/** Jest, Mocha, Vitest, Playwright, node:test, RSpec, Minitest, Pest, Kotest, Ginkgo, Go, Catch2, doctest, GoogleTest. */
const TESTS = [
  titled(/it|test|specify|scenario|example|should|It|Entry|Run|TEST_CASE|SCENARIO/),
  new RegExp(`^\\s*(?:pending|skip) ${TITLE}.* do$`),
  /^\s*(?:async )?def (?<name>(?:_|x|skip_|disabled_)?test\w*[?!]?)/,
  /^\s*\{"(?<name>.+?)", func\(t \*testing\.T/,
  /^func (?:\([^)]*\) )?(?<name>(?:_|x|[sS]kip|[dD]isabled)?Test\w*)\(/,
  /^\s*(?:(?:public|static|final) )*function (?<name>(?:_|x|skip|disabled)?test\w*) ?\(/,
  // With parameters, it is a helper or a hook of the test framework.
  /^\s*(?:(?:public|static|final) )*void (?<name>(?:_|x|skip|disabled)?test\w*) ?\((?:void(?: ?\*\* ?state)?)?\)/,
  /^\s*(?:TYPED_TEST|TEST|BOOST_AUTO_TEST_CASE|START_TEST)(?:_[FP])?\((?<name>[^)]+)\)/,
];
const GROUPS = [
  titled(/describe|context|suite|feature|Describe|Context|When/),
  /^\s*(?:RSpec\.)?x?describe(?:\.\w+)?[ (](?<name>[A-Z][\w:]*)/,
  /^\s*(?:(?:public|internal|final|abstract|sealed|static|partial|open|inner|pub) )*(?:class|mod) (?<name>\w+)/,
];
/** JUnit, TestNG, kotlin.test, xUnit, NUnit, MSTest, PHPUnit and Rust mark the function that follows. */
export const TEST_MARK =
  /^\s*(?:(?:@\w+ )*@(?:\w+\.)*(?:Parameterized|Repeated)?Test\b|#?\[(?:\w+(?:::|\.))*(?:[tT]est|rstest|test_case|\w*(?:Fact|Theory)(?:[A-Z]\w*)?|TestCase|(?:Data)?TestMethod)\b|(?:\/\*)?\* @test\b)/;
export const ANNOTATION = /^\s*(?:@[\w.]|#\[|\[[A-Z][\w.]*[\](,]|(?:\/\*)?\* @test\b)/;
const FUNCTION =
  /^(?!\s*(?:@|#?\[)).*?(?<name>`[^`]+`|\w+)\s*(?:<[^(]*>)?\(|^\s*(?:@\w+ )*@Test .*?(?:fun|void) (?<inline>`[^`]+`|\w+)/;
/** What continues a test at the depth of its first line. */
const CONTINUATION = /^\s*(?:\{\s*$|(?:[)\]]|`\().*[:{(]\s*$|\}, .*\{\s*$|\}\)->|#\s*(?:if|el|endif))/;
const OPENS_TABLE = /^\s*x?(?:it|test)(?:\.\w+)*\.(?:each|for)(?:\(\[|`)$/;
const AFTER_TABLE = new RegExp(`^\\s*(?:\\][\\w ]*\\)|\`)\\(\\s*${TITLE}`);

export interface TestBlock {
  name: string;
  isGroup: boolean;
  parent?: TestBlock;
  /** The first annotation, the line with the name, and the last line. */
  start: number;
  index: number;
  end: number;
}

/** The tests and the groups of tests in a file, each before those inside it. */
export function testBlocksOf(lines: Lines): TestBlock[] {
  const blocks: TestBlock[] = [];
  const open: { block: TestBlock; indent: number }[] = [];
  let annotations: { start: number; indent: number; marksTest: boolean } | undefined;

  for (const [index, text] of lines.entries()) {
    if (text === undefined) open.length = 0;
    if (!text?.trim() || (isComment(text) && !ANNOTATION.test(text))) continue;
    const indent = indentOf(text);
    while (indent <= (open.at(-1)?.indent ?? -1) && !CONTINUATION.test(text)) open.pop();
    for (const { block } of open) block.end = index;

    if (ANNOTATION.test(text)) {
      annotations ??= { start: index, indent, marksTest: false };
      annotations.marksTest ||= TEST_MARK.test(text);
      if (!/^\s*(?:@\w+ )*@Test .*\b(?:fun|void) /.test(text)) continue;
    } else if (annotations && (indent > annotations.indent || /^\s*[)\]}]/.test(text))) continue;

    const group = nameIn(text, GROUPS);
    const name =
      group ?? nameIn(text, annotations?.marksTest ? [...TESTS, FUNCTION] : TESTS) ?? wrappedName(lines, index);
    const start = annotations?.start ?? index;
    if (name !== undefined && !/^\s*@[\w.]*fixture\b/.test(lines[start] ?? '')) {
      const block = { name, isGroup: group !== undefined, parent: open.at(-1)?.block, start, index, end: index };
      blocks.push(block);
      open.push({ block, indent });
    }
    annotations = undefined;
  }
  return blocks;
}

function nameIn(text: string, patterns: readonly RegExp[]): string | undefined {
  for (const pattern of patterns) {
    const groups = pattern.exec(text)?.groups;
    if (groups) return groups.name ?? groups.inline;
  }
  return undefined;
}

/** A formatter puts a long title on the next line, and a table of cases stands ahead of it. */
function wrappedName(lines: Lines, index: number): string | undefined {
  const text = lines[index] ?? '';
  if (OPENS_TABLE.test(text)) {
    const end = lines.findIndex((each, at) => at > index && !!each?.trim() && indentOf(each) <= indentOf(text));
    return nameIn(`${lines[end]}${lines[end + 1]}`, [AFTER_TABLE]);
  }
  return text.endsWith('(') ? nameIn(`${text}${lines[index + 1] ?? ''}`, TESTS.slice(0, 1)) : undefined;
}

/** For each line, the innermost block that it belongs to. */
export function ownersOf(blocks: readonly TestBlock[]): (TestBlock | undefined)[] {
  const owners: (TestBlock | undefined)[] = [];
  for (const block of blocks) for (let index = block.start; index <= block.end; index++) owners[index] = block;
  return owners;
}
