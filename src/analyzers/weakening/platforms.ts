import { addedTexts, type Change, type ChangedFile, pathBefore, type Side } from '../../core/change.js';
import { LIMITS } from '../../core/limits.js';
import { isTest } from '../../languages/path-kind.js';
import { isAutomation } from './ci.js';
import { changedOn } from './edit.js';

const RUST_TARGET = /(?<=target_os = ")\w+/g;
const VERSIONS = /^\s*[\w-]+: \[( ?["']?\d.*)\]/;
const PLATFORM =
  /(?<![a-z])(?:windows|macos|android|ios|\w+bsd|solaris|illumos|cygwin|wasi|wasm|emscripten|miri|pypy|jruby|truffleruby|graal)(?![a-z])/g;

function platformsIn(text: string): string[] {
  const words = text.replace(/(?<=[a-z])(?=[A-Z][a-z])/g, ' ').toLowerCase();
  return [...(words.match(PLATFORM) ?? []), ...(words.match(RUST_TARGET) ?? [])];
}

/** Whether a skip's condition is about a platform or a version that the change brings in. No test ran there before. */
export async function readNewPlatforms(change: Change): Promise<(condition: string) => boolean> {
  const platforms = await findNewPlatforms(change);
  // A condition often asks for a feature, and does not name the version that lacks it.
  const addsVersion = change.files.some((file) => isAutomation(file.path) && testsMoreVersions(file));
  return (condition) => {
    const named = platformsIn(condition);
    return named.length > 0 ? named.some((name) => platforms.has(name)) : addsVersion;
  };
}

function testsMoreVersions(file: ChangedFile): boolean {
  const countOn = (side: Side) =>
    changedOn(side, file).flatMap(({ text }) => VERSIONS.exec(text)?.[1]?.split(',') ?? []).length;
  return countOn('LEFT') > 0 && countOn('RIGHT') > countOn('LEFT');
}

/** The platforms that the change starts to test on or to build for. */
async function findNewPlatforms({ files, before }: Change): Promise<Set<string>> {
  const naming = files.flatMap((file) => {
    const text = isTest(file.path) ? '' : addedTexts(file).join('\n');
    const names = isAutomation(file.path) ? platformsIn(text) : (text.match(RUST_TARGET) ?? []);
    return names.length > 0 && file.status !== 'added' ? [{ path: pathBefore(file), names }] : [];
  });
  const earlier = await before?.read(
    naming.map(({ path }) => path),
    LIMITS.addedBytesPerFile,
  );
  return new Set(
    naming.flatMap(({ path, names }) => {
      const text = earlier?.get(path);
      const known = text === undefined ? names : platformsIn(text);
      return names.filter((name) => !known.includes(name));
    }),
  );
}
