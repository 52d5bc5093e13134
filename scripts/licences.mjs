import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const NOTICE_FILE = /^(licen[sc]e|copying|notice)\b/i;

/** The licences of the packages that these files come from. Packages with the same text share one copy of it. */
export function licenceNotices(root, files) {
  const namesByText = new Map();
  for (const folder of new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []))) {
    const read = (name) =>
      readFileSync(join(root, folder, name), 'utf8')
        .replaceAll('\r\n', '\n')
        .trim();
    const { name, version, license } = JSON.parse(read('package.json'));
    const notices = readdirSync(join(root, folder)).filter((file) => NOTICE_FILE.test(file));
    if (notices.length === 0 && !license) throw new Error(`${name} is bundled, and names no licence.`);
    const text = notices.sort().map(read).join('\n\n') || `Licence: ${license}. The package holds no copy of it.`;
    namesByText.set(text, new Set(namesByText.get(text)).add(`${name} ${version}`));
  }
  const sections = [...namesByText].map(([text, names]) => `${[...names].sort().join('\n')}\n\n${text}\n`);
  return sections.sort().join(`\n${'-'.repeat(80)}\n\n`);
}
