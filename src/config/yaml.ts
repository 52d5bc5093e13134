import {
  CORE_SCHEMA,
  constructFromEvents,
  EVENT_ID,
  type Event,
  getScalarValue,
  mergeTag,
  parseEvents,
  YAMLException,
} from 'js-yaml';
import { LIMITS } from '../core/limits.js';
import { truncate } from '../core/text.js';
import { SettingError } from './error.js';
import type { Written } from './normalise.js';

interface Node extends Written {
  /** Roughly the bytes that the node holds once its aliases are expanded. */
  weight: number;
  /** A mapping's keys and values alternate. */
  children: Node[];
}

/** The one document in `text`, and where each of its parts stands. */
export function readYaml(text: string): { value: unknown; written?: Written } {
  try {
    const events = parseEvents(text, {});
    const roots = locate(text, events);
    const documents = constructFromEvents(events, { source: text, schema: CORE_SCHEMA.withTags(mergeTag) })
      .map((value, index) => ({ value, written: roots[index] }))
      .filter(({ value }) => value !== null);
    const [first, second] = documents;
    if (second) throw new SettingError(second.written?.offset ?? 0, 'a second YAML document; remove the "---" above');
    return first ?? { value: null };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const offset = error.mark?.position ?? 0;
    throw new SettingError(offset, `not valid YAML: ${truncate(error.reason, 80)}; ${remedy(error.reason, text)}`);
  }
}

function remedy(reason: string, text: string): string {
  if (/^```/m.test(text)) return 'remove the ``` lines around the settings';
  if (/alias|anchor|tag/.test(reason)) return 'put quotes around a value that starts with *, ! or &';
  if (/escape/.test(reason)) return 'use single quotes around text with backslashes';
  if (/tab/.test(reason)) return 'indent with spaces';
  if (/duplicate/.test(reason)) return 'keep one of the two';
  if (/(^ *|:)\u00a0/m.test(text)) return 'the file holds no-break spaces, so retype them as ordinary ones';
  return 'check the indentation, and put quotes around a value that holds ": " or starts with punctuation';
}

function locate(text: string, events: Event[]): (Node | undefined)[] {
  const anchors = new Map<string, Node>();
  const documents: Node[] = [];
  const open: { node: Node; isMapping: boolean }[] = [];
  const attach = (node: Node, offset: number) => {
    const parent = open.at(-1)?.node;
    if (!parent) return documents.push(node);
    parent.weight += node.weight;
    if (parent.weight > 2 * LIMITS.configBytes) {
      throw new SettingError(offset, 'aliases expand to more than a config file may hold; use fewer of them');
    }
    return parent.children.push(node);
  };

  for (const event of events) {
    if (event.type === EVENT_ID.DOCUMENT) {
      open.push({ node: nodeAt(0), isMapping: false });
    } else if (event.type === EVENT_ID.POP) {
      const closed = open.pop();
      if (closed) attach(finish(closed.node, closed.isMapping), closed.node.offset);
    } else if (event.type === EVENT_ID.ALIAS) {
      // The constructor reports an unknown anchor.
      attach(anchors.get(text.slice(event.anchorStart, event.anchorEnd)) ?? nodeAt(0), event.anchorStart);
    } else {
      const node = event.type === EVENT_ID.SCALAR ? scalarNode(text, event) : nodeAt(event.start);
      if (event.anchorStart >= 0) anchors.set(text.slice(event.anchorStart, event.anchorEnd), node);
      if (event.type === EVENT_ID.SCALAR) attach(node, node.offset);
      else open.push({ node, isMapping: event.type === EVENT_ID.MAPPING });
    }
  }
  return documents.map((document) => document.children[0]);
}

function nodeAt(offset: number): Node {
  return { offset, weight: 1, children: [] };
}

function scalarNode(text: string, event: Extract<Event, { type: typeof EVENT_ID.SCALAR }>): Node {
  if (event.valueStart < 0) return nodeAt(0);
  // Decoding leaves this character for each byte that is not UTF-8. In a comment it does no harm.
  const garbled = text.slice(event.valueStart, event.valueEnd).indexOf('\ufffd');
  if (garbled >= 0) {
    const problem = 'this character is in an encoding other than UTF-8, such as Latin-1 or Windows-1252';
    throw new SettingError(event.valueStart + garbled, `${problem}; save the file as UTF-8`);
  }
  const isQuoted = /['"]/.test(text.charAt(event.valueStart - 1));
  const scalar = getScalarValue(text, event);
  return { ...nodeAt(event.valueStart - (isQuoted ? 1 : 0)), scalar, weight: 1 + scalar.length };
}

function finish(node: Node, isMapping: boolean): Node {
  if (!isMapping) return Object.assign(node, { items: node.children });
  const entries: Written['entries'] = new Map();
  for (let index = 0; index < node.children.length; index += 2) {
    const [key, value] = node.children.slice(index, index + 2);
    if (!key || !value) continue;
    if (key.scalar !== '<<') entries.set(key.scalar ?? '', { keyOffset: key.offset, value });
    else for (const [name, entry] of mergedEntries(value)) if (!entries.has(name)) entries.set(name, entry);
  }
  return Object.assign(node, { entries });
}

function mergedEntries(merged: Written) {
  return (merged.items ?? [merged]).flatMap((source) => [...(source.entries ?? [])]);
}
