import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{c as a,d as b}from"./chunk-AAGI724N.js";import"./chunk-7OUZ7VWW.js";export{b as fullName,a as openRevision};
