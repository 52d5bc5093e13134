// What every review needs. Injected everywhere, it becomes one chunk instead of dozens, each of which costs a load.
import '../src/change/diff-file.js';
import '../src/change/local.js';
import '../src/apps/cli/result.js';
import '../src/index.js';
