import type { Config } from '../../config/schema.js';
import { globMatcher, type PathMatcher } from '../../core/globs.js';
import { grammarFor } from '../../languages/languages.js';
import { hasBinaryName, looksDerived } from '../../languages/path-kind.js';

const ENV_FILE = /(?:^|\/)\.env|\.env$/i;
const KEY_FILE =
  /\.(?:pem|key|p8|p12|pfx|jks|keystore|ppk|gpg|asc|kdbx|tfstate|tfvars)$|(?:^|\/)(?:id_(?:rsa|dsa|ecdsa|ed25519)[^/]*|\.(?:npmrc|pypirc|netrc|pgpass|htpasswd|git-credentials)|\.(?:ssh|aws|gnupg)\/.*|(?:credentials|secrets?)(?:\.(?:json|ya?ml|toml))?|service[-_]?account[^/]*\.json)$/i;

export const isEnvFile: PathMatcher = (path) => ENV_FILE.test(path);
export const isPython: PathMatcher = (path) => grammarFor(path) === 'python';
export const isTypeScript: PathMatcher = (path) => grammarFor(path) === 'typescript' || grammarFor(path) === 'tsx';

/** The files that may be indexed, searched and shown to a model. */
export function readableMatcher(config: Config): PathMatcher {
  const isSkipped = globMatcher(config.skip);
  return (path) =>
    !isEnvFile(path) &&
    !KEY_FILE.test(path) &&
    !hasBinaryName(path) &&
    !path.endsWith('.svg') &&
    !looksDerived(path) &&
    !isSkipped(path);
}
