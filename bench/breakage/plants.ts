/**
 * A bug, as code to append to a package's real files. `SOURCE` and `RELAY` stand for the import paths of those files.
 * The change edits `source` alone, and breaks the last line of `victim` that holds code.
 */
export interface Plant {
  kind: 'signature change' | 'unit changed two modules away' | 'renamed config key' | 'event still listened for';
  source: string;
  /** Makes `source` a data file of this name. */
  sourceFile?: string;
  edit: [string, string];
  relay?: string;
  victim: string;
  /** Appended to several other files, which the change does not break. */
  bystander?: string;
}

export const TYPESCRIPT: Plant[] = [
  {
    kind: 'signature change',
    source: 'export function describe(id: string, verbose = false) {\n  return verbose ? id : id.slice(0, 8);\n}',
    edit: ['verbose = false', 'verbose: boolean'],
    victim: "import { describe } from 'SOURCE';\nexport function label(id: string) {\n  return describe(id);\n}",
    bystander: "import { describe } from 'SOURCE';\nconsole.info(describe('a', true));",
  },
  {
    kind: 'signature change',
    source: 'export class Quota {\n  get(id: string): number {\n    return id.length;\n  }\n}',
    edit: ['get(id: string): number', 'async get(id: string): Promise<number>'],
    victim: "import { Quota } from 'SOURCE';\nexport function left(quota: Quota) {\n  return 10 - quota.get('a');\n}",
    bystander: "import { Quota } from 'SOURCE';\nexport const quota = new Quota();",
  },
  {
    kind: 'unit changed two modules away',
    source: 'export function idleLimit(): number {\n  return 30;\n}',
    edit: ['return 30;', 'return 30_000;'],
    relay: "import { idleLimit } from 'SOURCE';\nexport function patience() {\n  return idleLimit();\n}",
    victim:
      "import { patience } from 'RELAY';\nexport function expire(done: () => void) {\n  setTimeout(done, patience() * 1000);\n}",
    bystander: "import { idleLimit } from 'SOURCE';\nconsole.info(idleLimit());",
  },
  {
    kind: 'unit changed two modules away',
    source: 'export const LEASE = 60;',
    edit: ['= 60', '= 60_000'],
    relay: "import { LEASE } from 'SOURCE';\nexport const terms = {\n  lease: LEASE,\n};",
    victim:
      "import { terms } from 'RELAY';\nexport function endsAt(now: number) {\n  return now + terms.lease * 1000;\n}",
    bystander: "import { LEASE } from 'SOURCE';\nconsole.info(LEASE);",
  },
  {
    kind: 'renamed config key',
    sourceFile: 'service.json',
    source: '{\n  "upload": {\n    "maxParts": 4\n  }\n}',
    edit: ['maxParts', 'partLimit'],
    victim: 'export function parts(config: any) {\n  return config.upload.maxParts ?? 1;\n}',
  },
  {
    kind: 'renamed config key',
    source: 'export const uploadConfig: Record<string, number> = {\n  timeout: 5,\n};',
    edit: ['timeout: 5', 'deadline: 5'],
    victim: "import { uploadConfig } from 'SOURCE';\nexport function limit() {\n  return uploadConfig['timeout'];\n}",
    bystander: "import { uploadConfig } from 'SOURCE';\nconsole.info(uploadConfig);",
  },
  {
    kind: 'event still listened for',
    source: "export function finish(bus: any) {\n  bus.emit('upload.finished', {});\n}",
    edit: ['upload.finished', 'upload.done'],
    victim: "export function watch(bus: any) {\n  bus.on('upload.finished', () => console.info('done'));\n}",
  },
  {
    kind: 'event still listened for',
    source: "export function settle(bus: any) {\n  bus.flush();\n  bus.emit('settled');\n}",
    edit: ["  bus.emit('settled');\n", ''],
    victim: "export function whenSettled(bus: any) {\n  return new Promise((done) => bus.once('settled', done));\n}",
  },
];

export const PYTHON: Plant[] = [
  {
    kind: 'signature change',
    source: 'def summarise(key, verbose=False):\n    return key if verbose else key[:8]',
    edit: ['verbose=False', '*, verbose'],
    victim: 'from SOURCE import summarise\n\ndef label(key):\n    return summarise(key)',
    bystander: 'from SOURCE import summarise\nprint(summarise("a", verbose=True))',
  },
  {
    kind: 'signature change',
    source: 'class Quota:\n    def get(self, key):\n        return len(key)',
    edit: ['def get(self, key):\n        return len', 'async def get(self, key):\n        return len'],
    victim: 'from SOURCE import Quota\n\ndef left(quota: Quota):\n    return 10 - quota.get("a")',
    bystander: 'from SOURCE import Quota\nquota = Quota()',
  },
  {
    kind: 'unit changed two modules away',
    source: 'def idle_limit():\n    return 30',
    edit: ['return 30', 'return 30_000'],
    relay: 'from SOURCE import idle_limit\n\ndef patience():\n    return idle_limit()',
    victim: 'import time\nfrom RELAY import patience\n\ndef expire():\n    time.sleep(patience())',
    bystander: 'from SOURCE import idle_limit\nprint(idle_limit())',
  },
  {
    kind: 'unit changed two modules away',
    source: 'LEASE = 60',
    edit: ['= 60', '= 60_000'],
    relay: 'from SOURCE import LEASE\n\nclass Terms:\n    def __init__(self):\n        self.lease = LEASE',
    victim: 'from RELAY import Terms\n\ndef ends_at(now, terms: Terms):\n    return now + terms.lease',
    bystander: 'from SOURCE import LEASE\nprint(LEASE)',
  },
  {
    kind: 'renamed config key',
    sourceFile: 'service.yml',
    source: 'upload:\n  max_parts: 4',
    edit: ['max_parts', 'part_limit'],
    victim: 'def parts(config):\n    return config["upload"].get("max_parts", 1)',
  },
  {
    kind: 'renamed config key',
    source: 'UPLOAD_CONFIG = {\n    "timeout": 5,\n}',
    edit: ['"timeout": 5', '"deadline": 5'],
    victim: 'from SOURCE import UPLOAD_CONFIG\n\ndef limit():\n    return UPLOAD_CONFIG.get("timeout")',
    bystander: 'from SOURCE import UPLOAD_CONFIG\nprint(UPLOAD_CONFIG)',
  },
  {
    kind: 'event still listened for',
    source: 'def finish(bus):\n    bus.publish("upload.finished", {})',
    edit: ['upload.finished', 'upload.done'],
    victim: 'def watch(bus):\n    bus.subscribe("upload.finished", print)',
  },
  {
    kind: 'event still listened for',
    source: 'def settle(bus):\n    bus.flush()\n    bus.emit("settled")',
    edit: ['\n    bus.emit("settled")', ''],
    victim: 'def when_settled(bus, done):\n    bus.once("settled", done)',
  },
];
