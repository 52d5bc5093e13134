import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{c as a,d as b}from"./chunk-PFV63T62.js";import"./chunk-CDFVHHYL.js";import"./chunk-PBEEO57G.js";import"./chunk-VTPUBBW6.js";import"./chunk-3OAFBOTP.js";import"./chunk-RVFIVH7E.js";import"./chunk-JO4WLQSH.js";import"./chunk-OOEDKO62.js";export{b as fullName,a as openRevision};
