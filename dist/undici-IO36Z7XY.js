import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a}from"./chunk-IXWKA322.js";import"./chunk-GLZKQKPU.js";export default a();
