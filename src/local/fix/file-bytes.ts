import { isUtf8 } from 'node:buffer';
import { decodeText } from '../../core/text.js';
import { type LineEdit, withEdits } from '../../review/fixes/check.js';

/** Text outside ASCII, with the character after it, which in GBK or Shift JIS can be half of the last letter. */
const FOREIGN_RUN = /\P{ASCII}+[^\r\n\P{ASCII}]?/gu;

const MARKS = { 'utf-8': 'efbbbf', 'utf-16le': 'fffe', 'utf-16be': 'feff' } as const;

/** A file's lines, and the way back from edited lines to bytes. What no edit touches is never encoded again. */
export class FileBytes {
  /** As a review reads them, without their endings. */
  readonly lines: string[];
  readonly #encoding: keyof typeof MARKS | 'unknown';
  readonly #mark: Buffer;
  /** With their endings, and one character for each byte, or for each unit of UTF-16. */
  readonly #raw: string[];
  /** Half a unit of UTF-16, which some tools leave by appending a line feed. */
  readonly #tail: Buffer;

  constructor(bytes: Buffer) {
    const start = bytes.toString('hex', 0, 3);
    const marked = (['utf-8', 'utf-16le', 'utf-16be'] as const).find((name) => start.startsWith(MARKS[name]));
    const isWide = marked !== undefined && marked !== 'utf-8';
    this.#encoding = isWide ? marked : isUtf8(bytes) ? 'utf-8' : 'unknown';
    this.#mark = Buffer.from(marked ? MARKS[marked] : '', 'hex');
    const end = isWide ? bytes.length - (bytes.length % 2) : bytes.length;
    this.#tail = bytes.subarray(end);
    const body = this.#swapped(Buffer.from(bytes.subarray(this.#mark.length, end)));
    this.#raw = body.toString(this.#units).split(/(?<=\n)/);
    this.lines = decodeText(bytes.subarray(0, end)).split(/\r?\n/);
  }

  canEncode(edit: LineEdit): boolean {
    return this.#encode(edit) !== undefined;
  }

  /** The file after these edits, each of which it can encode. */
  edited(edits: readonly LineEdit[]): Buffer {
    const raw = withEdits(
      this.#raw,
      edits.map((edit) => ({ ...edit, lines: this.#withEndings(edit) })),
    );
    return Buffer.concat([this.#mark, this.#swapped(Buffer.from(raw.join(''), this.#units)), this.#tail]);
  }

  get #units() {
    return this.#encoding.startsWith('utf-16') ? 'utf16le' : 'latin1';
  }

  #swapped(bytes: Buffer): Buffer {
    return this.#encoding === 'utf-16be' ? bytes.swap16() : bytes;
  }

  /** The last new line ends as the last old one did, which at the end of a file may be not at all. */
  #withEndings(edit: LineEdit): string[] {
    const encoded = this.#encode(edit);
    if (encoded === undefined) throw new Error('An edit does not fit the encoding of its file');
    const endingOf = (line: number) => /\r?\n$/.exec(this.#raw[line - 1] ?? '')?.[0] ?? '';
    const inner = endingOf(edit.line) || endingOf(edit.line - 1) || '\n';
    const lines = edit.lines.length > 0 ? encoded.split('\n') : [];
    return lines.map((text, index) => text + (index === lines.length - 1 ? endingOf(edit.endLine) : inner));
  }

  /** In an unknown encoding a fix can only keep the text outside ASCII as it is, and so gets its bytes back. */
  #encode({ line, endLine, lines }: LineEdit): string | undefined {
    const text = lines.join('\n');
    if (this.#encoding === 'utf-8') return Buffer.from(text).toString('latin1');
    if (this.#encoding !== 'unknown') return text;
    const runsIn = (part: readonly string[]): string[] => part.join('\n').match(FOREIGN_RUN) ?? [];
    if (runsIn(lines).join('\n') !== runsIn(this.lines.slice(line - 1, endLine)).join('\n')) return undefined;
    const original = runsIn(this.#raw.slice(line - 1, endLine));
    return text.replace(FOREIGN_RUN, () => original.shift() ?? '');
  }
}
