import { previewRequests } from '../analyzers/model/preview.js';
import { selectFiles } from '../change/select/select.js';
import { ruleSettings } from '../config/rule-settings.js';
import type { ModelSession } from '../llm/session.js';
import { analyze } from './analyze.js';
import type { Background } from './background.js';
import { openContext } from './context.js';
import { prepareBrief } from './model/brief.js';
import type { Run } from './setup.js';
import { ChangeMap } from './track/code-map.js';

/** What a first review would send to the model. Nothing is sent. */
export async function previewReview(run: Run, session: ModelSession, background: Background): Promise<string> {
  const { settings, parser, cacheDir } = run;
  const { config } = settings;
  const selection = await selectFiles(run.change, config, { trustNewHeaders: true });
  const change = { ...run.change, files: selection.files };
  const reviewed = selection.reviewed.map(({ file }) => file);
  const context = await openContext({ change, reviewed, config, parser, cacheDir });
  const analyses = [
    ...(await analyze({ change, reviewed, settings, parser }, ruleSettings(config), run)),
    context.breakage,
  ];
  const known = { analyses, findings: [], forPeople: [], records: [] };
  const input = { reviewed, context, known, diff: new ChangeMap(change.files) };
  const embed = () => Promise.reject(new Error('a preview sends nothing'));
  const { briefFor } = await prepareBrief({ ...run, change }, { ...session, embed }, background, input);
  return previewRequests(session, await briefFor(new Set(reviewed.map(({ path }) => path)), new Map()));
}
