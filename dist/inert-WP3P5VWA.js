import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b}from"./chunk-KAS4YHIV.js";import"./chunk-HXZYZNSN.js";import"./chunk-WN47HPUG.js";import"./chunk-OOEDKO62.js";export{b as inertLine,a as inertMarkdown};
