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
