import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{e as a,f as b,g as c}from"./chunk-EUVZFKXG.js";import"./chunk-SXFJJLXY.js";import"./chunk-76K4M5IC.js";import"./chunk-ZECL2G3U.js";c();export{b as headline,a as renderSummary};
