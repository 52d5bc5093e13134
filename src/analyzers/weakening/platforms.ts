import { addedTexts, type Change, pathBefore } from '../../core/change.js';
import { LIMITS } from '../../core/limits.js';
import { isTest } from '../../languages/path-kind.js';
import { isAutomation } from './ci.js';

const RUST_TARGET = /(?<=target_os = ")\w+/g;
const PLATFORM =
  /(?<![a-z])(?:windows|macos|android|ios|\w+bsd|solaris|illumos|cygwin|wasi|wasm|emscripten|miri|pypy|jruby|truffleruby|graal)(?![a-z])/g;

export function platformsIn(text: string): string[] {
  const words = text.replace(/(?<=[a-z])(?=[A-Z][a-z])/g, ' ').toLowerCase();
  return [...(words.match(PLATFORM) ?? []), ...(words.match(RUST_TARGET) ?? [])];
}

/** The platforms that the change starts to test on or to build for. No test ran there before. */
export async function findNewPlatforms({ files, before }: Change): Promise<Set<string>> {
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
