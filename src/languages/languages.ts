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

const INTERPRETER = /^\uFEFF?#!\s*(?:\S*\/)?(?:env\s+(?:-\S+\s+|\w+=\S*\s+)*(?:\S*\/)?)?([\w.-]+)/;

/** By its name, or else by the program that its first line names. */
export function fileTypeOf(path: string, firstLine = ''): (FileType & { language: Language }) | undefined {
  const named = FILE_TYPES.find((type) => type.path.test(path));
  const program = named ? undefined : INTERPRETER.exec(firstLine.slice(0, 200))?.[1];
  return program ? FILE_TYPES.find((type) => type.interpreter?.test(program)) : named;
}

/** The name of the grammar that parses the whole of such a file. */
export function grammarFor(path: string, firstLine?: string): string | undefined {
  const type = fileTypeOf(path, firstLine);
  return type?.extract ? undefined : type?.grammar.name;
}
