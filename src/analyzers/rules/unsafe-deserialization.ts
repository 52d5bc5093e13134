import { fromPacks, type TreeRule } from './rule.js';
import { comesFrom, hitOn, inputsAt, isUserInput, originText, withoutKey } from './values.js';

const FROM_NETWORK = /sock|\brecv|\b(req|request|resp|response)\b|urlopen|cookie|upload|payload|getInputStream/i;
const DOWNLOAD = /\b(requests|httpx)\.(get|post)\(|\burlopen\(|\.recv(from)?\(/;
const OWN_DATA = 'Nothing here shows that the data comes from outside. Make sure that only this program can write it.';

export const unsafeDeserialization: TreeRule = {
  ...fromPacks('unsafe-deserialization'),
  severity: 'major',
  title: 'Data is read with a deserialiser that can run code',
  rationale: 'The format lets the data name classes and functions, so whoever writes the data can run code here.',
  advice: 'Use a format that holds only data (JSON, `yaml.safe_load`), or restrict the classes that may be read.',
  relaxedInTests: true,
  reach: 6,
  check(site, danger) {
    const { leaf, file } = site;
    const { parts, values: all } = inputsAt(site, danger);
    const values = all.filter((value) => !/^(\w+\.)?(dumps?|serialize)\(/.test(originText(value)));
    if (values.length === 0) return undefined;
    const isExposed =
      !danger.isDeliberate?.(site) ||
      values.some(
        (value) =>
          isUserInput(value, file) || FROM_NETWORK.test(withoutKey(value.origin)) || comesFrom(DOWNLOAD, value, file),
      );
    return hitOn(leaf, file, values, parts, isExposed ? undefined : OWN_DATA);
  },
};
