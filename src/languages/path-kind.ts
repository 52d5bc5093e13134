/** What a path alone says about a file. Most answers excuse something, so a doubtful name counts as live source. */
import { posix } from 'node:path';
import { fileTypeOf, LANGUAGES } from './languages.js';
import type { PathConventions } from './pack.js';

const words = (list: string) => new Set(list.trim().split(/\s+/));
const extensionOf = (path: string) => posix.extname(path).slice(1).toLowerCase();
const folder = (names: string, flags = 'i') => new RegExp(`(?<=^|/)(${names})/`, flags);
const packSays = (kind: keyof PathConventions, path: string) =>
  LANGUAGES.some(({ paths }) => paths?.[kind]?.test(path));
const fileTypeInAnyCase = (path: string) => fileTypeOf(path) ?? fileTypeOf(path.toLowerCase());

const SOURCE_FOLDER = folder('src|source|app|lib|internal|pkg|cmd|pages|routes|api|components|controllers|server');
/** In packages/app/examples, "app" is the name of a package. */
const PACKAGE = /^(packages|apps|libs|services|crates)\/[^/]+/;

/** For names that live code has too: src/api/docs is a feature, and docs is the manual. */
function outsideSource(pattern: RegExp, path: string): boolean {
  const match = pattern.exec(path);
  return match !== null && !SOURCE_FOLDER.test(path.slice(0, match.index).replace(PACKAGE, ''));
}

const TEST_STYLE = 'unit|integration|e2e|functional|acceptance|regression|smoke|system|browser|ui|type|fuzz|perf|load';
const TEST_FOLDER = folder(
  `_*(tests?|mocks?)_*|testing|e2e|cypress|step_definitions|(${TEST_STYLE})[-_]?tests?|test[-_]?(utils?|suite|setup|helpers?|lib|cases?|files)`,
);
const LIKELY_TEST = /(?<=^|\/)(specs?|[\w-]+[-_]tests?)\/|^t\/|-(test|spec|e2e)\.\w+$/i;
const TEST_FILE = /[._](test|spec|e2e)\.\w+$|\.(cy|stories)\.\w+$|[a-z](Tests?|IT)\.swift$/;
const EXPERIMENT = /(?<![a-z])(a[-_]?b|split)[-_]?test/gi;
/** Beneath these, a folder is part of a URL or of a package's name. */
const NAMESPACE = /(?<=^|\/)(pages\/api\/|(app|routes)\/(?=.*\/(route|page|\+server|\+page[\w.]*)\.\w+$))/;
/** Maven, Rails and Laravel keep no tests here, so LabTest.php is a model. */
const ONLY_LIVE_CODE =
  /(?<=^|\/)(src\/main\/|app\/(?=(controllers|models|services|jobs)\/.*(?<!_spec)\.rb$|(Http|Models)\/.*\.php$))/;
const FIXTURE = /(^|\/)(_*fixtures?_*|test[-_]?data|__snapshots__)\/|\.(snap|patch|diff|golden)$/i;
const DATA = /\.(json|ya?ml|xml|html?|txt|dat)$/;
/** `com/example/` is a Java package, and apps/docs a site that is deployed. */
const EXAMPLE = folder(
  '_?examples|(?<!(com|org|net)/)example|samples|demos|(?<!^(apps|services)/)docs?|dev-docs|docs_src|benchmarks?',
);
const TOOLING = /(^|\/)(scripts?|bin|cmd|cli|tools|commands)\/|(^|\/)(cli|manage|__main__)\.\w+$|\.rake$/i;

/** The part of a path whose names say what a file is for. */
function telling(path: string): string {
  const named = path.replace(EXPERIMENT, 'experiment');
  const live = ONLY_LIVE_CODE.exec(named);
  const namespace = live ?? NAMESPACE.exec(named);
  return namespace ? `${named.slice(0, namespace.index)}src/${live ? '' : posix.basename(named)}` : named;
}

function isTestCode(path: string): boolean {
  const named = telling(path);
  return (
    TEST_FOLDER.test(named) || TEST_FILE.test(named) || packSays('test', named) || outsideSource(LIKELY_TEST, named)
  );
}

export const isFixture = (path: string): boolean =>
  FIXTURE.test(telling(path)) || (DATA.test(path) && isTestCode(path));
export const isTest = (path: string): boolean => isTestCode(path) || FIXTURE.test(telling(path));
export const isTestOrExample = (path: string): boolean => isTest(path) || outsideSource(EXAMPLE, path);

/** Programs that people run in a terminal. */
export const isTooling = (path: string): boolean => TOOLING.test(path) || packSays('build', path);

/** What a package installs or serves from bin has no extension, or the name of an entry point. */
const LOOSE_SCRIPT = /^bin\/(?!(cli|index|main|app|server|www)\.).+\.\w+$/;

/** Chores that a developer starts, with a developer's input. */
export const isChore = (path: string): boolean =>
  LOOSE_SCRIPT.test(path) || /^(scripts?|hack)\//.test(path) || packSays('chore', path);

/** Code that only the project's own developers run. */
export const isUnshipped = (path: string): boolean => isTestOrExample(path) || packSays('build', path);

/** The name, without extension, of the file that a test is named after. */
export function testSubject(path: string): string | undefined {
  const { name } = posix.parse(path);
  const subject = name.replace(/^test_|[._-](test|spec)$|(?<=[a-z])Tests?$/, '');
  return subject === name ? undefined : subject;
}

const PROSE = /\.(mdx?|markdown|rst|adoc|txt|po)$|(^|\/)(changelog|changes|history|news|readme|license)$/i;
const LISTS_IN_TEXT = /(^|\/)((requirements|constraints)([\w.-]*|\/[^/]+)|CMakeLists)\.txt$/i;

export const isProse = (path: string): boolean => PROSE.test(path) && !LISTS_IN_TEXT.test(path);

const MADE_UP_FOLDER = folder(
  'test[-_]?(certs?|keys?)|(sample|demo|example)[-_]?data|phpunit|fakes?|snapshots?|cassettes?|dummy(server)?|locales?|i18n|l10n|lang|translations',
);
const SHOWCASE_FOLDER = folder('documentation|sample|demo|tutorials?|stories|bench');
const MADE_UP_NAME =
  /\b(tests?|testing|test(data|utils?|helpers?)|phpunit|fixtures?|mocks?|fakes?|dummy|examples?|samples?|demo|bench(mark)?|readme|changelog)\b/;
const TEMPLATE = /\.(template|tmpl|dist)$|(^|\/)(METADATA|PKG-INFO)$/i;
/** Its only values are those in the documentation that was copied into it. */
const TYPE_STUB = /\.(rbi|rbs|pyi)$/;

/** Tests, examples, templates, translations and documentation, where made-up credentials are at home. */
export function holdsExamples(path: string): boolean {
  const name = posix.basename(telling(path)).replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ');
  return (
    isTestOrExample(path) ||
    (isProse(path) && extensionOf(path) !== 'txt') ||
    TEMPLATE.test(path) ||
    TYPE_STUB.test(path) ||
    MADE_UP_NAME.test(name.toLowerCase()) ||
    MADE_UP_FOLDER.test(path) ||
    outsideSource(SHOWCASE_FOLDER, path)
  );
}

/** Beyond those of the language packs. */
const SOURCE_EXTENSIONS = words(`
  astro html htm css scss sass less ejs erb hbs j2 jinja twig jsp cshtml razor pyx scala groovy gradle clj fs vb vbs
  pl pm lua r jl dart swift m mm zig nim asm ex exs erl hs ml sol sh bash zsh fish ps1 psm1 psd1 bat cmd awk
  sql graphql gql proto tf tfvars hcl nix bzl cmake mk json jsonc json5 yml yaml toml ini cfg conf config env properties
  xml csproj props md mdx rst txt`);
const SOURCE_NAMES = words(`
  dockerfile containerfile makefile jenkinsfile gemfile rakefile procfile vagrantfile justfile codeowners
  .env .npmrc .gitattributes .gitmodules .htaccess .bashrc .zshrc .profile`);
const ASSET_EXTENSIONS = words(`
  png jpg jpeg gif webp avif ico icns bmp tif tiff psd heic pdf mp3 mp4 m4a mov avi mkv webm ogg wav flac
  woff woff2 ttf otf eot doc docx xls xlsx ppt pptx mo db sqlite sqlite3 parquet npy npz onnx safetensors`);
const PROGRAM_EXTENSIONS = words(`
  zip gz tgz bz2 xz zst 7z rar tar jar war aar apk whl class pyc wasm exe dll so dylib o a node`);

/** `dockerfile` for Dockerfile and for Dockerfile.prod. */
function wellKnownName(path: string): string | undefined {
  const name = posix
    .basename(path)
    .toLowerCase()
    .replace(/(?<=.)\..*/s, '');
  return SOURCE_NAMES.has(name) && !hasBinaryName(path) ? name : undefined;
}

/** Code, configuration or prose. */
export function hasSourceName(path: string): boolean {
  return SOURCE_EXTENSIONS.has(extensionOf(path)) || !!fileTypeInAnyCase(path) || wellKnownName(path) !== undefined;
}

export const isNotebook = (path: string): boolean => extensionOf(path) === 'ipynb';

/** In a language that has a pack. A notebook is data around its code. */
export const isPackCode = (path: string): boolean => fileTypeOf(path) !== undefined && !isNotebook(path);

/** Pictures, sound, fonts, documents and data: binary files that nobody runs. */
export const isAsset = (path: string): boolean => ASSET_EXTENSIONS.has(extensionOf(path));
export const hasBinaryName = (path: string): boolean => isAsset(path) || PROGRAM_EXTENSIONS.has(extensionOf(path));

const FORMAT_FAMILIES = [
  'css scss sass less',
  'sh bash zsh',
  'py pyw pyx',
  'java kt',
  'json jsonc json5',
  'yml yaml',
  'html htm',
].map(words);

/** The same for two files that are read alike, such as a.js and a.tsx. */
export function fileFormatOf(path: string): string {
  const extension = extensionOf(path);
  const [first] = FORMAT_FAMILIES.find((family) => family.has(extension)) ?? [];
  const type = fileTypeInAnyCase(`a.${extension}`);
  if (first || type) return first ?? (type?.extract ? undefined : type?.language.name) ?? extension;
  return (SOURCE_EXTENSIONS.has(extension) ? undefined : wellKnownName(path)) ?? extension;
}

/** The file that makes its folder the root of a package. */
export const isManifest = (path: string): boolean =>
  packSays('manifest', path) || /(^|\/)Podfile$|\.fsproj$/.test(path);

const LOCKFILES = words(`
  package-lock.json npm-shrinkwrap.json pnpm-lock.yaml bun.lockb go.sum go.work.sum packages.lock.json
  package.resolved cartfile.resolved .terraform.lock.hcl conda-lock.yml pylock.toml`);
const INSTALLED =
  /(^|\/)(node_modules|bower_components|jspm_packages|site-packages|\.venv|\.yarn\/(cache|releases|plugins|sdks))\/|(^|\/)\.pnp\.(cjs|loader\.mjs)$/;
const TOOL_OUTPUT =
  /(^|\/)(\.next|\.nuxt|\.svelte-kit|\.turbo|\.parcel-cache|\.tox|__pycache__)\/|\.([cm]?[jt]s|css)\.map$/;
const VENDOR_FOLDER = folder('_?vendor|vendored|[Tt]hird[_-]?[Pp]arty|3rdparty|Pods', 'g');
const COMPILER_FOLDER = folder(
  'target/(debug|release|classes|test-classes|generated-sources)|build/(classes|generated|intermediates|lib(?=/.*\\.py$))|obj/(Debug|Release)',
  'g',
);
const BUNDLER_FOLDER = folder('dist|build|out|coverage', 'g');
/** What bundlers and report writers emit. Go, TypeScript or a Dockerfile in a folder named build is source. */
const EMITTED_FILE = /\.([cm]?js|d\.[cm]?ts|css|html|json|svg|txt|xml|info|tsbuildinfo)$/;
const BUILD_SCRIPT = /(^|\/)build\/([^/]*\.conf(ig)?|(webpack|rollup|gulpfile|build)[\w.-]{0,40})\.[cm]?js$/;

/** A hint that a file is not the project's own handwritten work. */
interface Provenance {
  kind: 'vendored' | 'lockfile' | 'minified' | 'build output';
  /** Set where the name is not proof: the hint holds only if this folder, with its slash, is the root of a package. */
  packageRoot?: string;
}

export function provenanceHints(path: string): Provenance[] {
  const name = posix.basename(path).toLowerCase();
  if (INSTALLED.test(path)) return [{ kind: 'vendored' }];
  const inFolders = (kind: Provenance['kind'], pattern: RegExp): Provenance[] =>
    Array.from(path.matchAll(pattern), ({ index }) => (index ? { kind, packageRoot: path.slice(0, index) } : { kind }));
  const hints = [...inFolders('vendored', VENDOR_FOLDER), ...inFolders('build output', COMPILER_FOLDER)];
  if (LOCKFILES.has(name) || /\.lock(file)?$/.test(name)) hints.push({ kind: 'lockfile' });
  if (/\.min\.([cm]?js|css)$/.test(name)) hints.push({ kind: 'minified' });
  if (TOOL_OUTPUT.test(path)) hints.push({ kind: 'build output' });
  if (EMITTED_FILE.test(path) && !BUILD_SCRIPT.test(path)) hints.push(...inFolders('build output', BUNDLER_FOLDER));
  return hints;
}

/** Vendored, built, minified or a lockfile, as far as the name goes. Enough to leave a file out of a search, not of a review. */
export function looksDerived(path: string): boolean {
  return provenanceHints(path).some(({ packageRoot = '' }) => !SOURCE_FOLDER.test(packageRoot.replace(PACKAGE, '')));
}

export function isIndentationMeaningful(path: string): boolean {
  const type = fileTypeOf(path);
  if (type && !type.extract) return type.language.readsIndentation === true;
  return /\.(?:ya?ml|coffee|sass|haml|pug|slim|nim|fsx?|hs|elm|gd|bzl|star)$/i.test(path);
}
