// What every review needs.
import '../../src/apps/cli/result.js';
import '../../src/index.js';
