import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{c as a,d as b}from"./chunk-EXF2VJ7G.js";import"./chunk-BFTFJKXA.js";export{b as fullName,a as openRevision};
