import { unique } from '../../../core/collections.js';
import type { ModuleSystem } from '../../modules/system.js';
import { readPython } from './read.js';
import { isRequirements, PythonResolver } from './resolver.js';

const FROM = /^[ \t]*from[ \t]+([\p{L}\p{N}_.]+)[ \t]+import\b[ \t]*(\([^)]{0,8000}|(?:[^\n\\]|\\\r?\n){0,8000})/gmu;
const IMPORT = /^[ \t]*import[ \t]+([^\n#;]{1,1000})/gm;
const DOTTED_NAME = /^[\p{L}\p{N}_.]+$/u;

export const modules: ModuleSystem = {
  read: readPython,
  scanSpecifiers,
  isManifest: isRequirements,
  openResolver: (files, manifests) => new PythonResolver(files, manifests),
};

function scanSpecifiers(text: string): string[] {
  const specifiers: string[] = [];
  for (const [, module = '', names = ''] of text.matchAll(FROM)) {
    // Each name may be a submodule.
    const prefix = module.endsWith('.') ? module : `${module}.`;
    specifiers.push(module, ...namesIn(names).map((name) => prefix + name));
  }
  for (const [, modules = ''] of text.matchAll(IMPORT)) {
    // `import a.b` binds `a`.
    for (const module of namesIn(modules)) specifiers.push(module, module.split('.', 1).join(''));
  }
  return unique(specifiers);
}

function namesIn(list: string): string[] {
  return list
    .replace(/#.*|[(\\]/g, '')
    .split(',')
    .map((item) => item.trim().split(/\s/, 1).join(''))
    .filter((name) => DOTTED_NAME.test(name));
}
