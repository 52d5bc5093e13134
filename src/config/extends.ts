import { posix } from 'node:path';
import { UserError } from '../core/errors.js';
import { decodeText } from '../core/text.js';
import { findFault } from './check.js';
import { ConfigError } from './error.js';
import { CONFIG_PATHS } from './files.js';
import { type Layer, mergeLayers } from './layers.js';
import { quoted } from './messages.js';
import { type Parsed, readSettings } from './parse.js';
import { RECOMMENDED } from './recommended.js';
import { type Config, configSchema } from './schema.js';

const MOST_FILES = 30;
const REMOTE = /^([\w.-]+\/[\w.-]+)(?::([^@]+))?(?:@(.+))?$/;

/** A file of this repository, or of another one on the same server. */
interface Address {
  path: string;
  repository?: string;
  ref?: string;
}

export interface ConfigSources {
  readLocal(path: string): Promise<string | undefined>;
  /** `unknown` leaves the file out, and with it the checks that need every layer. */
  readRemote(address: Required<Pick<Address, 'repository'>> & Address): Promise<Uint8Array | 'unknown' | undefined>;
}

export interface ConfigText {
  name: string;
  text: string;
  /** What its `./` paths start from. */
  address: Address;
}

interface ParsedLayer extends Layer {
  parsed?: Parsed<Config>;
  via?: string;
}

/** These texts in order, each after all that it extends. Rejects with a ConfigError that names the first fault's file. */
export async function resolveLayers(
  texts: readonly ConfigText[],
  sources: ConfigSources,
  ruleIds: readonly string[],
  chosen: Config['provider'] = 'none',
) {
  const layers: ParsedLayer[] = [];
  const unknown: string[] = [];
  let opened = 0;

  async function add({ name, text, address }: ConfigText, chain: readonly string[], via?: string): Promise<void> {
    const parsed = readSettings(text, name, configSchema);
    for (const [index, entry] of parsed.settings.extends.entries()) {
      if (entry.toLowerCase() === 'recommended') {
        layers.push({ name: 'recommended', values: RECOMMENDED });
        continue;
      }
      const refuse = (why: string) =>
        parsed.errorAt({ path: ['extends', index], reason: `extends ${JSON.stringify(entry)} ${why}` });
      const target = addressOf(entry, address);
      if (!target) throw refuse('is not recommended, a path inside the repository, or OWNER/REPO[:PATH][@REF]');
      if (++opened > MOST_FILES) throw refuse(`is one of more than ${MOST_FILES} files; extend fewer`);
      const remote = via ?? (target.repository && entry);
      try {
        const found = await read(target, sources).catch((error: unknown) => {
          throw error instanceof UserError ? refuse(`cannot be read: ${error.message}`) : error;
        });
        if (!found) throw refuse(whyMissing(target));
        const trail = [...chain, name];
        if (found === 'unknown') unknown.push(entry);
        else if (trail.includes(found.name)) throw refuse(`is circular: ${[...trail, found.name].join(' → ')}`);
        else await add(found, trail, remote);
      } catch (error) {
        throw error instanceof ConfigError ? Object.assign(error, { via: remote }) : error;
      }
    }
    layers.push({ name, values: parsed.given, parsed, via });
  }

  for (const text of texts) await add(text, []);
  const config = mergeLayers(layers);
  // Where no file names a provider, their models are asked for at the one that an input has chosen.
  const all = config.provider === 'none' ? { ...config, provider: chosen } : config;
  for (const { parsed, via } of layers) {
    const fault = parsed && (await findFault(parsed.settings, ruleIds, unknown.length === 0 ? all : undefined));
    if (fault) throw Object.assign(parsed.errorAt(fault), { via });
  }
  return { config, unknown, layers: layers.map(({ name, values }): Layer => ({ name, values })) };
}

/** A path starts at the root of the extending file's repository, or with `./` and `../` at that file's folder. */
function addressOf(entry: string, from: Address): Address | undefined {
  const isFileName = /^\.{0,2}\//.test(entry) || (/\.(ya?ml|json)$/i.test(entry) && !/[:@]/.test(entry));
  const [, repository, named = '', ref] = (!isFileName && REMOTE.exec(entry)) || [];
  if (!repository && /[:\\]/.test(entry)) return undefined;
  const folder = /^\.\.?\//.test(entry) ? posix.dirname(from.path) : '.';
  const path = repository ? named && posix.join('.', named) : posix.join(folder, entry);
  if (path.startsWith('../')) return undefined;
  return repository ? { repository, path, ref } : { ...from, path };
}

async function read(address: Address, sources: ConfigSources): Promise<ConfigText | 'unknown' | undefined> {
  const { repository, ref } = address;
  for (const path of address.path ? [address.path] : CONFIG_PATHS) {
    if (!repository) {
      const text = await sources.readLocal(path);
      return text === undefined ? undefined : { name: path, text, address };
    }
    const bytes = await sources.readRemote({ repository, path, ref });
    if (bytes === 'unknown') return bytes;
    const name = `${repository.toLowerCase()}:${path}${ref ? `@${ref}` : ''}`;
    if (bytes) return { name, text: decodeText(bytes), address: { repository, path, ref } };
  }
  return undefined;
}

function whyMissing({ repository, path, ref }: Address): string {
  const file = quoted(path || CONFIG_PATHS[0]);
  if (!repository) return `is missing: the base branch has no file ${file}; correct the path, or merge that file first`;
  return `is missing: ${repository} has no file ${file} on ${ref ? quoted(ref) : 'its default branch'}`;
}
