const { join } = require('node:path');

/** Nearly every test file loads zod, which Jest does much faster from the one file that global-setup.js builds. */
module.exports = (specifier, options) =>
  specifier === 'zod' && options.conditions?.includes('import')
    ? join(process.env.TEST_FOLDER, 'zod.mjs')
    : options.defaultResolver(specifier, options);
