import { c } from './c/pack.js';
import { csharp } from './csharp/pack.js';
import { go } from './go/pack.js';
import { java } from './java/pack.js';
import { javascript } from './javascript/pack.js';
import { kotlin } from './kotlin/pack.js';
import type { FileType, Language } from './pack.js';
import { php } from './php/pack.js';
import { python } from './python/pack.js';
import { ruby } from './ruby/pack.js';
import { rust } from './rust/pack.js';

/** Every language pack. */
export const LANGUAGES: readonly Language[] = [javascript, python, go, java, ruby, php, csharp, kotlin, rust, c];

export const FILE_TYPES = LANGUAGES.flatMap((language) => language.files.map((type) => ({ ...type, language })));

const SHEBANG = /^\uFEFF?#!([^#]*)/;

/** The words of a `#!` line as names of programs, since `env`, `npx` or `bundle exec` may come before the interpreter. */
function programsIn(firstLine: string): string[] {
  const words = SHEBANG.exec(firstLine.slice(0, 200))?.[1]?.split(/[\s"']+/) ?? [];
  return words.map((word) => word.replace(/^-S|^[^=]*\/|@.*/g, ''));
}

/** By its name, or else by its first line. */
export function fileTypeOf(path: string, firstLine = ''): (FileType & { language: Language }) | undefined {
  const named = FILE_TYPES.find((type) => type.path.test(path));
  if (named || !firstLine) return named;
  const [interpreted] = programsIn(firstLine).flatMap((name) =>
    FILE_TYPES.filter((type) => type.interpreter?.test(name)),
  );
  return interpreted ?? FILE_TYPES.find((type) => type.opening?.test(firstLine));
}

/** The name of the grammar that parses the whole of such a file. */
export function grammarFor(path: string, firstLine?: string): string | undefined {
  const type = fileTypeOf(path, firstLine);
  return type?.extract ? undefined : type?.grammar.name;
}
