import type { ChangedFile } from '../core/change.js';
import type { Format, Report } from '../core/report.js';
import { redactFiles } from '../secrets/redact.js';
import type { Recheck } from './agent.js';
import { escapeSignals, renderJson } from './json.js';
import { renderText } from './text.js';

interface Display {
  /** The change, for code frames. */
  files: readonly ChangedFile[];
  knownSecrets: readonly string[];
  colour: boolean;
  recheck?: Recheck;
}

export async function renderReport(
  report: Report,
  format: Format,
  { files, knownSecrets, colour, recheck }: Display,
): Promise<string> {
  switch (format) {
    case 'json':
      return renderJson(report);
    case 'markdown':
      return `${(await import('./summary.js')).renderSummary(report)}\n`;
    case 'sarif':
      return escapeSignals((await import('./sarif.js')).renderSarif(report));
    case 'agent':
      return (await import('./agent.js')).renderForAgent(report, recheck);
    case 'gitlab':
      return renderJson((await import('./gitlab.js')).codeQualityReport(report));
    case 'text': {
      const paths = new Set(report.findings.map(({ path }) => path));
      const framed = files.filter(({ path }) => paths.has(path));
      return renderText(report, await redactFiles(framed, knownSecrets), { colour });
    }
  }
}
