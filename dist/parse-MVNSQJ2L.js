import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b}from"./chunk-VE7CPM65.js";import"./chunk-H4URJYVF.js";import"./chunk-OK77VNPP.js";import"./chunk-CB7LAFUE.js";import"./chunk-3OAFBOTP.js";import"./chunk-RVFIVH7E.js";import"./chunk-WN47HPUG.js";import"./chunk-U5BVHHYS.js";import"./chunk-OOEDKO62.js";export{a as parseConfig,b as parseSettings};
