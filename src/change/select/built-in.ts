const LOCKFILES = new Set([
  'package-lock.json',
  'npm-shrinkwrap.json',
  'pnpm-lock.yaml',
  'bun.lockb',
  'go.sum',
  'go.work.sum',
  'packages.lock.json',
  'package.resolved',
  'cartfile.resolved',
  '.terraform.lock.hcl',
  'conda-lock.yml',
  'pylock.toml',
]);
const LOCKFILE_ENDING = /\.(lock|lockfile)$/;
const MINIFIED = /[.-]min\.([cm]?js|css)$/;
const SOURCE_MAP = /\.([cm]?[jt]s|css)\.map$/;

const INSTALLED =
  /(^|\/)(node_modules|bower_components|jspm_packages|site-packages|\.venv|Pods|\.yarn\/(cache|releases|plugins|sdks))\/|(^|\/)\.pnp\.(cjs|loader\.mjs)$/;
const VENDORED = /(^|\/)(_vendor|vendored|third[_-]?party|3rdparty|(static|assets|public)\/(\w+\/)?vendors?)\//i;
const TOOL_OUTPUT = /(^|\/)(\.next|\.nuxt|\.svelte-kit|\.turbo|\.parcel-cache|\.tox|__pycache__)\//;

// The names below are also given to real source, so they count only outside a source folder.
const SOURCE_FOLDER = /(^|\/)(src|source|app|lib|internal|pkg|cmd|scripts|tools)\//;
const VENDOR_FOLDER = /(^|\/)vendor\//;
const COMPILER_OUTPUT =
  /(^|\/)(target\/(debug|release|classes|test-classes|generated-sources)\/|build\/(classes|generated|intermediates)\/|build\/lib\/.*\.py$|obj\/(Debug|Release)\/)/;
const OUTPUT_FOLDER = /(^|\/)(dist|build|out|coverage)\//;
/** What bundlers and report writers emit. Go, TypeScript or a Dockerfile in a folder named build is source. */
const EMITTED_FILE = /\.([cm]?js|d\.[cm]?ts|css|html|json|svg|txt|xml|info|tsbuildinfo)$/;
const BUILD_SCRIPT = /(\.conf(ig)?|(^|\/)(webpack|rollup|gulpfile|build)[\w.-]{0,40})\.[cm]?js$/;

/** Why a file at this path is not worth reading, whatever it holds. */
export function builtInSkipReason(path: string): string | undefined {
  const name = path.slice(path.lastIndexOf('/') + 1).toLowerCase();
  if (INSTALLED.test(path) || VENDORED.test(path) || inFolder(VENDOR_FOLDER, path)) return 'vendored';
  if (LOCKFILES.has(name) || LOCKFILE_ENDING.test(name)) return 'lockfile';
  if (MINIFIED.test(name)) return 'minified';
  if (SOURCE_MAP.test(name) || isBuildOutput(path)) return 'build output';
  return undefined;
}

function isBuildOutput(path: string): boolean {
  if (TOOL_OUTPUT.test(path) || (COMPILER_OUTPUT.test(path) && !/(^|\/)src\//.test(path))) return true;
  const isBuildScript = /(^|\/)build\/[^/]+$/.test(path) && BUILD_SCRIPT.test(path);
  return inFolder(OUTPUT_FOLDER, path) && EMITTED_FILE.test(path) && !isBuildScript;
}

function inFolder(folder: RegExp, path: string): boolean {
  const match = folder.exec(path);
  if (!match) return false;
  const above = `${path.slice(0, match.index)}/`;
  // In packages/app/dist, "app" is the name of a package.
  return !SOURCE_FOLDER.test(above.replace(/^(packages|apps|libs|services)\/[^/]+/, ''));
}
