import type { OpenedCommit } from '../change/revision.js';
import type { Config } from '../config/schema.js';
import { count } from '../core/text.js';
import { SyntaxParser } from '../languages/parser.js';
import { refreshIndex } from '../repo/refresh.js';
import { connectModel, type ModelAccess } from './setup.js';

/** Brings the stored index up to a commit, and says what was done. */
export async function indexRevision(
  { tree, commit }: OpenedCommit,
  config: Config,
  access: ModelAccess,
  cacheDir: string,
) {
  const session = await connectModel(config, access);
  const { files, parsed, embedded, warnings } = await refreshIndex({
    tree,
    commit,
    config,
    cacheDir,
    parser: new SyntaxParser(),
    embed: session?.embed,
    progress: access.progress,
  });
  const work = [`${parsed} parsed`, ...(embedded > 0 ? [`${count(embedded, 'chunk')} embedded`] : [])];
  return { summary: `Indexed ${count(files, 'file')} at ${commit.slice(0, 12)} (${work.join(', ')}).`, warnings };
}
