import type { Node } from 'web-tree-sitter';
import { type Call, callNamedBy } from '../../languages/calls.js';
import { closest, field, isFunction } from '../../languages/nodes.js';
import type { SourceFile } from '../../languages/source-file.js';
import { isValue, partsOf } from '../../languages/strings.js';
import { examplesIn, type TreeRule } from './rule.js';
import { comesFrom, hitOn, isUserInput, originText, withoutKey } from './values.js';

const RUNS_CODE =
  /^(c?[pP]ickle|_pickle|dill|cloudpickle|marshal)\.loads?$|^jsonpickle\.decode$|^yaml\.unsafe_load(_all)?$|^(node-)?serialize\.unserialize$|^(ObjectInputStream|XMLDecoder)$/;
const FROM_NETWORK = /sock|\brecv|\b(req|request|resp|response)\b|urlopen|cookie|upload|payload|getInputStream/i;
const DOWNLOAD = /\b(requests|httpx)\.(get|post)\(|\burlopen\(|\.recv(from)?\(/;
const READS_PRIMITIVE = /^(read(Boolean|Byte|Char|Short|Int|Long|Float|Double|UTF|Fully)?|available|close)$/;
const OWN_DATA = 'Nothing here shows that the data comes from outside. Make sure that only this program can write it.';

/** The argument that the call turns into objects of any class. */
function dataOf(call: Call, file: SourceFile): Node | undefined {
  const name = file.qualifiedName(call);
  if (!/^yaml\.load(_all)?$/.test(name)) return RUNS_CODE.test(name) ? call.args[0] : undefined;
  const loader = (call.keywords.get('Loader') ?? call.args[1])?.text ?? 'Loader';
  return /^(yaml\.)?C?(Unsafe)?Loader$/.test(loader) ? call.args[0] : undefined;
}

/** A stream that stays in its function and gives only numbers and strings makes no objects. */
function readsOnlyPrimitives(leaf: Node): boolean {
  const variable = closest(leaf, ({ type }) => type === 'variable_declarator' || type === 'resource');
  const name = field(variable, 'name');
  const uses = closest(leaf, isFunction)
    ?.descendantsOfType('identifier')
    .filter((node) => node.text === name?.text && !node.equals(name));
  return uses?.length ? uses.every((use) => READS_PRIMITIVE.test(field(use.parent, 'name')?.text ?? '')) : false;
}

export const unsafeDeserialization: TreeRule = {
  id: 'unsafe-deserialization',
  severity: 'major',
  title: 'Data is read with a deserialiser that can run code',
  rationale: 'The format lets the data name classes and functions, so whoever writes the data can run code here.',
  advice: 'Use a format that holds only data (JSON, `yaml.safe_load`), or restrict the classes that may be read.',
  languages: ['JavaScript', 'TypeScript', 'Python', 'Java'],
  relaxedInTests: true,
  reach: 6,
  candidates: {
    javascript: /\bunserialize\s*\(/g,
    python: /(?<!json\.)\b(loads?|(unsafe_)?load(_all)?)\(|(?<=jsonpickle\.)decode\(/g,
    java: /(?<=new )(ObjectInputStream|XMLDecoder)\s*\(/g,
  },
  requires: /[pP]ickle|dill|marshal|yaml|unserialize|ObjectInputStream|XMLDecoder/,
  check(leaf, file) {
    const call = callNamedBy(leaf);
    const data = call && dataOf(call, file);
    if (!data) return undefined;
    if (file.language === 'java' && (file.text.includes('ObjectInputFilter') || readsOnlyPrimitives(leaf))) {
      return undefined;
    }
    const parts = partsOf(data, file);
    const values = parts.filter(isValue).filter((value) => !/^(\w+\.)?dumps\(/.test(originText(value)));
    if (values.length === 0) return undefined;
    // Pickles and object streams are mostly a program's own caches. YAML always has a safe loader to hand.
    const isExposed =
      /^yaml|unserialize$/.test(file.qualifiedName(call)) ||
      values.some(
        (value) =>
          isUserInput(value, file) || FROM_NETWORK.test(withoutKey(value.origin)) || comesFrom(DOWNLOAD, value, file),
      );
    return hitOn(leaf, file, values, parts, isExposed ? undefined : OWN_DATA);
  },
  examples: {
    fires: [
      ...examplesIn(
        'app/session.py',
        'cart = pickle.loads(request.data)',
        'settings = yaml.load(text)',
        'answer = requests.get(url)\nmodel = pickle.loads(answer.content)',
      ),
      ...examplesIn('src/session.js', "const serialize = require('node-serialize');\nserialize.unserialize(cookie);"),
      ...examplesIn(
        'src/Session.java',
        'Object read(Socket socket) { return new ObjectInputStream(socket.getInputStream()).readObject(); }',
        'Object read(Socket socket) {\n  ObjectInputStream in = new ObjectInputStream(socket.getInputStream());\n  in.readInt();\n  return decode(in);\n}',
      ),
    ],
    lowered: examplesIn(
      'app/cache.py',
      'with open(path, "rb") as cached:\n    model = pickle.load(cached)',
      'cached = cache.get(request.args["id"])\ncart = pickle.loads(cached)',
    ),
    silent: [
      ...examplesIn(
        'src/Session.java',
        'int count(Socket socket) {\n  ObjectInputStream in = new ObjectInputStream(socket.getInputStream());\n  return in.readInt();\n}',
      ),
      ...examplesIn(
        'app/session.py',
        'settings = yaml.load(text, Loader=yaml.SafeLoader)',
        'from ruamel.yaml import YAML\nyaml = YAML()\nsettings = yaml.load(text)',
        'copy = pickle.loads(pickle.dumps(cart))',
      ),
    ],
  },
};
