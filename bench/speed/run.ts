// Times the bundle. It needs GNU time. Give `pull-request` or `rules` to run only that half.
import { createTestFolder } from '../../__tests__/support/global-setup.js';
import { sideBySide } from './measure.js';
import { pullRequestRows } from './pull-request.js';
import { rulesRows } from './rules.js';

createTestFolder();
const [only] = process.argv.slice(2);
const { node } = await sideBySide('.', 9, { node: [process.execPath, '-e', '0'] });
const rows = [
  ...(only === 'rules' ? [] : await pullRequestRows(node.ms)),
  ...(only === 'pull-request' ? [] : await rulesRows()),
];
console.log(
  `Node.js ${process.version} starts in ${Math.round(node.ms)} ms.\n\n| | Measured | Target |\n|---|---|---|`,
);
for (const row of rows) console.log(`| ${row.join(' | ')} |`);
