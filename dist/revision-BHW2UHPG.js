import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{c as a,d as b}from"./chunk-R55TYVA2.js";import"./chunk-TYLKD47I.js";import"./chunk-HYCXDJMC.js";import"./chunk-VTPUBBW6.js";import"./chunk-3OAFBOTP.js";import"./chunk-RVFIVH7E.js";import"./chunk-WN47HPUG.js";import"./chunk-OOEDKO62.js";export{b as fullName,a as openRevision};
