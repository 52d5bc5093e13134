const TEST_FOLDER =
  /(^|\/)(_*tests?_*|testing|specs?|e2e|cypress|_*mocks?_*|[\w-]+[-_]tests?|test[-_]?(utils?|suite|helpers?))\/|^t\//i;
/** Go names its packages of test helpers like `httptest`. */
const GO_TEST_PACKAGE = /(^|\/)(?!latest|contest|attest)[a-z]+test\/[^/]+\.go$/;
const TEST_FILE =
  /[._-](test|spec|cy|e2e|stories)\.\w+$|(^|\/)(test_[^/]*|tests|conftest)\.py$|[a-z](Tests?|IT)\.java$/;
const FIXTURE = /(^|\/)(_*fixtures?_*|test[-_]?data|__snapshots__)\/|\.(snap|patch|diff|golden)$/i;
const DATA = /\.(json|ya?ml|xml|html?|txt|dat)$/;
/** `com/example/` is a Java package, and says nothing about the code in it. */
const EXAMPLE = /(^|\/)(_?examples|(?<!(com|org|net)\/)example|samples|demos|docs?|docs_src|benchmarks?)\//i;
const TOOLING = /(^|\/)(scripts?|bin|cmd|cli|tools|commands)\/|(^|\/)(cli|manage|__main__)\.\w+$/i;
const BUILD_FILE = /^(setup|noxfile)\.py$|(^|\/)(gulp|grunt)file\.\w+$/i;

const isTestCode = (path: string): boolean =>
  [TEST_FOLDER, TEST_FILE, GO_TEST_PACKAGE].some((pattern) => pattern.test(path));
export const isFixture = (path: string): boolean => FIXTURE.test(path) || (DATA.test(path) && isTestCode(path));
export const isTest = (path: string): boolean => isTestCode(path) || FIXTURE.test(path);
export const isTestOrExample = (path: string): boolean => isTest(path) || EXAMPLE.test(path);

/** Programs that people run in a terminal. */
export const isTooling = (path: string): boolean => TOOLING.test(path) || BUILD_FILE.test(path);

/** Chores that a developer starts, with a developer's input. */
export const isChore = (path: string): boolean => /^(scripts?|hack)\//.test(path);

/** Code that only the project's own developers run. */
export const isUnshipped = (path: string): boolean => isTestOrExample(path) || BUILD_FILE.test(path);
