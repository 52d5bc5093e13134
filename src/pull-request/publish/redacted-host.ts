import { MAX_BODY_LENGTH } from '../../core/conversation.js';
import { truncate } from '../../core/text.js';
import type { CodeHost } from '../../hosts/host.js';
import type { Redact } from '../../secrets/redact.js';
import { checksumLine, mapMarkerText, splitBody } from '../state/markers.js';

/**
 * The one exit for what is written to a host: every text is redacted here, whatever was done to it before. A body with
 * a marker then gets its checksum.
 */
export function withRedaction(host: CodeHost, number: number, redact: Redact): CodeHost {
  async function safe(body: string): Promise<string> {
    const { opening, text, closing } = splitBody(body);
    const masked = await redact(text);
    // A suggestion is committed as it stands, so one that may hold a mask is only shown.
    const shown = masked === text ? text : masked.replace(/^(`{3,})suggestion$/gm, '$1');
    if (!closing) return opening + shown;
    const marker = await mapMarkerText(closing, redact);
    const room = MAX_BODY_LENGTH - opening.length - marker.length - checksumLine(number, '').length - 3;
    const start = `${opening}${truncate(shown, room)}\n\n`;
    return `${start}${checksumLine(number, start + marker)}\n${marker}`;
  }
  const each = <Item>(items: Item[], change: (item: Item) => Promise<Item>) => Promise.all(items.map(change));
  const { issues } = host;

  return {
    ...host,
    async createReview(pull, review) {
      const comments = await each(review.comments, async (comment) => ({ ...comment, body: await safe(comment.body) }));
      return host.createReview(pull, { ...review, body: await safe(review.body), comments });
    },
    dismissReview: async (pull, id, message) => host.dismissReview(pull, id, await redact(message)),
    createComment: async (pull, body) => host.createComment(pull, await safe(body)),
    updateComment: async (id, body) => host.updateComment(id, await safe(body)),
    replyInThread: async (pull, thread, body) => host.replyInThread(pull, thread, await safe(body)),
    updateInlineComment: async (id, body) => host.updateInlineComment(id, await safe(body)),
    async publishCheckRun(check) {
      const annotations = await each(check.annotations, async (annotation) => {
        return { ...annotation, title: await redact(annotation.title), message: await redact(annotation.message) };
      });
      const [title, summary] = [await redact(check.title), await redact(check.summary)];
      return host.publishCheckRun({ ...check, title, summary, annotations });
    },
    issues: {
      ...issues,
      create: async (issue, findEarlier) =>
        issues.create({ ...issue, title: await redact(issue.title), body: await safe(issue.body) }, findEarlier),
      createComment: async (issue, body) => issues.createComment(issue, await safe(body)),
    },
  };
}
