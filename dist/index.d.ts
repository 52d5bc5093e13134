/// <reference lib="es2020" />
export * from './types/apps/library/main.js';
