import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{l as a,m as b}from"./chunk-L7R26P35.js";import"./chunk-Y7WRFLAB.js";import"./chunk-HXZYZNSN.js";import"./chunk-VTPUBBW6.js";import"./chunk-PEXLFKAF.js";import"./chunk-JO4WLQSH.js";import"./chunk-OOEDKO62.js";export{b as headline,a as renderSummary};
