import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b,c,d,e}from"./chunk-NHVIC5CC.js";import"./chunk-CUPM5XUX.js";import"./chunk-HZPRRPSK.js";import"./chunk-JX4ZLATA.js";import"./chunk-IM45QTTT.js";import"./chunk-L5BWOATJ.js";import"./chunk-FEG2OP6T.js";export{d as index,a as init,e as openProject,b as showConfig,c as showRules};
