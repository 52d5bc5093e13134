import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{c as a,d as b}from"./chunk-H2EDIIAU.js";import"./chunk-5TC3EEIG.js";export{b as fullName,a as openRevision};
