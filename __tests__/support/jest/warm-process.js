// Runs the bundle's entry points one after another in one process. Compiling the bundle is most of what a short run
// costs, and here it happens once. Each run gets its own arguments, folder, environment and exit code.
import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { pathToFileURL } from 'node:url';
import { SourceTextModule, SyntheticModule } from 'node:vm';

/** GitHub's libraries remember what these variables held, so their chunks are evaluated afresh for every run. */
const REMEMBERS_THE_RUN = /GITHUB_(EVENT_PATH|STEP_SUMMARY)/;

const modules = new Map();
const stale = new Set();
const resolve = (specifier, parent) => (isBuiltin(specifier) ? specifier : new URL(specifier, parent).href);

async function create(url) {
  if (isBuiltin(url)) {
    const exported = await import(url);
    return new SyntheticModule(Object.keys(exported), function () {
      for (const [name, value] of Object.entries(exported)) this.setExport(name, value);
    });
  }
  const source = readFileSync(new URL(url), 'utf8');
  if (REMEMBERS_THE_RUN.test(source)) stale.add(url);
  return new SourceTextModule(source, {
    identifier: url,
    initializeImportMeta: (meta) => Object.assign(meta, { url }),
    importModuleDynamically: (specifier) => evaluate(resolve(specifier, url)),
  });
}

function moduleAt(url) {
  if (!modules.has(url)) modules.set(url, create(url));
  return modules.get(url);
}

let linking = Promise.resolve();

async function evaluate(url) {
  const module = await moduleAt(url);
  const link = () =>
    module.status === 'unlinked' &&
    module.link((specifier, { identifier }) => moduleAt(resolve(specifier, identifier)));
  // Two graphs that share a module cannot be linked at the same time.
  linking = linking.then(link, link);
  await linking;
  await module.evaluate();
  return module;
}

/** Forgets the stale modules and those that import them. The loop also visits what it adds. */
async function forgetStale() {
  for (const url of stale) {
    modules.delete(url);
    for (const [importer, module] of modules) {
      const { dependencySpecifiers = [] } = await module;
      if (dependencySpecifiers.some((specifier) => resolve(specifier, importer) === url)) stale.add(importer);
    }
  }
  stale.clear();
}

const listeners = () =>
  [process, process.stdout, process.stderr].flatMap((emitter) =>
    emitter.eventNames().flatMap((event) => emitter.listeners(event).map((listener) => ({ emitter, event, listener }))),
  );

process.on('message', async ({ script, args, cwd, env, endMark }) => {
  await forgetStale();
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.chdir(cwd);
  process.argv.splice(1, Infinity, script, ...args);

  const known = new Set(listeners().map(({ listener }) => listener));
  // A run is over when a process of its own would end: when nothing is left to wait for.
  process.channel.unref();
  process.once('beforeExit', () => {
    process.channel.ref();
    for (const { emitter, event, listener } of listeners().filter(({ listener }) => !known.has(listener))) {
      emitter.off(event, listener);
      if (event === 'exit') listener(process.exitCode ?? 0);
    }
    for (const stream of [process.stdout, process.stderr]) stream.write(`${endMark}${process.exitCode ?? code}\n`);
    process.exitCode = undefined;
  });
  // Node's exit code for a top-level await that never settles.
  let code = 13;
  const entry = pathToFileURL(script).href;
  stale.add(entry);
  await evaluate(entry);
  code = 0;
});
process.on('disconnect', () => process.exit());
