import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b,c,d,e}from"./chunk-O3ZYXOXE.js";import"./chunk-W6FEZNMW.js";import"./chunk-JHTA3XOD.js";import"./chunk-YFB5CHJF.js";import"./chunk-IE5XB7T4.js";import"./chunk-OX7WGPSV.js";import"./chunk-ZECL2G3U.js";export{d as index,a as init,e as openProject,b as showConfig,c as showRules};
