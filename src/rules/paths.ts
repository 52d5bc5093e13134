const TEST_FOLDER =
  /(^|\/)(_*tests?_*|testing|specs?|e2e|cypress|_*mocks?_*|[\w-]+[-_]tests?|test[-_]?(utils?|suite|helpers?))\//i;
const TEST_FILE =
  /[._-](test|spec|cy|e2e|stories)\.\w+$|(^|\/)(test_[^/]*|tests|conftest)\.py$|[a-z](Tests?|IT)\.java$/;
const FIXTURE = /(^|\/)(_*fixtures?_*|test[-_]?data|__snapshots__)\/|\.(snap|patch|diff|golden)$/i;
/** `com/example/` is a Java package, and says nothing about the code in it. */
const EXAMPLE = /(^|\/)(_?examples|(?<!(com|org|net)\/)example|samples|docs?|benchmarks?)\//i;
const TOOLING = /(^|\/)(scripts?|bin|cmd|cli|tools|commands)\/|(^|\/)(cli|setup|manage|__main__|gulpfile)\.\w+$/i;

export const isFixture = (path: string): boolean => FIXTURE.test(path);
export const isTest = (path: string): boolean => TEST_FOLDER.test(path) || TEST_FILE.test(path);
export const isTestOrExample = (path: string): boolean => isTest(path) || isFixture(path) || EXAMPLE.test(path);

/** Programs that people run in a terminal. */
export const isTooling = (path: string): boolean => TOOLING.test(path);
