import { blocks } from '../../src/core/finding.js';
import { fetchPackage, type Package } from '../packages.js';
import { Workspace } from './workspace.js';

/** Each release is compared with the one before it here. The gaps are wide, to take in renames and refactorings. */
const RELEASES: Record<string, string> = {
  'npm rxjs': '6.6.7 7.0.0 7.4.0 7.8.1',
  'npm @tanstack/query-core': '4.36.1 5.0.0 5.32.0 5.62.0',
  'npm mobx': '5.15.7 6.0.0 6.6.0 6.13.5',
  'npm @trpc/server': '10.0.0 10.45.2 11.0.0',
  'npm immer': '8.0.4 9.0.21 10.1.1',
  'npm livekit-client': '1.15.0 2.0.0 2.7.0',
  'npm fastify': '4.0.0 4.28.1 5.2.0 5.3.0',
  'npm eslint': '8.57.0 9.17.0 9.25.0 9.26.0',
  'npm express': '4.21.2 5.0.0',
  'npm undici': '5.28.4 6.19.8 7.2.0',
  'npm mongoose': '7.8.0 8.0.0 8.9.2',
  'npm axios': '0.27.2 1.0.0 1.7.9',
  'npm svelte': '5.0.0 5.16.0',
  'npm webpack': '5.80.0 5.97.1',
  'npm knex': '2.0.0 3.1.0',
  'npm ws': '6.1.0 7.1.0 7.5.10 8.2.0 8.18.3',
  'pypi httpx': '0.24.1 0.27.2 0.28.1',
  'pypi rich': '12.6.0 13.9.4',
  'pypi flask': '2.2.5 3.0.3 3.1.0',
  'pypi click': '7.1.2 8.1.7 8.1.8',
  'pypi requests': '2.25.1 2.32.3',
  'pypi scrapy': '2.11.2 2.12.0',
  'pypi starlette': '0.27.0 0.45.1',
  'pypi celery': '5.2.7 5.4.0',
  'pypi alembic': '1.9.4 1.14.0',
  'pypi django': '5.0.9 5.1.4',
  'pypi werkzeug': '2.0.3 2.3.8 3.1.3',
  'pypi paramiko': '2.12.0 3.5.0',
  'pypi tornado': '6.1 6.4.2',
  'pypi huey': '2.3.0 2.5.2',
  'pypi pytest': '7.0.1 7.4.4 8.3.4',
  'pypi urllib3': '1.26.20 2.3.0',
  'pypi jinja2': '2.11.3 3.1.5',
  'npm mysql2': '2.3.3 3.12.0',
  'npm pino': '7.11.0 9.6.0',
  'npm yjs': '13.5.0 13.6.21',
  'npm @reduxjs/toolkit': '1.9.7 2.5.0',
};

/** Reviews real releases against each other. Every finding is printed, to be read. */
export async function runReleases(filter = ''): Promise<void> {
  const totals = { changes: 0, files: 0, lines: 0, blockers: 0, others: 0 };
  for (const [id, versions] of Object.entries(RELEASES).filter(([id]) => id.includes(filter))) {
    const [ecosystem, name] = id.split(' ') as [Package['ecosystem'], string];
    const workspace = new Workspace();
    for (const [index, version] of versions.split(' ').entries()) {
      workspace.load(fetchPackage({ ecosystem, name, version }));
      if (index === 0) continue;
      const { change, files, codeContext } = await workspace.review();
      await change.close();
      totals.changes++;
      totals.files += files.length;
      totals.lines += files.reduce((sum, file) => sum + file.added + file.removed, 0);
      for (const { severity, path, line, title, body } of codeContext.breakage) {
        totals[blocks(severity) ? 'blockers' : 'others']++;
        console.log(`${name} ${version}: ${severity} ${path}:${line} ${title}. ${body}`);
      }
    }
    workspace.remove();
  }
  console.log(totals);
}
