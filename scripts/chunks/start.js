// What the Action needs for its first requests.
import '../../src/hosts/registry.js';
import '../../src/hosts/errors.js';
import '../../src/core/fetch.js';
import '../../src/core/files.js';
import '../../src/pull-request/review-pull-request.js';
