// Draws docs/review.png: what the bundled Action posts for examples/change.diff, given one scripted model finding. It needs Chromium on the PATH.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';
import { createTestFolder } from '../__tests__/support/global-setup.js';
import { temporaryFolder } from '../__tests__/support/repository.js';
import { projectRoot } from '../__tests__/support/run.js';
import { answer, closeScenarios, scenario } from '../__tests__/support/scenario.js';

const STYLE = `
  body { font: 14px/1.5 Inter, sans-serif; color: #1f2328; margin: 12px; background: white }
  section { border: 1px solid #d1d9e0; border-radius: 6px; margin-bottom: 12px; overflow: hidden }
  header { background: #f6f8fa; border-bottom: 1px solid #d1d9e0; padding: 6px 16px; color: #59636e }
  article { padding: 0 16px } p, ul, h3, details { margin: 10px 0 } ul { padding-left: 24px } a { color: #0969da }
  code { font: 12px monospace; background: #eff1f3; border-radius: 6px; padding: 2px 5px }
  article pre { border: 1px solid #d1d9e0; border-radius: 6px; overflow: hidden } pre code { background: none; padding: 0 }
  pre:has(.language-suggestion)::before { content: 'Suggested change'; display: block; margin: 0 -16px; padding: 2px 16px;
    background: #f6f8fa; color: #59636e; font-family: Inter, sans-serif }
  pre { font: 12px/24px monospace; background: #dafbe1; margin: 0; padding: 0 16px; border-bottom: 1px solid #d1d9e0 }`;

createTestFolder();
const fixtures = join(projectRoot, 'examples/act/fixtures/src');
const base = Object.fromEntries(
  readdirSync(fixtures).map((name) => [`src/${name}`, readFileSync(join(fixtures, name))]),
);
const finding = {
  path: 'src/tracking.js',
  line: 4,
  severity: 'major',
  category: 'bug',
  title: "An error response is shown as the parcel's status",
  body: '`fetch` does not throw on a 404 or a 500, so the body of the error is read as a parcel.',
  quote: 'const parcel = await reply.json();',
  failure:
    'For an order that has not shipped, the service answers `{"status": 404}`, and the customer sees "404" as its status.',
  fix: "    if (!reply.ok) return 'unknown';\n    const parcel = await reply.json();",
};
const { repository, push, run, pull } = await scenario({
  base,
  config: 'suggestions: true',
  script: () => answer([finding]),
});
repository.git('apply', join(projectRoot, 'examples/change.diff'));
push({});
await run();
await closeScenarios();

const html = (markdown: string) =>
  micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });
const card = (heading: string, body: string, code = '') =>
  `<section><header>${heading}</header>${code}<article>${html(body)}</article></section>`;
const [{ path, line, comments }] = pull.threads.filter(
  (thread) => thread.path === finding.path && thread.line === finding.line,
);
const code = readFileSync(join(repository.dir, path), 'utf8').split('\n')[line - 1].replaceAll('<', '&lt;');
const page = join(temporaryFolder(), 'review.html');
writeFileSync(
  page,
  `<meta charset="utf-8"><style>${STYLE}</style>` +
    card(`<b>github-actions</b> requested changes in ${path}`, comments[0].body, `<pre>${line} + ${code}</pre>`),
);
const offline = [
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];
execFileSync(
  'chromium',
  [
    ...['--headless', '--disable-gpu', '--hide-scrollbars', `--user-data-dir=${temporaryFolder()}`, ...offline],
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...[
      '--window-size=920,316',
      '--force-device-scale-factor=2',
      `--screenshot=${join(projectRoot, 'docs/review.png')}`,
    ],
    `file://${page}`,
  ],
  { stdio: 'ignore' },
);
