import { unique } from '../../../core/collections.js';
import type { ModuleSystem } from '../../modules/system.js';
import { isPackageJson, isTsconfig } from './manifests.js';
import { readScript } from './read.js';
import { ScriptResolver } from './resolver.js';

const IMPORT = /\b(?:from|import|require)\s{0,20}(?:\(\s{0,80})?['"`]([\p{L}\p{N}_@~#$./()[\] +?=-]{1,300})['"`]/gu;

export const modules: ModuleSystem = {
  read: readScript,
  scanSpecifiers: (text) => unique([...text.matchAll(IMPORT)].map(([, specifier = '']) => specifier)),
  isManifest: (path) => isPackageJson(path) || isTsconfig(path),
  openResolver: (files, manifests) => new ScriptResolver(files, manifests),
};
