import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{d as a,e as b,f as c}from"./chunk-W6FEZNMW.js";import"./chunk-ZECL2G3U.js";c();export{b as fullName,a as openRevision};
