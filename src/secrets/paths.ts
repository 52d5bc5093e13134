const TEST_WORD =
  /^(?:tests?|testing|test(?:data|utils?|suite|certs?|keys?|cases?|helpers?|lib)|unittests?|conftest|specs?|e2e|fixtures?|mocks?|fakes?|snap|snapshots?|cassettes?|bench|benchmarks?|dummy|dummyserver)$/;
const EXAMPLE_WORD = /^(?:docs?|documentation|examples?|samples?|demos?|tutorials?|stories|readme|changelog)$/;
const PROSE_OR_TEMPLATE = /\.(?:mdx?|markdown|rst|adoc|template|tmpl|dist)$|(?:^|\/)(?:METADATA|PKG-INFO)$/i;
/** Perl's `t/`, and Go's `httptest/`. */
const TEST_FOLDER = /^t\/|(?:^|\/)(?!(?:la|con|pro|at|fas|grea|shor)test)[a-z]+tests?\//;
const TRANSLATIONS = /(?:^|\/)(?:locales?|i18n|l10n|lang|translations)\//i;

/** Tests, examples and documentation, where made-up credentials are at home. */
export function holdsExamples(path: string): boolean {
  const words = path
    .replace(/([a-z])(?=[A-Z])/g, '$1 ')
    .toLowerCase()
    // In a Java package name, `example` says nothing about the code.
    .replace(/\b(?:com|org)\/example\//, '')
    .split(/[^a-z0-9]+/);
  const named = words.some((word) => TEST_WORD.test(word) || EXAMPLE_WORD.test(word));
  return named || TEST_FOLDER.test(path) || PROSE_OR_TEMPLATE.test(path) || TRANSLATIONS.test(path);
}

/** Compose files and workflows start throwaway containers, whose passwords somebody made up on the spot. */
export function startsContainers(path: string): boolean {
  return (
    /(?:^|\/)(?:(?:docker-)?compose[\w.-]*|\.github\/workflows\/[^/]+)\.ya?ml$/.test(path) &&
    !/prod|deploy|stag/i.test(path)
  );
}

const SETTINGS =
  /(?:^|[/.])(?:env|envrc|dockerfile)(?:\.(?![cm]?[jt]sx?$|py$|go$|rb$|rs$|java$|php$|d\.ts$)[\w.-]+)?$|\.(?:ya?ml|ini|cfg|cnf|conf|properties|sh|bash|zsh|txt|npmrc|pypirc|s3cfg)$|(?:^|\/)credentials$/i;

/** Formats in which a value without quotes is text and not an expression. */
export function allowsBareValues(path: string): boolean {
  return SETTINGS.test(path);
}

export function isKeyFile(path: string): boolean {
  return (
    /(?:\.key|\.p8|key\.pem|(?:^|\/)id_(?:rsa|dsa|ecdsa|ed25519))$/i.test(path) && !/pub(?:lic)?[^/]*$/i.test(path)
  );
}
