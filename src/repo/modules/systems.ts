import { fileTypeOf, LANGUAGES } from '../../languages/languages.js';
import type { ModuleSystem } from '../../languages/modules/system.js';
import type { Language } from '../../languages/pack.js';

/** The language of a file whose imports are followed. Code that sits inside another kind of file is not. */
export function moduleLanguageOf(path: string): Language | undefined {
  const type = fileTypeOf(path);
  return type?.language.modules && !type.extract ? type.language : undefined;
}

export const isModule = (path: string): boolean => moduleLanguageOf(path) !== undefined;

export type ModuleSystems = ReadonlyMap<Language | undefined, ModuleSystem>;

export async function loadModuleSystems(): Promise<ModuleSystems> {
  const systems = new Map<Language | undefined, ModuleSystem>();
  for (const language of LANGUAGES) if (language.modules) systems.set(language, (await language.modules()).modules);
  return systems;
}
