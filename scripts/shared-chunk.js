// What every review needs. The bundle holds it in one chunk, since each chunk costs a load.
import '../src/apps/cli/result.js';
import '../src/index.js';
