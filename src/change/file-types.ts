import { posix } from 'node:path';
import { SUBMODULE_MODE, SYMLINK_MODE } from './git/diff.js';

const words = (list: string) => new Set(list.trim().split(/\s+/));

const SOURCE_EXTENSIONS = words(`
  js jsx mjs cjs ts tsx mts cts vue svelte astro html htm css scss sass less ejs erb hbs j2 jinja twig jsp cshtml razor
  py pyi pyw pyx ipynb go java kt kts scala groovy gradle clj cs fs vb vbs rb rake php phtml pl pm lua r jl dart swift
  c h cc cpp cxx hh hpp m mm rs zig nim asm ex exs erl hs ml sol sh bash zsh fish ps1 psm1 psd1 bat cmd awk
  sql graphql gql proto tf tfvars hcl nix bzl cmake mk json jsonc json5 yml yaml toml ini cfg conf config env properties
  xml csproj props md mdx rst txt`);
const SOURCE_NAMES = words(`
  dockerfile containerfile makefile jenkinsfile gemfile rakefile procfile vagrantfile justfile codeowners
  .env .npmrc .gitattributes .gitmodules .htaccess .bashrc .zshrc .profile`);
const BINARY_EXTENSIONS = words(`
  png jpg jpeg gif webp avif ico icns bmp tif tiff psd heic pdf mp3 mp4 m4a mov avi mkv webm ogg wav flac
  woff woff2 ttf otf eot zip gz tgz bz2 xz zst 7z rar tar jar war aar apk whl class pyc wasm exe dll so dylib o a node
  doc docx xls xlsx ppt pptx sqlite parquet onnx safetensors`);

function extensionOf(path: string): string {
  return posix.extname(path).slice(1).toLowerCase();
}

/** By its name, the file is code, configuration or prose. */
export function hasSourceName(path: string): boolean {
  const name = posix.basename(path).toLowerCase();
  const variantOf = name.replace(/(?<=.)\..*/s, '');
  return SOURCE_EXTENSIONS.has(extensionOf(path)) || (SOURCE_NAMES.has(variantOf) && !hasBinaryName(path));
}

export function hasBinaryName(path: string): boolean {
  return BINARY_EXTENSIONS.has(extensionOf(path));
}

export function kindOfMode(mode: string | undefined): 'symlink' | 'submodule' | 'text' {
  if (mode === SYMLINK_MODE) return 'symlink';
  return mode === SUBMODULE_MODE ? 'submodule' : 'text';
}
