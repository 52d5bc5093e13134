import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { type Git, GitError, isObjectId } from './command.js';
import { fetcherOf } from './fetch.js';

/** The lengths that stand for a mark instead of a packet, in git's wire protocol. */
const FLUSH = 0;
const END_OF_RESPONSE = 2;
const HEADER_BYTES = 4;
const PACK_DATA = 1;

/**
 * Git's HTTP helper, kept running and spoken to in protocol version 2. `git fetch` starts one for each fetch and greets
 * the server anew, so it takes two or three round trips where a request here takes one. Proxies, certificates and
 * credentials remain git's business. It serves one request at a time, and is of no use after a GitError.
 */
export class GitConnection {
  private readonly input = new PassThrough();
  private readonly output: AsyncGenerator<Buffer>;
  private unread: Buffer = Buffer.alloc(0);
  private readonly greeted: Promise<void>;

  constructor(
    private readonly git: Git,
    remote: string,
    private readonly signal: AbortSignal,
    readonly patienceSeconds?: number,
  ) {
    const { fetcher, silenceSeconds } = fetcherOf(git, patienceSeconds);
    this.output = fetcher.stream(['remote-http', remote], { input: this.input, signal, silenceSeconds });
    signal.addEventListener('abort', () => this.output.return(undefined).catch(() => {}));
    this.greeted = this.greet();
  }

  /** The ids of those of these refs that exist. */
  async listRefs(names: readonly string[]): Promise<Map<string, string>> {
    const refs = new Map<string, string>();
    const prefixes = names.map((name) => `ref-prefix ${name}`);
    for await (const packet of this.request('ls-refs', prefixes)) {
      const [id = '', name = ''] = packet.toString().replace(/\n$/, '').split(' ');
      if (!isObjectId(id)) throw unexpected();
      if (names.includes(name)) refs.set(name, id);
    }
    return refs;
  }

  /** Stores these objects, with no blobs but those named. Whatever is wrong with the answer, `index-pack` refuses it. */
  async fetch(ids: readonly string[], depth?: number): Promise<void> {
    const shallow = depth === undefined ? [] : [`deepen ${depth}`];
    const args = [...ids.map((id) => `want ${id}`), ...shallow, 'filter blob:none', 'ofs-delta', 'done'];
    const pack = new PassThrough();
    const download = async () => {
      for await (const packet of this.request('fetch', args)) {
        if (packet[0] === PACK_DATA && !pack.write(packet.subarray(1))) await once(pack, 'drain');
      }
      pack.end();
    };
    await this.greeted;
    const storing = this.git.bytes(['index-pack', '--stdin', '--promisor'], { input: pack, signal: this.signal });
    await Promise.all([download(), storing]).finally(() => pack.end());
  }

  private async greet(): Promise<void> {
    this.input.write('stateless-connect git-upload-pack\n');
    // For a server that speaks an older protocol, the helper says "fallback".
    if ((await this.read(1)).toString() !== '\n') throw unexpected();
    let features: string[] = [];
    for (let packet = await this.next(); packet !== FLUSH; packet = await this.next()) {
      features = /^fetch=(.*)/.exec(packet.toString())?.[1]?.split(' ') ?? features;
    }
    if (!features.includes('shallow') || !features.includes('filter')) throw unexpected();
  }

  private async *request(command: string, args: readonly string[]): AsyncGenerator<Buffer> {
    await this.greeted;
    this.input.write(`${asPacket(`command=${command}`)}0001${args.map(asPacket).join('')}0000`);
    let last: Buffer | number | undefined;
    for (let packet = await this.next(); packet !== END_OF_RESPONSE; packet = await this.next()) {
      if (typeof packet !== 'number') yield packet;
      last = packet;
    }
    // A list that was cut short must not pass for a whole one.
    if (last !== FLUSH) throw unexpected();
  }

  /** A packet, or a mark. */
  private async next(): Promise<Buffer | number> {
    const header = (await this.read(HEADER_BYTES)).toString();
    if (!/^[0-9a-f]+$/.test(header)) throw unexpected();
    const length = Number.parseInt(header, 16);
    return length < HEADER_BYTES ? length : this.read(length - HEADER_BYTES);
  }

  private async read(length: number): Promise<Buffer> {
    while (this.unread.length < length) {
      const chunk = await this.output.next();
      if (chunk.done) throw unexpected();
      this.unread = Buffer.concat([this.unread, chunk.value]);
    }
    const bytes = this.unread.subarray(0, length);
    this.unread = this.unread.subarray(length);
    return bytes;
  }
}

function asPacket(line: string): string {
  const length = HEADER_BYTES + Buffer.byteLength(line) + 1;
  return `${length.toString(16).padStart(HEADER_BYTES, '0')}${line}\n`;
}

function unexpected(): GitError {
  return new GitError('remote-http', 'the answer was not in protocol version 2');
}
