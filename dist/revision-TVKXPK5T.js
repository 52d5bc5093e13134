import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{c as a,d as b}from"./chunk-AHVBBFVA.js";import"./chunk-GLZKQKPU.js";export{b as fullName,a as openRevision};
