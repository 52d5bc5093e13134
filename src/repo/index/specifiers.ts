import { unique } from '../../core/collections.js';
import { isModule, isPython } from './paths.js';

const SCRIPT_IMPORT =
  /\b(?:from|import|require)\s{0,20}(?:\(\s{0,80})?['"`]([\p{L}\p{N}_@~#$./()[\] +?=-]{1,300})['"`]/gu;
const PYTHON_FROM =
  /^[ \t]*from[ \t]+([\p{L}\p{N}_.]+)[ \t]+import\b[ \t]*(\([^)]{0,8000}|(?:[^\n\\]|\\\r?\n){0,8000})/gmu;
const PYTHON_IMPORT = /^[ \t]*import[ \t]+([^\n#;]{1,1000})/gm;
const DOTTED_NAME = /^[\p{L}\p{N}_.]+$/u;

/** What a file may import, found without parsing it. A parse confirms the few that matter. */
export function scanSpecifiers(path: string, text: string): string[] {
  if (!isModule(path)) return [];
  if (!isPython(path)) return unique([...text.matchAll(SCRIPT_IMPORT)].map(([, specifier = '']) => specifier));
  const specifiers: string[] = [];
  for (const [, module = '', names = ''] of text.matchAll(PYTHON_FROM)) {
    // Each name may be a submodule.
    const prefix = module.endsWith('.') ? module : `${module}.`;
    specifiers.push(module, ...namesIn(names).map((name) => prefix + name));
  }
  for (const [, modules = ''] of text.matchAll(PYTHON_IMPORT)) {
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
