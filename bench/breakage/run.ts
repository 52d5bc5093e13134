// npm run bench:breakage -- [mechanical|releases|planted] [PACKAGE]
import { runMechanical } from './mechanical.js';
import { runReleases } from './releases.js';

const [only, filter] = process.argv.slice(2);
for (const [name, run] of Object.entries({ mechanical: runMechanical, releases: runReleases })) {
  if (only === undefined || only === name) await run(filter);
}
