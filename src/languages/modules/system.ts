import type { Node } from 'web-tree-sitter';
import type { Module } from './module.js';

export interface Resolved {
  path: string;
  /** False for a likely guess. */
  isCertain: boolean;
}

/** Which file an import means in one revision. */
export interface ImportResolver {
  resolve(from: string, specifier: string): Resolved | undefined;
  /** Whether a specifier that leads to no file may be served by an installed package. */
  mayBeExternal(from: string, specifier: string): boolean;
  /** The module that a package holds under this name, in a language whose packages have such members. */
  submodule?(path: string, name: string): string | undefined;
}

/** Reading a module's `uses` takes several times as long as reading what it declares. Without them they are empty. */
export type Depth = 'declarations' | 'uses';

export interface ModuleFile {
  path: string;
  text: string;
  depth: Depth;
}

/** What a language supplies so that its imports and calls can be followed between files. */
export interface ModuleSystem {
  read(root: Node, file: ModuleFile): Module;
  /** What a file may import, found without parsing it. A parse confirms the few that matter. */
  scanSpecifiers(text: string): string[];
  /** The files, such as package.json, whose text `openResolver` is given. */
  isManifest(path: string): boolean;
  openResolver(files: ReadonlyMap<string, unknown>, manifests: ReadonlyMap<string, string>): ImportResolver;
}
