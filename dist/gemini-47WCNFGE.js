import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{c as a,d as b,e as c,f as d,g as e,h as f}from"./chunk-VDM2DBUR.js";import"./chunk-S6T46CJZ.js";import"./chunk-SMEQHMS3.js";import"./chunk-FEG2OP6T.js";f();export{a as GEMINI_MODEL,b as gemini,c as generateMethod,e as postJson,d as resourceUrl};
