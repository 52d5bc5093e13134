import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b,c,d,e}from"./chunk-CXXUJB4P.js";import"./chunk-IOIPVDCV.js";import"./chunk-WJIBGT3I.js";import"./chunk-ZS4CBTGZ.js";import"./chunk-HZ663XDE.js";import"./chunk-PBM6RTKP.js";import"./chunk-RDXARGUS.js";export{d as index,a as init,e as openProject,b as showConfig,c as showRules};
