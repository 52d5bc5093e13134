import { modules as javascript } from '../../languages/javascript/modules/system.js';
import { grammarFor, languageOf } from '../../languages/languages.js';
import type { ModuleSystem } from '../../languages/modules/system.js';
import { modules as python } from '../../languages/python/modules/system.js';

const SYSTEMS: Readonly<Record<string, ModuleSystem>> = { javascript, python };

export function moduleSystemFor(path: string): ModuleSystem | undefined {
  const grammar = grammarFor(path);
  return SYSTEMS[languageOf(grammar ?? '') ?? ''];
}

export const moduleSystems = (): ModuleSystem[] => Object.values(SYSTEMS);
