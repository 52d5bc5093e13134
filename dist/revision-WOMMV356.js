import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{c as a,d as b}from"./chunk-PPEX3BEO.js";import"./chunk-XIUBQUCJ.js";export{b as fullName,a as openRevision};
