// npm run bench:breakage -- [planted|mechanical|releases] [PACKAGE]
import { runMechanical } from './mechanical.js';
import { runPlanted } from './planted.js';
import { runReleases } from './releases.js';

const [only, filter] = process.argv.slice(2);
for (const [name, run] of Object.entries({ planted: runPlanted, mechanical: runMechanical, releases: runReleases })) {
  if (only === undefined || only === name) await run(filter);
}
